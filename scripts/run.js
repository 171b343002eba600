// Builds the site and then starts one of the scripts that drive it in Chromium.

import { build } from "./lib/build.js";
import { ensureChromium } from "./lib/tools.js";

const [script] = process.argv.splice(2, 1);
await build();
ensureChromium();
await import(`./${script}.js`);
