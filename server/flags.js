// The flags of `reflexion-playground` and of `npm start`.

import { isIP } from "node:net";
import { parseArgs } from "node:util";

/** @typedef {{ port: number, host: string, origins: string[], switches: Set<string> }} Flags */

// Not 8080 or 8000, where llama.cpp and vLLM listen.
export const PORT = 4173;
const LOOPBACK = "127.0.0.1";
const EVERY_NETWORK = "0.0.0.0";
const HELP = {
  "--port N": `The port: $PORT, or else ${PORT}. 0 takes any free one.`,
  "--host": "Also serve the other devices on your network, such as a room's phones.",
  "--host ADDRESS": `Serve on one address of this computer. The default is ${LOOPBACK}.`,
  "--origin URL": "Let pages from that site use the relay too. It can be given more than once.",
  "--help, -h": "Show this.",
  "--version, -v": "Show the version.",
};

/**
 * @param {string} command how this program is started
 * @param {Record<string, string>} more further switches, each with what it does
 */
export function usage(command, more) {
  const rows = Object.entries(more).map(([name, does]) => [`--${name}`, does]);
  const lines = [...rows, ...Object.entries(HELP)].map(
    ([flag, does]) => `  ${flag.padEnd(17)}${does}`,
  );
  return `Serves Reflexion Playground, with a relay for its rooms.\n\nUsage: ${command} [flags]\n\n${lines.join("\n")}`;
}

/**
 * Throws an error that is worded for the person.
 * @param {string[]} args
 * @param {string[]} [more] the names of further switches
 * @param {NodeJS.ProcessEnv} [environment]
 * @returns {Flags}
 */
export function readFlags(args, more = [], environment = process.env) {
  const { tokens } = parseArgs({
    // A bare --host must not take the next flag for its value.
    args: args.map((arg, at) =>
      arg === "--host" && (args[at + 1] ?? "-").startsWith("-") ? `--host=${EVERY_NETWORK}` : arg,
    ),
    options: {
      port: { type: "string" },
      host: { type: "string" },
      origin: { type: "string" },
      help: { type: "boolean", short: "h" },
      version: { type: "boolean", short: "v" },
    },
    // Node's own errors speak of positionals and of `--`.
    strict: false,
    tokens: true,
  });
  let [port, portName, host] = [environment.PORT || String(PORT), "$PORT", LOOPBACK];
  const switches = new Set();
  const origins = [];
  for (const token of tokens) {
    if (token.kind === "option-terminator") continue;
    if (token.kind === "positional") {
      const advice = /^\d+$/.test(token.value) ? ` Did you mean --port ${token.value}?` : "";
      throw new Error(`"${token.value}" is not a flag.${advice}`);
    }
    const { name, rawName, value } = token;
    if (name === "port") [port, portName] = [value ?? "", rawName];
    else if (name === "host") host = (value ?? "").replace(/^\[(.*)\]$/, "$1");
    else if (name === "origin") origins.push(originOf(value ?? ""));
    else if (!["help", "version", ...more].includes(name)) {
      throw new Error(`There is no flag ${rawName}.`);
    } else if (value !== undefined) throw new Error(`${rawName} takes no value.`);
    else switches.add(name);
  }
  if (!/^\d+$/.test(port) || Number(port) > 65535) {
    throw new Error(`${portName} must be a number from 0 to 65535${port && `, not "${port}"`}.`);
  }
  // To Node, "" and "0" would mean every network.
  if (!isIP(host) && !/^(?![\d.]+$)[\w.-]+$/.test(host)) {
    throw new Error(`--host must be an address such as 192.168.1.20, not "${host}".`);
  }
  return { port: Number(port), host, origins, switches };
}

/** @param {string} site */
function originOf(site) {
  if (/^https?:\/\//i.test(site) && URL.canParse(site)) return new URL(site).origin;
  throw new Error(
    `--origin must be a site such as https://example.org${site && `, not "${site}"`}.`,
  );
}
