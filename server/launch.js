// From a command line to a running server. `reflexion-playground` and `npm start` are both this.

import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { files } from "./files.js";
import { readFlags, usage } from "./flags.js";
import { isLoopback, welcome, whyNot } from "./messages.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const dist = join(root, "dist");

/**
 * @param {string} command how this program is started
 * @param {object} [options]
 * @param {Record<string, string>} [options.more] further switches, each with what it does
 * @param {(how: { switches: Set<string>, isShared: boolean }) => void} [options.build] makes dist/
 */
export async function launch(command, { more = {}, build } = {}) {
  let flags;
  try {
    flags = readFlags(process.argv.slice(2), Object.keys(more));
  } catch (error) {
    return stop(2, `${/** @type {Error} */ (error).message}\nSee: ${command} --help`);
  }
  if (flags.switches.has("help")) return console.log(usage(command, more));
  if (flags.switches.has("version")) {
    return console.log(JSON.parse(readFileSync(join(root, "package.json"), "utf8")).version);
  }

  // The port comes first, so that nobody waits for a build to learn that it is taken.
  const server = createServer(files(dist)).listen(flags.port, flags.host);
  try {
    await once(server, "listening");
  } catch (error) {
    return stop(1, whyNot(/** @type {Error} */ (error), flags, command));
  }
  const bound = /** @type {import("node:net").AddressInfo} */ (server.address());
  build?.({ switches: flags.switches, isShared: !isLoopback(bound.address) });
  if (!existsSync(join(dist, "index.html"))) {
    server.close();
    return stop(
      1,
      `There is no built site in ${dist}.
In a checkout, run: npm run build. From a git URL, install again and let npm run scripts.`,
    );
  }
  console.log(`\n${welcome(bound, networkInterfaces())}`);
}

/** @type {(status: number, message: string) => void} */
function stop(status, message) {
  console.error(message);
  process.exitCode = status;
}
