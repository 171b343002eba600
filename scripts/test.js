// npm test: the linters, the native tests, and the browser tests of the release build.

import { spawn } from "node:child_process";
import { once } from "node:events";

import { attempt, fail, root, run } from "./lib/shell.js";
import {
  ensureBuildTools,
  ensureChromium,
  ensureExportTools,
  hasWebKit,
  systemFirefox,
} from "./lib/tools.js";

ensureBuildTools();
ensureChromium();
ensureExportTools();

if (!process.env.REFLEXION_SHARED) {
  console.log("REFLEXION_SHARED is not set: conformance and real-model tests will be skipped.");
}
if (!systemFirefox()) {
  console.log("Firefox is not on PATH, and FIREFOX is not set: its smoke test will be skipped.");
}
if (!hasWebKit()) {
  console.log("WebKitWebDriver, xvfb-run or openssl is not on PATH: WebKit will be skipped.");
}

// Linking leaves a core idle for minutes, so the rest runs beside it. Beside the browser tests it
// would cost them more time than it saved.
const checking = spawn(process.execPath, ["scripts/check.js"], { cwd: root, stdio: "inherit" });
const checked = once(checking, "exit");
const isBuilt = attempt("node", ["scripts/build.js"]);
if ((await checked)[0] !== 0) fail("This command failed: npm run check");
if (!isBuilt) fail("This command failed: npm run build");

run("playwright", ["test"]);
