// Installs what the build and the linters need. The other commands do this too, when they must.

import { ensureBuildTools, ensureLinters } from "./lib/tools.js";

ensureBuildTools();
ensureLinters();
