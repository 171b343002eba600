// The bytes and the time until the page is ready, against a page that only downloads.

import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { extname, join } from "node:path";
import { brotliCompressSync } from "node:zlib";

import { ready, uncached } from "../lib/browser.js";
import { dist, listen } from "../lib/serve.js";
import { median } from "./figures.js";

/** @typedef {import("@playwright/test").Browser} Browser */

const PAINT_BUDGET_BYTES = 30_000;
const BUDGET_BYTES = 500_000;
const BASELINE_BYTES = 400_000;
const REPEATS = 5;
const NETWORK = {
  offline: false,
  latency: 40,
  downloadThroughput: 1.25e6,
  uploadThroughput: 1.25e6,
};
/** @type {Record<string, string>} */
const TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** The baseline only downloads, in two round trips. */
const BASELINE = `<script>
  fetch("baseline.bin").then((r) => r.arrayBuffer()).then(() => performance.mark("ready"))</script>`;

/** @type {Map<string, Buffer>} each file's brotli, by URL path */
const compressed = new Map([
  ["/baseline.bin", brotliCompressSync(randomBytes(BASELINE_BYTES))],
  ["/baseline.html", brotliCompressSync(BASELINE)],
]);

/**
 * @param {Browser} browser
 * @returns {Promise<string>} the rows to print
 */
export async function firstLoad(browser) {
  /** @type {Set<string>} */
  const served = new Set();
  const site = await listen(0, "", ({ url = "" }, response) => {
    const [path] = url.split("?");
    const body = brotli(path);
    if (!body) return void response.writeHead(404).end();
    served.add(path);
    const type = TYPES[extname(path)] ?? "application/octet-stream";
    response.writeHead(200, { "content-type": type, "content-encoding": "br" }).end(body);
  });
  const rest = `/${readdirSync(dist).find((name) => name.endsWith("_later.wasm"))}`;
  // Compressing is slow, so the first visit is not timed.
  await visit(browser, `${site.url}/index.html`);
  served.clear();
  const pageMs = await timeToReady(browser, `${site.url}/index.html`);
  const paths = [...served].sort((a, b) => size(b) - size(a));
  const baselineMs = await timeToReady(browser, `${site.url}/baseline.html`);
  const painted = await firstPaint(browser, site.url);
  site.close();

  const [total, paint] = [paths, painted].map((all) =>
    all.reduce((sum, path) => sum + size(path), 0),
  );
  return [
    ...paths.map((path) => `${kilobytes(size(path)).padStart(10)}  ${path}`),
    `Until the headline and the diagram are painted, brotli: ${kilobytes(paint)} (budget ${kilobytes(PAINT_BUDGET_BYTES)})`,
    `First load, brotli: ${kilobytes(total)} (budget ${kilobytes(BUDGET_BYTES)})`,
    `Later: the rest of the page ${kilobytes(size(rest))}, the worker ${kilobytes(size("/worker_bg.wasm"))}, ` +
      `the importer ${kilobytes(size("/importer_bg.wasm"))}`,
    `Time to ready at 10 Mbit/s and 40 ms, median of ${REPEATS}: ${pageMs.toFixed(0)} ms, ` +
      `${(pageMs / baselineMs).toFixed(2)}× the baseline's ${baselineMs.toFixed(0)} ms (target 2×)`,
  ].join("\n");
}

/**
 * Checks that the page, its blocking files and its logo are enough, by refusing all else.
 * @param {Browser} browser
 * @param {string} origin
 * @returns {Promise<string[]>} their paths
 */
async function firstPaint(browser, origin) {
  const page = await browser.newPage(uncached);
  const paths = new Set();
  await page.route("**", (route) => {
    const { pathname } = new URL(route.request().url());
    if (!/(index\.html|\.css|first-paint\.js|icon\.svg)$/.test(pathname)) return route.abort();
    paths.add(pathname);
    return route.continue();
  });
  await page.goto(`${origin}/index.html`);
  for (const part of ["hgroup h2", ".diagram"]) await page.locator(part).waitFor();
  await page.close();
  return [...paths];
}

/** @param {string} path */
function brotli(path) {
  if (!compressed.has(path) && existsSync(join(dist, path))) {
    compressed.set(path, brotliCompressSync(readFileSync(join(dist, path))));
  }
  return compressed.get(path);
}

/** @param {string} path */
function size(path) {
  return brotli(path)?.length ?? 0;
}

/** @param {number} bytes */
function kilobytes(bytes) {
  return `${(bytes / 1000).toFixed(1)} KB`;
}

/**
 * @param {Browser} browser
 * @param {string} url
 */
async function timeToReady(browser, url) {
  const times = [];
  while (times.length < REPEATS) times.push(await visit(browser, url));
  return median(times);
}

/**
 * A first visit. It stays until the network is quiet, so the font counts as first load.
 * @param {Browser} browser
 * @param {string} url
 * @returns {Promise<number>} the milliseconds until it was ready
 */
async function visit(browser, url) {
  const page = await browser.newPage(uncached);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Network.enable");
  await devtools.send("Network.emulateNetworkConditions", NETWORK);
  await page.goto(url, { waitUntil: "networkidle" });
  await ready(page);
  const ms = await page.evaluate(() => performance.getEntriesByName("ready")[0].startTime);
  await page.close();
  return ms;
}
