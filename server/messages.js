// What the server says when it has started, and when it cannot.

import { forOthers, isEverywhere, isLoopback, urlOf } from "./addresses.js";
import { PORT } from "./flags.js";

/** @import { Bound, Networks } from "./addresses.js" */

const PLAIN_HTTP = `Other devices get the page over plain http, so their browsers withhold:
  - offline use: they need this server whenever they open the page;
  - the clipboard: a link may have to be copied by hand;
  - signing in with OpenRouter: paste a key instead;
  - the GPU: a model in the page runs on the processor;
  - locks between tabs: run a comparison in one tab only.
Rooms and all else work. Anyone on the network can open the page, and could alter it on its
way, so use only keys that you can revoke. A model's server must allow the page's address (CORS).`;

/**
 * @param {Bound} bound
 * @param {Networks} networks
 * @param {string} command how this program is started
 */
export function welcome({ address, port }, networks, command) {
  const own = urlOf({ address: isEverywhere(address) ? "127.0.0.1" : address, port });
  const parts = [`Reflexion Playground is at ${own}`];
  if (isLoopback(address)) {
    const [likeliest] = forOthers({ address: "0.0.0.0", port }, networks);
    parts.push(`Only this computer can open it. To let phones join a room${likeliest ? ` at ${likeliest.url}` : ""}
start it again with: ${command} --host${port === PORT ? "" : ` --port ${port}`}`);
  } else {
    const lines = forOthers({ address, port }, networks).map(
      ({ url, name }) => `  ${url}${name && `  (${name})`}`,
    );
    parts.push(
      lines.length > 0
        ? `Phones on your network can join a room here, if your firewall lets port ${port} through:\n${lines.join("\n")}`
        : "This computer is on no network yet. Join one and start again to see its address.",
      PLAIN_HTTP,
    );
  }
  return [...parts, "Press Ctrl+C to stop."].join("\n\n");
}

/** @param {string} origin of a page, as its browser gave it */
export function turnedAway(origin) {
  // It has come over the network, and goes to a terminal.
  const site = origin.replace(/[^\w.:/[\]-]/g, "?").slice(0, 200);
  return `The relay turned away a page from ${site}. If that site is yours, add: --origin ${site}`;
}

/**
 * @param {NodeJS.ErrnoException} error from listening
 * @param {{ port: number, host: string }} wanted
 * @param {string} command how this program is started
 */
export function whyNot({ code, message }, { port, host }, command) {
  const other = `${command} --port ${port >= 1024 && port < 65535 ? port + 1 : PORT}`;
  switch (code) {
    case "EADDRINUSE":
      // Another port is another origin, with storage of its own.
      return `Port ${port} is in use, perhaps by this program. Stop that one, or try: ${other}
Browsers keep saved work apart for each port.`;
    case "EACCES":
      return `This account may not use port ${port}. Try: ${other}`;
    case "EADDRNOTAVAIL":
    case "ENOTFOUND":
    case "EAI_AGAIN":
      return `${host} is not an address of this computer. --host alone serves on all of them.`;
    default:
      return `Cannot serve on ${host}, port ${port}: ${message}`;
  }
}
