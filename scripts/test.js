// npm test: the linters, the native tests, and the browser tests of the release build.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants, setPriority } from "node:os";

import { attempt, fail, root } from "./lib/shell.js";
import { ensureBuildTools, ensureChromium, systemFirefox } from "./lib/tools.js";

ensureBuildTools();
ensureChromium();

if (!process.env.REFLEXION_SHARED) {
  console.log("REFLEXION_SHARED is not set: conformance and real-model tests will be skipped.");
}
if (!systemFirefox()) {
  console.log("Firefox is not on PATH, and FIREFOX is not set: its smoke test will be skipped.");
}

// Linking and the browser tests leave a core idle for minutes, which the rest fills.
const checking = spawn(process.execPath, ["scripts/check.js"], { cwd: root, stdio: "inherit" });
if (checking.pid) setPriority(checking.pid, constants.priority.PRIORITY_LOW);
const checked = once(checking, "exit");

const failed = [];
if (!attempt("node", ["scripts/build.js"])) failed.push("npm run build");
else if (!attempt("playwright", ["test"])) failed.push("npx playwright test");
if ((await checked)[0] !== 0) failed.push("npm run check");
if (failed.length > 0) fail(`These commands failed:\n${failed.join("\n")}`);
