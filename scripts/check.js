// The half of `npm test` that needs no built site: the linters and the native tests.

import { readdirSync } from "node:fs";
import { join } from "node:path";

import { attempt, fail, root } from "./lib/shell.js";
import { WASM, ensureLinters, ensurePackages, ensureRust } from "./lib/tools.js";

ensureRust();
ensurePackages();
ensureLinters();

const STRATEGIES = "crates/core/src/recipe/strategy";
const strategies = readdirSync(join(root, STRATEGIES)).map((file) => `${STRATEGIES}/${file}`);

const failed = [
  "cargo fmt --all --check",
  // A macro declares these modules, which hides them from the line above.
  `rustfmt --check --edition 2024 ${strategies.join(" ")}`,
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
