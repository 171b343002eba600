// The half of `npm test` that needs no built site: the linters and the native tests.

import { attempt, fail } from "./lib/shell.js";
import { WASM, ensureLinters, ensurePackages, ensureRust } from "./lib/tools.js";

ensureRust();
ensurePackages();
ensureLinters();

const failed = [
  "cargo fmt --all --check",
  "prettier --ignore-path .gitignore --ignore-path scripts/lint/prettierignore --check .",
  "eslint --config scripts/lint/eslint.config.js --max-warnings 0 .",
  "tsc --project scripts/lint/tsconfig.json",
  "tsc --project scripts/lint/tsconfig.worker.json",
  "ruff format --config scripts/lint/pyproject.toml --check",
  "ruff check --config scripts/lint/pyproject.toml",
  "mypy --config-file scripts/lint/pyproject.toml",
  "cargo clippy --locked --all-targets -- -D warnings",
  // The tests are all native, so the line above has seen them.
  `cargo clippy --locked --target ${WASM} -- -D warnings`,
  `cargo test --locked${process.env.REFLEXION_SHARED ? " -- --include-ignored" : ""}`,
].filter((command) => {
  const [program, ...args] = command.split(" ");
  return !attempt(program, args);
});
if (failed.length > 0) fail(`These commands failed:\n${failed.join("\n")}`);
