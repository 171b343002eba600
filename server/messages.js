// What the server says when it has started, and when it cannot.

/** @import { NetworkInterfaceInfo } from "node:os" */

const PLAIN_HTTP = `Other devices get the page over plain http, so their browsers withhold:
  - offline use: they need this server whenever they open the page;
  - the clipboard: a link may have to be copied by hand;
  - signing in with OpenRouter: paste a key instead;
  - the GPU: a model in the page runs on the processor;
  - locks between tabs: run a comparison in one tab only.
Everything else works. Anyone on the network can open the page, and could alter it on its
way, so use only keys that you can revoke. A model's server must allow the page's address (CORS).`;

/**
 * @param {{ address: string, port: number }} bound
 * @param {NodeJS.Dict<Pick<NetworkInterfaceInfo, "address" | "family" | "internal">[]>} networks
 */
export function welcome({ address, port }, networks) {
  const url = (/** @type {string} */ host) =>
    `http://${host.includes(":") ? `[${host}]` : host}:${port}/`;
  const isEverywhere = ["0.0.0.0", "::"].includes(address);
  const parts = [`Reflexion Playground is at ${url(isEverywhere ? "127.0.0.1" : address)}`];
  if (isEverywhere) {
    const lines = Object.entries(networks).flatMap(([name, addresses = []]) =>
      addresses
        .filter(({ family, internal }) => family === "IPv4" && !internal)
        .map((it) => `  ${url(it.address)}  (${name})`),
    );
    parts.push(
      lines.length > 0
        ? `On your network, if your firewall lets port ${port} through:\n${lines.join("\n")}`
        : "This computer is on no network yet. Join one and start again to see its address.",
    );
  }
  if (!isLoopback(address)) parts.push(PLAIN_HTTP);
  return [...parts, "Press Ctrl+C to stop."].join("\n\n");
}

/**
 * @param {NodeJS.ErrnoException} error from listening
 * @param {{ port: number, host: string }} wanted
 * @param {string} command how this program is started
 */
export function whyNot({ code, message }, { port, host }, command) {
  const other = `${command} --port ${port >= 1024 && port < 65535 ? port + 1 : 4173}`;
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

/** @param {string} address */
export function isLoopback(address) {
  return /^(::ffff:)?127\.|^::1$/.test(address);
}
