// Running other programs.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
const windows = process.platform === "win32";

/**
 * Runs a program in the checkout, showing its output.
 * @param {string} program
 * @param {string[]} args
 * @returns {boolean} whether it succeeded
 */
export function attempt(program, args) {
  // npm's commands are batch files on Windows, which only a shell can start.
  const shell = windows && !find(program)?.endsWith(".exe");
  return spawnSync(program, args, { cwd: root, stdio: "inherit", shell }).status === 0;
}

/**
 * As `attempt`, and ends this process if the program fails.
 * @param {string} program
 * @param {string[]} args
 */
export function run(program, args) {
  if (!attempt(program, args)) fail(`This command failed: ${program} ${args.join(" ")}`);
}

/**
 * As `run`, while this process goes on. The program must not be a batch file.
 * @param {string} program
 * @param {string[]} args
 */
export async function runBeside(program, args) {
  const [status] = await once(spawn(program, args, { cwd: root, stdio: "inherit" }), "exit");
  if (status !== 0) fail(`This command failed: ${program} ${args.join(" ")}`);
}

/**
 * @param {string} program
 * @param {string[]} args
 * @returns {string} what it printed, or nothing if it could not run
 */
export function output(program, args) {
  const result = spawnSync(program, args, { cwd: root, encoding: "utf8" });
  return result.status === 0 ? result.stdout.trim() : "";
}

/**
 * @param {string} program
 * @returns {string | undefined} its full path, if it is on PATH
 */
export function find(program) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return folders.map((folder) => join(folder, program + (windows ? ".exe" : ""))).find(existsSync);
}

/** @param {string} name of what begins now, which is printed with the time since the first */
export function stage(name) {
  // In the environment, so that Trunk's hook counts on from it.
  const began = Number((process.env.REFLEXION_BEGAN ??= String(Date.now())));
  console.log(`[${new Date(Date.now() - began).toISOString().slice(14, 19)}] ${name}.`);
}

/** @param {string} folder searched first from now on, here and in child processes */
export function prependToPath(folder) {
  process.env.PATH = folder + delimiter + process.env.PATH;
}

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(`\n${message}`);
  process.exit(1);
}
