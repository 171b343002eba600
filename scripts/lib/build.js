import { compile } from "./cargo.js";
import { run, runBeside, stage } from "./shell.js";
import { ensureBuildTools, ensureRust } from "./tools.js";

/**
 * Writes the site to dist/.
 * @param {{ quick?: boolean }} [options] `quick` skips optimising and splitting
 */
export async function build({ quick = false } = {}) {
  stage("Checking the build tools. The first time, they are installed while Rust compiles");
  ensureRust();
  const setup = ["scripts/setup.js", ...(quick ? ["--quick"] : [])];
  const installed = runBeside(process.execPath, setup);

  stage(`Compiling the page and its workers, ${quick ? "without optimising" : "optimised"}`);
  compile(!quick);
  await installed;
  ensureBuildTools({ quick });

  stage("Putting the site together in dist/");
  // Trunk takes only true or false here, and stops at the usual NO_COLOR=1.
  if (process.env.NO_COLOR) process.env.NO_COLOR = "true";
  run("trunk", ["--log=warn", "build", ...(quick ? [] : ["--release"])]);
  stage("Built");
}
