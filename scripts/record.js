// npm run record -- [--url URL] [--model NAME] [example ...]
//
// Makes the bundled recordings as a person would: it opens each example in the page, presses Run
// and saves the page's own export, byte for byte. It goes through the cases in turn until a run
// is one worth watching, and then presses once for plain retry beside that run. provenance.json
// lists every run that it has ever made of that recipe on that model.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { parseArgs } from "node:util";

import { chromium } from "@playwright/test";

import {
  download,
  exportRetry,
  launchOptions,
  openExample,
  runToEnd,
  upload,
} from "./lib/browser.js";
import { MODEL_OPTIONS, openConnected, openLog, store } from "./lib/recording.js";
import { serve } from "./lib/serve.js";
import { fail, root } from "./lib/shell.js";

const RUN_TIMEOUT_MS = 600_000;
const LOG = join(root, "scripts", "recorded-runs.jsonl");
const RULE =
  "The first run that fails and then passes, hidden checks included; " +
  "or else the first with a second trial.";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { ...MODEL_OPTIONS, runs: { type: "string", default: "12" } },
});
const folder = join(root, "public", "examples");
/** @type {{ id: string, title: string }[]} */
const examples = JSON.parse(await readFile(join(folder, "index.json"), "utf8"));
const unknown = positionals.find((id) => !examples.some((example) => example.id === id));
if (unknown) fail(`There is no example "${unknown}" in public/examples/index.json.`);

const site = await serve();
const browser = await chromium.launch(launchOptions);
for (const example of examples) {
  if (positionals.length === 0 || positionals.includes(example.id)) await record(example);
}
await browser.close();
site.close();

/** @param {{ id: string, title: string }} example */
async function record({ id, title }) {
  const page = await openConnected(browser, site.url, values);
  await openExample(page, title);

  const recipe = JSON.parse(await readFile(join(folder, id, "recipe.json"), "utf8"));
  const log = await openLog(LOG, id, recipe, values.model);
  const runs = [];
  let chosen;
  while (!chosen && runs.length < Number(values.runs)) {
    await runToEnd(page, RUN_TIMEOUT_MS);
    const { text } = await download(page, page.getByRole("button", { name: "Export run" }));
    const outcome = await page.locator(".result .badge").innerText();
    // A judge may give no usable verdict; that run is listed too. A broken connection ends it all.
    const broken = await page.getByRole("button", { name: "Change the model" }).count();
    if (broken) fail(await page.locator(".result p").innerText());
    const trials = await page.locator(".trial").count();
    const looped = trials > 1 && outcome !== "Error";
    const facts = { case: JSON.parse(text).case + 1, outcome, trials };
    const run = { place: await log.add(facts), looped, text };
    console.log(id, facts);
    runs.push(run);
    if (looped && outcome === "Passed") chosen = run;
    const next = page.getByRole("button", { name: "Next case", disabled: false });
    if (await next.count()) await next.click();
  }

  chosen ??= runs.find((run) => run.looped) ?? runs[0];
  const facts = { rule: RULE, chosen: chosen.place, runs: log.runs };
  // First on its own, so that a connection that breaks now does not cost the run.
  await store(join(folder, id), chosen.text, facts);
  await store(join(folder, id), chosen.text, facts, await retryBeside(page, chosen.text));
  await page.close();
}

/**
 * Whatever it shows is kept, unless the connection broke.
 * @param {import("@playwright/test").Page} page
 * @param {string} run its export. Later runs may have taken its place on the stage.
 */
async function retryBeside(page, run) {
  await upload(page, "kept.run.json", run);
  await page.locator(".toast").getByText("kept.run.json").waitFor();
  await page.getByRole("button", { name: "Dismiss" }).click();
  const retry = await exportRetry(page, RUN_TIMEOUT_MS);
  if (!retry) return undefined;
  /** @type {{ type: string, halt?: { reason: string, error?: { code: string } } }[]} */
  const events = JSON.parse(retry).events;
  const broken = events.find((event) => event.halt?.error?.code.startsWith("client."));
  if (broken || events.at(-1)?.type !== "finished") {
    fail(`Plain retry broke off, so the run is stored without it: ${JSON.stringify(broken?.halt)}`);
  }
  console.log("Plain retry:", events.find((event) => event.type === "stopped")?.halt?.reason);
  return retry;
}
