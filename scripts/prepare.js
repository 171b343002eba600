// npm's `prepare` hook, the only one that an install from a git URL runs. npm also runs it after
// `npm ci`, `npm install` and `prepack` in the checkout itself, where it must do nothing.

import { realpathSync } from "node:fs";

import { build } from "./lib/build.js";
import { root } from "./lib/shell.js";

/** The project that npm was started for. */
const project = process.env.npm_config_local_prefix ?? root;

if (realpathSync(project) !== realpathSync(root)) {
  await build({ quick: Boolean(process.env.REFLEXION_QUICK) });
}
