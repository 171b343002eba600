// Installs what the build needs. The other commands do this too, when they must.

import { ensureBuildTools } from "./lib/tools.js";

ensureBuildTools({ quick: process.argv.includes("--quick") });
