// A Python check from reply to verdict, against the first one, which starts a cold interpreter.

import { ready, uncached } from "../lib/browser.js";
import { serve } from "../lib/serve.js";
import { median } from "./figures.js";

const VISITS = 3;
const CHECKS = 7;
const PAUSE_MS = 1000;
const ANSWER = "Here it is:\n```python\ndef unique(items):\n    return sorted(set(items))\n```";
const CHECK = {
  type: "python-tests",
  value: [
    "assert unique([]) == []",
    "assert unique([2, 1, 2]) == [1, 2]",
    "assert unique('abba') == ['a', 'b']",
  ].join("\n"),
};

/**
 * @param {import("@playwright/test").Browser} browser
 * @returns {Promise<string>} the row to print
 */
export async function pythonCheck(browser) {
  // Uncompressed and on loopback, so that the baseline is the start and not the download.
  const site = await serve();
  /** @type {Record<string, number[]>} */
  const times = { cold: [], apart: [], together: [] };
  for (let visit = 0; visit < VISITS; visit++) {
    const page = await browser.newPage(uncached);
    await page.goto(site.url);
    await ready(page);
    await time(page, { type: "no-repeats" }, 0);
    times.cold.push(await time(page, CHECK, 0));
    for (let n = 0; n < CHECKS; n++) times.apart.push(await time(page, CHECK, PAUSE_MS));
    for (let n = 0; n < CHECKS; n++) times.together.push(await time(page, CHECK, 0));
    await page.close();
  }
  site.close();

  const cold = median(times.cold);
  const figure = (/** @type {number[]} */ list) =>
    `${median(list).toFixed(0)} ms, 1/${(cold / median(list)).toFixed(0)}`;
  return (
    `Python check, median of ${VISITS * CHECKS}: ${figure(times.apart)} of the cold one's ` +
    `${cold.toFixed(0)} ms with replies 1 s apart (target 1/50); ` +
    `back to back ${figure(times.together)}`
  );
}

/**
 * @param {import("@playwright/test").Page} page
 * @param {object} check
 * @param {number} pause milliseconds to wait first
 */
function time(page, check, pause) {
  return page.evaluate(
    async ({ answer, check, pause }) => {
      await new Promise((resolve) => setTimeout(resolve, pause));
      const start = performance.now();
      const [result] = await Reflect.get(window, "reflexion").check(answer, [check]);
      if (result.outcome !== "passed") throw new Error(result.reason);
      return performance.now() - start;
    },
    { answer: ANSWER, check, pause },
  );
}
