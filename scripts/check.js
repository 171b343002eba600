// The half of `npm test` that needs no built site: the linters and the native tests.

import { attempt, fail } from "./lib/shell.js";
import { WASM, ensureBuildTools, ensureLinters } from "./lib/tools.js";

ensureBuildTools();
ensureLinters();

const failed = [
  "cargo fmt --check",
  "prettier --check .",
  "eslint --max-warnings 0 .",
  "tsc --checkJs",
  "tsc --project tsconfig.worker.json",
  "ruff format --check",
  "ruff check",
  "mypy",
  "cargo clippy --locked --all-targets -- -D warnings",
  // The tests are all native, so the line above has seen them.
  `cargo clippy --locked --target ${WASM} -- -D warnings`,
  `cargo test --locked${process.env.REFLEXION_SHARED ? " -- --include-ignored" : ""}`,
].filter((command) => {
  const [program, ...args] = command.split(" ");
  return !attempt(program, args);
});
if (failed.length > 0) fail(`These commands failed:\n${failed.join("\n")}`);
