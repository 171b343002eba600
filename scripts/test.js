// npm test: the linters, the native tests, and the browser tests of the release build.

import { spawn } from "node:child_process";
import { once } from "node:events";

import { attempt, fail, root, run } from "./lib/shell.js";
import { ensureBuildTools, ensureChromium, ensureLinters, systemFirefox } from "./lib/tools.js";

ensureBuildTools();
ensureLinters();
ensureChromium();

const shared = Boolean(process.env.REFLEXION_SHARED);
if (!shared) {
  console.log("REFLEXION_SHARED is not set: conformance and real-model tests will be skipped.");
}
if (!systemFirefox()) {
  console.log("Firefox is not on PATH, and FIREFOX is not set: its smoke test will be skipped.");
}

// Linking the release build keeps one core busy for minutes, so the rest runs beside it.
const building = spawn(process.execPath, ["scripts/build.js"], { cwd: root, stdio: "inherit" });
const built = once(building, "exit");

const strict = "--locked --all-targets -- -D warnings";
const failed = [
  "cargo fmt --check",
  "prettier --check .",
  "eslint --max-warnings 0 .",
  "tsc --checkJs",
  "tsc --project tsconfig.worker.json",
  "ruff format --check",
  "ruff check",
  "mypy",
  `cargo clippy ${strict}`,
  `cargo clippy --target wasm32-unknown-unknown ${strict}`,
  `cargo test --locked${shared ? " -- --include-ignored" : ""}`,
].filter((command) => {
  const [program, ...args] = command.split(" ");
  return !attempt(program, args);
});
if ((await built)[0] !== 0) failed.push("npm run build");
if (failed.length > 0) fail(`These commands failed:\n${failed.join("\n")}`);

run("playwright", ["test"]);
