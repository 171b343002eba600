// npm run bench: what the first load, a Python check and an experiment cost, each beside a baseline
// from the same run.

import { readFileSync, readdirSync } from "node:fs";
import { cpus } from "node:os";
import { extname, join, relative } from "node:path";
import { brotliCompressSync } from "node:zlib";

import { chromium } from "@playwright/test";

import { experiments } from "./bench/compare.js";
import { pythonCheck } from "./bench/python.js";
import { launchOptions, ready, uncached } from "./lib/browser.js";
import { dist, listen } from "./lib/serve.js";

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

/** @type {Map<string, Buffer>} each file's brotli, by URL path */
const files = new Map();
for (const entry of readdirSync(dist, { recursive: true, withFileTypes: true })) {
  const path = join(entry.parentPath, entry.name);
  const url = `/${relative(dist, path).replaceAll("\\", "/")}`;
  // Pyodide is no part of the first load, and would take a minute to compress.
  if (entry.isFile() && !url.startsWith("/sandbox/vendor/")) add(url, readFileSync(path));
}
// The baseline only downloads, in two round trips.
add(
  "/baseline.bin",
  Buffer.from(Array.from({ length: BASELINE_BYTES }, () => Math.random() * 256)),
);
add(
  "/baseline.html",
  `<script>
  fetch("baseline.bin").then((r) => r.arrayBuffer()).then(() => performance.mark("ready"))</script>`,
);

/** @type {Set<string>} */
const served = new Set();
const site = await listen(0, "", ({ url = "" }, response) => {
  const body = files.get(url);
  if (!body) return void response.writeHead(404).end();
  served.add(url);
  const type = TYPES[extname(url)] ?? "application/octet-stream";
  response.writeHead(200, { "content-type": type, "content-encoding": "br" }).end(body);
});
const browser = await chromium.launch(launchOptions);

const pageMs = await timeToReady("/index.html");
const sizes = [...served].map((path) => ({ path, bytes: files.get(path)?.length ?? 0 }));
const total = sizes.reduce((sum, { bytes }) => sum + bytes, 0);
const baselineMs = await timeToReady("/baseline.html");

console.log(`\n${cpus().length} cores of ${cpus()[0].model}; Chromium ${browser.version()}\n`);
for (const { path, bytes } of sizes.sort((a, b) => b.bytes - a.bytes)) {
  console.log(`${kilobytes(bytes).padStart(10)}  ${path}`);
}
console.log(`\nFirst load, brotli: ${kilobytes(total)} (budget ${kilobytes(BUDGET_BYTES)})`);
const rest = [...files].find(([path]) => path.endsWith("_rest.wasm"))?.[1];
console.log(`The rest of the page, after ready: ${kilobytes(rest?.length ?? 0)}`);
for (const binary of ["worker", "importer"]) {
  console.log(
    `The ${binary}, on demand: ${kilobytes(files.get(`/${binary}_bg.wasm`)?.length ?? 0)}`,
  );
}
console.log(
  `Time to ready at 10 Mbit/s and 40 ms, median of ${REPEATS}: ${pageMs.toFixed(0)} ms, ` +
    `${(pageMs / baselineMs).toFixed(2)}× the baseline's ${baselineMs.toFixed(0)} ms (target 2×)`,
);
console.log(await pythonCheck(browser));
console.log(await experiments(browser));
await browser.close();
site.close();

/**
 * @param {string} path
 * @param {Buffer | string} content
 */
function add(path, content) {
  files.set(path, brotliCompressSync(content));
}

/** @param {number} bytes */
function kilobytes(bytes) {
  return `${(bytes / 1000).toFixed(1)} KB`;
}

/**
 * Each visit is a first one. It stays until the network is quiet, so the font counts as first load.
 * @param {string} path
 */
async function timeToReady(path) {
  const times = [];
  for (let visit = 0; visit < REPEATS; visit++) {
    const page = await browser.newPage(uncached);
    const devtools = await page.context().newCDPSession(page);
    await devtools.send("Network.enable");
    await devtools.send("Network.emulateNetworkConditions", NETWORK);
    await page.goto(site.url + path, { waitUntil: "networkidle" });
    await ready(page);
    times.push(await page.evaluate(() => performance.getEntriesByName("ready")[0].startTime));
    await page.close();
  }
  return times.sort((a, b) => a - b)[REPEATS >> 1];
}
