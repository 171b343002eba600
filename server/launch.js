// From a command line to a running server. `reflexion-playground` and `npm start` are both this.

import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { isLoopback } from "./addresses.js";
import { files } from "./files.js";
import { readFlags, usage } from "./flags.js";
import { turnedAway, welcome, whyNot } from "./messages.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const dist = join(root, "dist");
/** So many sites are named as turned away, and no more. */
const REFUSALS = 10;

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

  /** @type {Awaited<ReturnType<typeof startRelay>>} */
  let relay = undefined;
  const site = files(dist);
  // The port comes first, so that nobody waits for a build to learn that it is taken.
  const server = createServer((request, response) => {
    if (!relay?.answer(request, response)) site(request, response);
  }).listen(flags.port, flags.host);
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
  relay = await startRelay(server, flags.origins);
  console.log(`\n${welcome(bound, networkInterfaces(), command)}`);
}

/**
 * @param {import("node:http").Server} server
 * @param {string[]} origins
 */
async function startRelay(server, origins) {
  const named = new Set();
  /** @param {string} origin */
  function onRefusal(origin) {
    if (named.has(origin) || named.size >= REFUSALS) return;
    named.add(origin);
    console.error(turnedAway(origin));
  }
  try {
    // Not before now: in a fresh checkout, the build is what installs the broker.
    const { embedRelay } = await import("./relay/embed.js");
    return await embedRelay(server, { origins, onRefusal });
  } catch (error) {
    console.error(`The relay did not start, so a room needs another broker. In a checkout, run: npm ci
${/** @type {Error} */ (error).message}`);
    return undefined;
  }
}

/** @type {(status: number, message: string) => void} */
function stop(status, message) {
  console.error(message);
  process.exitCode = status;
}
