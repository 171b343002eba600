// Answers requests from a folder of files.

import { readFile, stat } from "node:fs/promises";
import { extname, join } from "node:path";
import { promisify } from "node:util";
import { brotliCompress, constants, gzip } from "node:zlib";

/** @import { IncomingMessage, RequestListener, ServerResponse } from "node:http" */

const TEXT = "text/plain; charset=utf-8";
/** @type {Record<string, string>} */
const TYPES = {
  // The licences.
  "": TEXT,
  ".css": "text/css; charset=utf-8",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".json": "application/json",
  ".md": TEXT,
  ".mjs": "text/javascript; charset=utf-8",
  ".png": "image/png",
  ".py": TEXT,
  ".svg": "image/svg+xml",
  ".txt": TEXT,
  ".wasm": "application/wasm",
  ".woff2": "font/woff2",
  ".zip": "application/zip",
};
/** These are compressed already. */
const AS_THEY_ARE = /\.(png|woff2|zip)$/;
/** In bytes. Beyond it, a better brotli takes longer than it saves the first visitor. */
const LARGE = 4 << 20;

/** @type {Record<string, (bytes: Buffer) => Promise<Buffer>>} in order of preference */
const ENCODERS = {
  br: (bytes) =>
    promisify(brotliCompress)(bytes, {
      params: { [constants.BROTLI_PARAM_QUALITY]: bytes.length > LARGE ? 4 : 9 },
    }),
  // Browsers offer no brotli over plain http, so this is what a classroom gets.
  gzip: promisify(gzip),
};

/**
 * @param {string} folder
 * @returns {RequestListener}
 */
export function files(folder) {
  /** @type {Map<string, { etag: string, body: Promise<Buffer> }>} a whole room shares each body */
  const bodies = new Map();

  /** @type {(path: string, etag: string, encoding?: string) => Promise<Buffer>} */
  function bodyOf(path, etag, encoding) {
    const key = `${encoding} ${path}`;
    const known = bodies.get(key);
    if (known?.etag === etag) return known.body;
    const body = readFile(path).then((bytes) => (encoding ? ENCODERS[encoding](bytes) : bytes));
    bodies.set(key, { etag, body });
    body.catch(() => bodies.delete(key));
    return body;
  }

  /** @type {(request: IncomingMessage, response: ServerResponse) => Promise<unknown>} */
  async function answer({ method, url = "", headers }, response) {
    if (method !== "GET" && method !== "HEAD") {
      return refuse(response.setHeader("allow", "GET, HEAD"), 405, "This server only has files.");
    }
    const name = nameOf(url);
    const path = join(folder, name ?? "");
    const file = name && (await stat(path).catch(() => undefined));
    if (!file || !file.isFile()) return refuse(response, 404, "There is no such file.");

    const etag = `W/"${file.size}-${file.mtimeMs}"`;
    const caching = { etag, "cache-control": "no-cache", vary: "accept-encoding" };
    if (headers["if-none-match"] === etag) return response.writeHead(304, caching).end();

    const offered = AS_THEY_ARE.test(path) ? "" : headers["accept-encoding"];
    const encoding = bestEncoding(offered ?? "");
    const body = await bodyOf(path, etag, encoding);
    return response
      .writeHead(200, {
        ...caching,
        ...(encoding && { "content-encoding": encoding }),
        "content-type": TYPES[extname(path)] ?? "application/octet-stream",
        "content-length": body.length,
        "x-content-type-options": "nosniff",
      })
      .end(body);
  }

  return (request, response) =>
    void answer(request, response).catch((/** @type {Error} */ error) => {
      console.error(`Cannot serve ${request.url}: ${error.message}`);
      refuse(response, 500, "The file could not be read.");
    });
}

/**
 * @param {string} url
 * @returns {string | undefined} the file within the folder; never a hidden one, or one outside
 */
function nameOf(url) {
  const [path] = url.split("?");
  try {
    const name = decodeURIComponent(path);
    if (/(^|\/)\.|[\\:]/.test(name)) return undefined;
    return path.endsWith("/") ? `${name}index.html` : name;
  } catch {
    return undefined;
  }
}

/** @param {string} header an Accept-Encoding */
function bestEncoding(header) {
  const accepted = header
    .toLowerCase()
    .split(",")
    .filter((offer) => !/;\s*q=0(\.0*)?\s*$/.test(offer))
    .map((offer) => offer.split(";")[0].trim());
  return Object.keys(ENCODERS).find((encoding) => accepted.includes(encoding));
}

/** @type {(response: ServerResponse, status: number, reason: string) => unknown} */
const refuse = (response, status, reason) =>
  response.writeHead(status, { "content-type": TEXT }).end(`${reason}\n`);
