// A plain static server for tests and scripts. It is not server/, so they show that any will do.

import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";

import sirv from "sirv";

import { root } from "./shell.js";

export const dist = join(root, "dist");

/**
 * Serves dist/ on loopback.
 * @param {{ port?: number, base?: string, folder?: string }} [options] port 0 takes any free one
 * @returns {Promise<{ url: string, close: () => void }>}
 */
export async function serve({ port = 0, base = "/", folder = dist } = {}) {
  return listen(port, base, filesOf({ base, folder }));
}

/**
 * @param {{ base?: string, folder?: string }} [options]
 * @returns {import("node:http").RequestListener}
 */
export function filesOf({ base = "/", folder = dist } = {}) {
  const files = sirv(folder, { dev: true, etag: true });
  return (request, response) => {
    if (!request.url?.startsWith(base)) return void response.writeHead(404).end();
    request.url = request.url.slice(base.length - 1);
    files(request, response);
  };
}

/**
 * @param {number} port
 * @param {string} base
 * @param {import("node:http").RequestListener} handler
 * @returns {Promise<{ url: string, close: () => void }>}
 */
export async function listen(port, base, handler) {
  const server = createServer(handler).listen(port, "127.0.0.1");
  await once(server, "listening");
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  return {
    url: `http://127.0.0.1:${address.port}${base}`,
    close: () => server.close().closeAllConnections(),
  };
}
