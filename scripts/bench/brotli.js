// The built site as a good static host serves it.

import { existsSync, readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { brotliCompressSync } from "node:zlib";

import { dist } from "../lib/serve.js";

/** @type {Record<string, string>} */
const TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** @type {Map<string, Buffer>} each file's brotli, by URL path */
export const compressed = new Map();

/**
 * @param {(path: string, request: import("node:http").IncomingMessage) => void} onServed
 * @returns {import("node:http").RequestListener}
 */
export function withBrotli(onServed) {
  return (request, response) => {
    const path = (request.url ?? "").split("?")[0].replace(/\/$/, "/index.html");
    const body = brotli(path);
    if (!body) return void response.writeHead(404).end();
    onServed(path, request);
    const type = TYPES[extname(path)] ?? "application/octet-stream";
    response.writeHead(200, { "content-type": type, "content-encoding": "br" }).end(body);
  };
}

/** @param {string} path */
function brotli(path) {
  if (!compressed.has(path) && existsSync(join(dist, path))) {
    compressed.set(path, brotliCompressSync(readFileSync(join(dist, path))));
  }
  return compressed.get(path);
}

/** @param {string} path */
export function size(path) {
  return brotli(path)?.length ?? 0;
}
