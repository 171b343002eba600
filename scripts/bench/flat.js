// Actions that must cost the same however much the page holds.

import { setTimeout as sleep } from "node:timers/promises";

import { connect, ready, runToEnd, uncached, upload } from "../lib/browser.js";
import { serve } from "../lib/serve.js";
import { median } from "./figures.js";
import { chunk, serveModel } from "./model.js";

/** @typedef {import("@playwright/test").Page} Page */
/**
 * @typedef {object} Action
 * @property {string} name
 * @property {[number, number]} sizes
 * @property {string} unit
 * @property {(page: Page, size: number, baseUrl: string) => Promise<void>} prepare
 * @property {(press: number) => string[]} keys the one that is timed, and any that take it back
 */

const PRESSES = 30;
/** A quick typist's pace. */
const APART_MS = 120;
/** Long enough for any saving or checking that was put off. */
const SETTLE_MS = 3000;
const PATIENCE_MS = 300_000;

/** @type {Action[]} */
const ACTIONS = [
  { name: "A key in Task", sizes: [200, 20_000], unit: "cases", prepare: task, keys: () => ["a"] },
  {
    name: "A step back",
    sizes: [5, 50],
    unit: "trials",
    prepare: longRun,
    // The short run has too few steps to go back thirty.
    keys: (press) => ["ArrowLeft", ...(press % 10 === 9 ? ["End"] : [])],
  },
  {
    name: "A key in the notebook",
    sizes: [100, 1000],
    unit: "lessons",
    prepare: notebook,
    keys: () => ["a"],
  },
];

/**
 * @param {import("@playwright/test").Browser} browser
 * @returns {Promise<string>} the rows to print
 */
export async function flatCosts(browser) {
  let replies = 0;
  const site = await serve();
  const model = await serveModel((_, response) => {
    response.end(chunk(`Reply ${++replies} lacks the word. `.repeat(5), 30));
  });
  const rows = [];
  for (const { name, sizes, unit, prepare, keys } of ACTIONS) {
    const costs = [];
    for (const size of sizes) {
      const page = await browser.newPage({ ...uncached, viewport: { width: 1280, height: 720 } });
      page.setDefaultTimeout(PATIENCE_MS);
      await page.goto(site.url);
      await ready(page);
      await prepare(page, size, model.url);
      costs.push(await measure(page, keys));
      await page.close();
    }
    const [small, large] = costs;
    const pair = (/** @type {number} */ a, /** @type {number} */ b) =>
      `${a.toFixed(1)} and ${b.toFixed(1)} ms, ${(b / a).toFixed(2)}×`;
    rows.push(
      `${name}, at ${sizes.map((size) => size.toLocaleString("en")).join(" and ")} ${unit} (target 1.5×): ` +
        `until it is painted ${pair(small.painted, large.painted)}; ` +
        `all the main thread's work ${pair(small.busy, large.busy)}`,
    );
  }
  site.close();
  model.close();
  return rows.join("\n");
}

/**
 * @param {Page} page
 * @param {Action["keys"]} keys
 * @returns {Promise<{ painted: number, busy: number }>} milliseconds a press: the median until the
 *   next frame is drawn, and the mean of the main thread's time, with what was put off
 */
async function measure(page, keys) {
  // The first press also loads whatever the page has not needed so far.
  await page.keyboard.press(keys(0)[0]);
  await sleep(SETTLE_MS);
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable");
  const busy = async () => {
    const { metrics } = await session.send("Performance.getMetrics");
    return 1000 * (metrics.find(({ name }) => name === "TaskDuration")?.value ?? NaN);
  };
  const painted = await page.evaluateHandle((key) => {
    const times = /** @type {number[]} */ ([]);
    const time = (/** @type {KeyboardEvent} */ event) => {
      if (event.key !== key) return;
      const drawn = () => times.push(performance.now() - event.timeStamp);
      requestAnimationFrame(() => setTimeout(drawn));
    };
    addEventListener("keydown", time, true);
    return times;
  }, keys(0)[0]);

  const [before, all] = [await busy(), Array.from({ length: PRESSES }, (_, at) => keys(at)).flat()];
  for (const key of all) {
    await page.keyboard.press(key);
    await sleep(APART_MS);
  }
  await sleep(SETTLE_MS);
  return {
    busy: ((await busy()) - before) / all.length,
    painted: median(await painted.jsonValue()),
  };
}

/** @type {Action["prepare"]} */
async function task(page, size) {
  const cases = Array.from({ length: size }, (_, at) => ({
    vars: { note: `Note ${at}: the parcel weighs ${at % 90} grams.` },
    checks: [{ type: "contains", value: `${at % 90}`, hidden: true }],
  }));
  const checks = [{ type: "is-json" }];
  await upload(page, "cases.json", { title: "Many", prompt: "Weigh: {{note}}", checks, cases });
  await page.locator(".field.title").getByText("Many").waitFor({ state: "attached" });
  await page.getByLabel("Task", { exact: true }).press("Control+End");
}

/** @type {Action["prepare"]} */
async function longRun(page, size, baseUrl) {
  await connect(page, { baseUrl, model: "bench" });
  const checks = [{ type: "contains", value: "yes" }];
  await upload(page, "long.json", {
    title: "Long",
    prompt: "Say yes.",
    checks,
    stop: { max_trials: size },
  });
  await page.locator(".field.title").getByText("Long").waitFor({ state: "attached" });
  await runToEnd(page, PATIENCE_MS);
  await page.getByRole("article", { name: `Trial ${size}`, exact: true }).waitFor();
}

/** @type {Action["prepare"]} */
async function notebook(page, size) {
  const notes = Array.from({ length: size }, (_, at) => ({
    note: { id: `note-${at}`, text: `Lesson ${at}: give the weight in grams.`, task: `Task ${at}` },
  }));
  const lines = [{ format: "reflexion-library", version: 1 }, ...notes];
  await upload(page, "many.library.jsonl", lines.map((line) => JSON.stringify(line)).join("\n"));
  await page.locator(".toast").getByText("Imported").waitFor();
  await page.getByRole("link", { name: "Playground" }).click();
  await page.getByRole("link", { name: "Library" }).click();
  await page.getByLabel("Lesson", { exact: true }).first().press("Control+End");
}
