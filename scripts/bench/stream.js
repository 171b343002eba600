// The main thread's longest task while long replies stream in, are checked, and are compared.

import { setTimeout as sleep } from "node:timers/promises";

import { connect, ready, uncached, upload } from "../lib/browser.js";
import { serve } from "../lib/serve.js";
import { chunk, serveModel } from "./model.js";

/** @typedef {import("@playwright/test").Browser} Browser */
/** @typedef {{ name: string, pid: number, tid: number, dur?: number, args?: { name?: string } }} TraceEvent */

const TOKENS = 20_000;
const TOKENS_A_SECOND = 1000;
const WORDS = "the loop tries a task and then reads why it failed before its next go".split(" ");

/** @type {Record<string, (n: number, trial: number) => string>} the nth token of each kind of reply */
const KINDS = {
  prose: (n, trial) =>
    n % 90 === 89 ? ".\n\n" : ` ${WORDS[((n * n + (n % 500 ? 0 : trial)) % 997) % WORDS.length]}`,
  code: (n, trial) =>
    n === 0
      ? "```python\n"
      : [`x${n}`, " =", " max(", `${n % 500 ? 1 : trial}`, ",", ' "a"', ")", "\n"][(n - 1) % 8],
};

/**
 * @param {Browser} browser
 * @returns {Promise<string>} the row to print
 */
export async function longReply(browser) {
  const figures = [];
  for (const [kind, token] of Object.entries(KINDS)) {
    figures.push(`${kind} ${(await longestTask(browser, token)).toFixed(0)} ms`);
  }
  return `Two replies of 20,000 tokens at 1,000 a second, the longest task: ${figures.join(", ")} (target 50)`;
}

/**
 * From the first token until the result is on show. The second reply is drawn as changes to the first.
 * @param {Browser} browser
 * @param {(n: number, trial: number) => string} token
 */
async function longestTask(browser, token) {
  let trials = 0;
  const { promise: asked, resolve: ask } = withResolvers();
  const { promise: traced, resolve: trace } = withResolvers();
  const model = await serveModel(async (_, response) => {
    const trial = ++trials;
    ask();
    await traced;
    const start = performance.now();
    for (let sent = 0; sent < TOKENS; await sleep(1)) {
      const due = Math.min(TOKENS, ((performance.now() - start) / 1000) * TOKENS_A_SECOND);
      while (sent < due) response.write(chunk(token(sent++, trial)));
    }
    response.end(chunk("", TOKENS));
  });
  const site = await serve();
  const page = await browser.newPage({ ...uncached, viewport: { width: 1440, height: 900 } });
  await page.goto(site.url);
  await ready(page);
  await connect(page, { baseUrl: model.url, model: "bench" });
  const checks = [{ type: "contains", value: "never" }];
  await upload(page, "recipe.json", {
    prompt: "Go on.",
    checks,
    strategy: "feedback",
    stop: { max_trials: 2 },
  });
  await page.getByRole("button", { name: "Dismiss" }).click();
  await page.getByRole("button", { name: "Run", exact: true }).click();

  await asked;
  await browser.startTracing(page, { categories: ["-*", "disabled-by-default-devtools.timeline"] });
  trace();
  await page.waitForFunction(() => document.querySelector(".result"), null, {
    polling: 500,
    timeout: 120_000,
  });
  await sleep(500);
  /** @type {TraceEvent[]} */
  const events = JSON.parse((await browser.stopTracing()).toString()).traceEvents;
  await page.close();
  site.close();
  model.close();

  const mains = events.filter(({ args }) => args?.name === "CrRendererMain");
  const tasks = events.filter(
    ({ name, pid, tid }) =>
      name === "RunTask" && mains.some((main) => main.pid === pid && main.tid === tid),
  );
  if (trials !== 2 || tasks.length === 0) throw new Error("The replies were not traced.");
  return tasks.reduce((most, { dur = 0 }) => Math.max(most, dur), 0) / 1000;
}

/** Node 20 has no `Promise.withResolvers`. */
function withResolvers() {
  let resolve = () => {};
  const promise = new Promise((done) => (resolve = () => done(undefined)));
  return { promise, resolve };
}
