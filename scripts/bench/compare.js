// Experiments of 1,000 and 10,000 cases through the Compare view, against a bare loop of fetch.

import { execFileSync } from "node:child_process";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

import { connect, ready, uncached, upload } from "../lib/browser.js";
import { serve } from "../lib/serve.js";
import { chunk, serveModel } from "./model.js";

/** @typedef {import("@playwright/test").Browser} Browser */
/** @typedef {import("@playwright/test").Page} Page */

const REPLY_MS = 50;
const AT_ONCE = 4;
const SCROLLED_FRAMES = 300;
const SCHEMA = { type: "object", required: ["id"], properties: { id: { type: "integer" } } };

/**
 * @param {Browser} browser
 * @returns {Promise<string>} the rows to print
 */
export async function experiments(browser) {
  const [site, model] = [await serve(), await serveModel(reply)];
  const bare = await bareLoop(browser, site.url, model.url, 1000);
  const small = await experiment(browser, site.url, model.url, 1000);
  const large = await experiment(browser, site.url, model.url, 10_000);
  site.close();
  model.close();

  const seconds = (/** @type {number} */ ms) => `${(ms / 1000).toFixed(1)} s`;
  return [
    `1,000 cases: ${seconds(small.ms)}, ${(small.ms / bare).toFixed(2)}× a bare loop's ${seconds(bare)} (target 1.10×)`,
    `10,000 cases: ${seconds(large.ms)}, ${(large.ms / small.ms).toFixed(1)}× the time of 1,000 (target 11×); ` +
      `the renderer grew by ${large.megabytes.toFixed(0)} MB at most (target 300)`,
    `Scrolling their grid for ${SCROLLED_FRAMES} frames: median ${large.frames[SCROLLED_FRAMES >> 1].toFixed(1)} ms ` +
      `a frame, longest ${large.frames[SCROLLED_FRAMES - 1].toFixed(0)} ms`,
  ].join("\n");
}

/** @type {import("node:http").RequestListener} */
async function reply(request, response) {
  const id = Number(/Note (\d+)/.exec(await text(request))?.[1]);
  const content = JSON.stringify({ id, remark: `${id} `.repeat(1000).slice(0, 1000) });
  await sleep(REPLY_MS);
  response.end(chunk(content, 250));
}

/**
 * @param {Browser} browser
 * @param {string} site
 * @param {string} baseUrl
 * @param {number} count
 */
async function bareLoop(browser, site, baseUrl, count) {
  const page = await browser.newPage(uncached);
  await page.goto(`${site}icon.svg`);
  const ms = await page.evaluate(
    async ({ baseUrl, count, atOnce }) => {
      const start = performance.now();
      const worker = async () => {
        while (count-- > 0) {
          const body = JSON.stringify({ messages: [{ role: "user", content: `Note ${count}` }] });
          const headers = { "content-type": "application/json" };
          await (
            await fetch(`${baseUrl}/chat/completions`, { method: "POST", headers, body })
          ).text();
        }
      };
      await Promise.all(Array.from({ length: atOnce }, worker));
      return performance.now() - start;
    },
    { baseUrl, count, atOnce: AT_ONCE },
  );
  await page.close();
  return ms;
}

/**
 * From the press on Run until the last result is on show, with saving on.
 * @param {Browser} browser
 * @param {string} site
 * @param {string} baseUrl
 * @param {number} count
 */
async function experiment(browser, site, baseUrl, count) {
  const page = await browser.newPage({ ...uncached, viewport: { width: 1440, height: 900 } });
  await page.goto(`${site}#/compare`);
  await ready(page);
  await page.locator("main:not([aria-busy])").waitFor();
  await connect(page, { baseUrl, model: "bench" });
  const before = await rendererMegabytes(browser);

  const cases = Array.from({ length: count }, (_, n) => ({ vars: { n } }));
  const recipe = { prompt: "Note {{n}}", checks: [{ type: "is-json", value: SCHEMA }], cases };
  await upload(page, "recipe.json", recipe);
  await page
    .locator(".drop")
    .getByText(`${count.toLocaleString("en")} cases`)
    .waitFor();
  for (const strategy of ["Plain retry", "Feedback"]) {
    await page.getByRole("checkbox", { name: strategy }).uncheck();
  }

  let most = before;
  const sampling = setInterval(
    async () => (most = Math.max(most, await rendererMegabytes(browser))),
    5000,
  );
  const ms = await page.evaluate(runToEnd, count.toLocaleString("en"));
  clearInterval(sampling);
  const frames = await scroll(page);
  const megabytes = Math.max(most, await rendererMegabytes(browser)) - before;
  await page.close();
  return { ms, megabytes, frames };
}

/**
 * In the page.
 * @param {string} count
 * @returns {Promise<number>}
 */
function runToEnd(count) {
  const start = performance.now();
  /** @type {HTMLElement} */ (document.querySelector(".recipe-foot .primary")).click();
  return new Promise((resolve, reject) => {
    const look = () => {
      const said = (/** @type {string} */ selector) =>
        document.querySelector(selector)?.textContent;
      if (said(".sentence")?.includes(`${count} of ${count}`)) resolve(performance.now() - start);
      else if (said(".remarks")) reject(new Error(said(".remarks")));
    };
    new MutationObserver(look).observe(document.body, {
      childList: true,
      characterData: true,
      subtree: true,
    });
  });
}

/**
 * @param {Page} page
 * @returns {Promise<number[]>} the milliseconds of each frame, sorted
 */
function scroll(page) {
  return page.locator(".grid").evaluate(async (grid, count) => {
    grid.scrollIntoView();
    const frames = [];
    let last = await new Promise(requestAnimationFrame);
    while (frames.length < count) {
      grid.scrollBy(0, 100);
      const now = await new Promise(requestAnimationFrame);
      frames.push(now - last);
      last = now;
    }
    return frames.sort((a, b) => a - b);
  }, SCROLLED_FRAMES);
}

/**
 * The resident memory of the largest renderer, which holds the page and its workers.
 * @param {Browser} browser
 */
async function rendererMegabytes(browser) {
  const devtools = await browser.newBrowserCDPSession();
  const { processInfo } = await devtools.send("SystemInfo.getProcessInfo");
  await devtools.detach();
  const ids = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => id);
  const sizes = execFileSync("ps", ["-o", "rss=", "-p", ids.join()], { encoding: "utf8" });
  return (Math.max(...sizes.trim().split(/\s+/).map(Number)) * 1024) / 1e6;
}
