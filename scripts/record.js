// npm run record -- [--url URL] [--model NAME] [--runs N] [example ...]
//
// Makes the bundled recordings as a person would: it opens each example in the page, presses Run
// and saves the page's own export, byte for byte. It goes through the cases in turn until a run
// shows what index.json says of the example, and presses once for plain retry beside that run.
// provenance.json lists every run that it has ever made of that example on that model.

import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { parseArgs } from "node:util";

import { chromium } from "@playwright/test";

import { download, exportRetry, launchOptions, openExample, runToEnd } from "./lib/browser.js";
import { GOALS, passesOf } from "./lib/goals.js";
import { MODEL_OPTIONS, openConnected, openLog, store } from "./lib/recording.js";
import { serve } from "./lib/serve.js";
import { fail, root } from "./lib/shell.js";

/** @typedef {{ id: string, title: string, shows: keyof typeof GOALS, passes?: object }} Example */

const RUN_TIMEOUT_MS = 900_000;
const LOG = join(root, "scripts", "recorded-runs.jsonl");

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { ...MODEL_OPTIONS, runs: { type: "string", default: "12" } },
});
const folder = join(root, "public", "examples");
const index = join(folder, "index.json");
/** @type {Example[]} */
const examples = JSON.parse(await readFile(index, "utf8"));
const unknown = positionals.find((id) => !examples.some((example) => example.id === id));
if (unknown) fail(`There is no example "${unknown}" in public/examples/index.json.`);

const site = await serve();
const browser = await chromium.launch(launchOptions);
for (const example of examples) {
  if (positionals.length > 0 && !positionals.includes(example.id)) continue;
  const page = await openConnected(browser, site.url, values);
  if (await record(page, example)) await writeFile(index, JSON.stringify(examples, null, 2) + "\n");
  else console.error(`${example.id}: no run showed a ${example.shows}, so nothing was stored.`);
  await page.close();
}
await browser.close();
site.close();

/**
 * @param {import("@playwright/test").Page} page
 * @param {Example} example is given the `passes` of its recordings
 * @returns {Promise<boolean>} whether a run was stored
 */
async function record(page, example) {
  const { id, title, shows } = example;
  const { rule, fits, retryPasses } = GOALS[shows];
  const recipe = JSON.parse(await readFile(join(folder, id, "recipe.json"), "utf8"));
  const log = await openLog(LOG, id, recipe, values.model);
  await openExample(page, title);

  for (let tries = 0; tries < Number(values.runs); tries++) {
    await chooseCase(page, log.runs.length % (recipe.cases?.length ?? 1));
    await runToEnd(page, RUN_TIMEOUT_MS);
    const { text } = await download(page, page.getByRole("button", { name: "Export run" }));
    // A judge may give no usable verdict; that run is listed too. A broken connection ends it all.
    const broken = await page.getByRole("button", { name: "Change the model" }).count();
    if (broken) fail(await page.locator(".result p").innerText());
    const outcome = await page.locator(".result .badge").innerText();
    const loop = passesOf(text);
    const facts = { case: JSON.parse(text).case + 1, outcome, trials: loop.length };
    const chosen = await log.add(facts);
    console.log(id, facts);
    if (!fits(facts)) continue;

    const beside = await retryBeside(page);
    const retry = beside === undefined ? undefined : passesOf(beside);
    console.log("Plain retry:", retry);
    if (retryPasses && !retry?.slice(0, loop.length).includes(true)) continue;
    await store(join(folder, id), text, { rule, chosen, runs: log.runs }, beside);
    example.passes = { loop, retry };
    return true;
  }
  return false;
}

/**
 * @param {import("@playwright/test").Page} page
 * @param {number} place from 0
 */
async function chooseCase(page, place) {
  const next = page.getByRole("button", { name: "Next case" });
  const wanted = page.getByRole("heading", { name: `Case ${place + 1} of` });
  while ((await next.count()) && !(await wanted.count())) await next.click();
}

/**
 * Whatever it shows is kept, unless the connection broke.
 * @param {import("@playwright/test").Page} page
 */
async function retryBeside(page) {
  const retry = await exportRetry(page, RUN_TIMEOUT_MS);
  if (!retry) return undefined;
  await page.getByRole("link", { name: "Playground" }).click();
  /** @type {{ type: string, halt?: { reason: string, error?: { code: string } } }[]} */
  const events = JSON.parse(retry).events;
  const broken = events.find((event) => event.halt?.error?.code.startsWith("client."));
  if (broken || events.at(-1)?.type !== "finished") {
    fail(`Plain retry broke off: ${JSON.stringify(broken?.halt)}`);
  }
  return retry;
}
