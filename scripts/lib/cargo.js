// Compiling the three binaries.

import { join } from "node:path";

import { output, run } from "./shell.js";
import { WASM } from "./tools.js";

/** @type {(release: boolean) => string} */
const profile = (release) => (release ? "release" : "quick");

/** @type {(release: boolean, flags?: string[]) => void} */
export function compile(release, flags = []) {
  const what = ["--locked", "--bins", "--target", WASM, "--profile", profile(release)];
  run("cargo", ["build", ...what, ...flags]);
}

/** @type {(release: boolean) => string} the folder that they are written to */
export function binaries(release) {
  const metadata = output("cargo", ["metadata", "--no-deps", "--format-version=1"]);
  return join(JSON.parse(metadata).target_directory, WASM, profile(release));
}
