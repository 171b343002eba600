// The bytes and the time until the page is ready, against a page that only downloads.

import { randomBytes } from "node:crypto";
import { brotliCompressSync } from "node:zlib";

import { ready, uncached } from "../lib/browser.js";
import { listen } from "../lib/serve.js";
import { compressed, size, withBrotli } from "./brotli.js";
import { kilobytes, median } from "./figures.js";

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

/** The baseline only downloads, in two round trips. */
const BASELINE = `<script>
  fetch("baseline.bin").then((r) => r.arrayBuffer()).then(() => performance.mark("ready"))</script>`;

/**
 * @param {Browser} browser
 * @returns {Promise<string>} the rows to print
 */
export async function firstLoad(browser) {
  /** @type {Set<string>} */
  const served = new Set();
  compressed.set("/baseline.bin", brotliCompressSync(randomBytes(BASELINE_BYTES)));
  compressed.set("/baseline.html", brotliCompressSync(BASELINE));
  const site = await listen(
    0,
    "",
    withBrotli((path) => served.add(path)),
  );
  // Compressing is slow, so the first visit is not timed.
  await visit(browser, `${site.url}/index.html`);
  served.clear();
  const pageMs = await timeToReady(browser, `${site.url}/index.html`);
  const paths = [...served].sort((a, b) => size(b) - size(a));
  const baselineMs = await timeToReady(browser, `${site.url}/baseline.html`);
  const painted = await firstPaint(browser, site.url);
  const rest = await restOfPage(browser, site.url);
  site.close();

  const [total, paint, later] = [paths, painted, rest].map((all) =>
    all.reduce((sum, path) => sum + size(path), 0),
  );
  return [
    ...paths.map((path) => `${kilobytes(size(path)).padStart(10)}  ${path}`),
    `Until the headline and the diagram are painted, brotli: ${kilobytes(paint)} (budget ${kilobytes(PAINT_BUDGET_BYTES)})`,
    `First load, brotli: ${kilobytes(total)} (budget ${kilobytes(BUDGET_BYTES)})`,
    `Later: the rest of the page ${kilobytes(later)}, the worker ${kilobytes(size("/worker_bg.wasm"))}, ` +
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

/**
 * @param {Browser} browser
 * @param {string} origin
 * @returns {Promise<string[]>} the paths of the modules and the styles that a second view waits for
 */
async function restOfPage(browser, origin) {
  const page = await browser.newPage(uncached);
  /** @type {string[]} */
  const paths = [];
  page.on("request", (request) => paths.push(new URL(request.url()).pathname));
  await page.goto(`${origin}/index.html#/library`);
  await page.locator("main.library").waitFor();
  await page.close();
  return paths.filter((path) => /later\.(wasm|css)$/.test(path));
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
