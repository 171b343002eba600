// node scripts/layouts/measure.js [--url URL] [--model NAME] [--cases N] set ...
//
// Compares the wordings in layouts.json on task sets. Each gets the same first attempt, writes one
// lesson, and has one more try. It prints a line of JSON for each case, and then the totals.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { parseArgs } from "node:util";

import { chromium } from "@playwright/test";

import { launchOptions, ready, uncached } from "../lib/browser.js";
import { MODEL_OPTIONS } from "../lib/recording.js";
import { serve } from "../lib/serve.js";
import { fail, root } from "../lib/shell.js";

/** @typedef {{ name: string, show_last_attempt: boolean, actor: string, reflector: string }} Layout */
/** @typedef {{ solved: boolean, tokens: number, lesson: string, answer: string }} Second */

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { ...MODEL_OPTIONS, cases: { type: "string", default: "24" } },
});
const read = async (/** @type {string} */ path) =>
  JSON.parse(await readFile(join(root, path), "utf8"));
/** @type {Layout[]} */
const layouts = await read("scripts/layouts/layouts.json");
const connection = { baseUrl: values.url, model: values.model, apiKey: process.env.API_KEY };

const site = await serve();
const browser = await chromium.launch(launchOptions);
const page = await browser.newPage({ ...uncached, reducedMotion: "reduce" });
await shareReplies();
await page.goto(site.url);
await ready(page);

for (const set of positionals) {
  const recipe = await read(`public/sets/${set}/recipe.json`);
  const cases = recipe.cases.slice(0, Number(values.cases));
  /** @type {Second[][]} */
  const failed = [];
  for (const [index, each] of cases.entries()) {
    const seconds = [];
    for (const layout of layouts) seconds.push(await run({ ...recipe, cases: [each] }, layout));
    console.log(JSON.stringify({ set, case: index + 1, seconds }));
    if (seconds.every((second) => second !== undefined)) failed.push(seconds);
  }
  console.log(`${set}: ${failed.length} of ${cases.length} first attempts got a lesson`);
  console.table(
    layouts.map(({ name }, at) =>
      totals(
        name,
        failed.map((seconds) => seconds[at]),
      ),
    ),
  );
}
await browser.close();
site.close();

/** A request that was made before gets the same reply, so layouts differ only where their prompts do. */
async function shareReplies() {
  /** @type {Map<string | null, import("@playwright/test").APIResponse>} */
  const known = new Map();
  await page.context().route("**/chat/completions", async (route) => {
    const request = route.request().postData();
    const response = known.get(request) ?? (await route.fetch({ timeout: 0 }));
    if (response.ok()) known.set(request, response);
    await route.fulfill({ response });
  });
}

/**
 * @param {{ roles: Record<string, object>, cases: object[] }} recipe
 * @param {Layout} layout
 * @returns {Promise<Second | undefined>} nothing if no lesson was called for
 */
async function run(recipe, { show_last_attempt, actor, reflector }) {
  const roles = {
    actor: { ...recipe.roles.actor, prompt: actor },
    reflector: { ...recipe.roles.reflector, prompt: reflector },
  };
  const result = await page.evaluate(
    ([given, to]) => Reflect.get(window, "reflexion").run(given, to),
    [{ ...recipe, show_last_attempt, roles, stop: { max_trials: 2 } }, connection],
  );
  /** @type {{ type: string, role?: string, lesson?: string, attempt?: { answer: string } }[]} */
  const events = result.record.events;
  const reflects = events.some((event) => event.role === "reflector");
  // A lesson that never ends is the layout's failure, and stays empty here.
  const lesson = events.find((event) => event.type === "reflected")?.lesson ?? "";
  if (result.error && !/cut off/.test(result.error)) fail(result.error);
  if (!reflects) return undefined;
  const answer = events.findLast((event) => event.type === "attempted")?.attempt?.answer ?? "";
  const solved = result.outcome === "passed" && result.hiddenPassed !== false;
  return { solved, tokens: result.tokens, lesson, answer };
}

/** @type {(layout: string, seconds: Second[]) => object} */
function totals(layout, seconds) {
  const sum = (/** @type {(second: Second) => number} */ of) =>
    seconds.reduce((total, second) => total + of(second), 0);
  const lessons = seconds.map(({ lesson }) => lesson).filter(Boolean);
  return {
    layout,
    solved: sum(({ solved }) => Number(solved)),
    "cut off": seconds.length - lessons.length,
    "words a lesson": Math.round(lessons.join(" ").split(/\s+/).length / lessons.length),
    "tokens a run": Math.round(sum(({ tokens }) => tokens) / seconds.length),
  };
}
