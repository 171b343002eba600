// npm test: the linters, the native tests, and the browser tests of the release build.

import { build } from "./lib/build.js";
import { run } from "./lib/shell.js";
import { ensureBuildTools, ensureChromium, ensureLinters } from "./lib/tools.js";

ensureBuildTools();
ensureLinters();
ensureChromium();

const shared = Boolean(process.env.REFLEXION_SHARED);
if (!shared) {
  console.log("REFLEXION_SHARED is not set: conformance and real-model tests will be skipped.");
}

const strict = ["--locked", "--all-targets", "--", "-D", "warnings"];
run("cargo", ["fmt", "--check"]);
run("prettier", ["--check", "."]);
run("eslint", ["--max-warnings", "0", "."]);
run("tsc", ["--checkJs"]);
run("ruff", ["format", "--check"]);
run("ruff", ["check"]);
run("mypy", []);
run("cargo", ["clippy", ...strict]);
run("cargo", ["clippy", "--target", "wasm32-unknown-unknown", ...strict]);
run("cargo", ["test", "--locked", "--", ...(shared ? ["--include-ignored"] : [])]);
build();
run("playwright", ["test"]);
