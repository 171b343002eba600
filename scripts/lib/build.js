import { run } from "./shell.js";
import { WASM, ensureBuildTools } from "./tools.js";

/**
 * Writes the site to dist/.
 * @param {{ quick?: boolean }} [options] `quick` skips optimising: seconds, not minutes, and big
 */
export function build({ quick = false } = {}) {
  ensureBuildTools();
  // Trunk takes only true or false here, and stops at the usual NO_COLOR=1.
  if (process.env.NO_COLOR) process.env.NO_COLOR = "true";
  process.env.REFLEXION_RELEASE = quick ? "" : "true";
  // Trunk would link the three binaries one after another, each on one core.
  const profile = quick ? "quick" : "release";
  run("cargo", ["build", "--locked", "--bins", "--target", WASM, "--profile", profile]);
  run("trunk", ["build", ...(quick ? ["--cargo-profile", "quick"] : ["--release"])]);
}
