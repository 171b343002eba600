// npm run record-lessons -- [--url URL] [--model NAME] [level | level/lesson ...]
//
// Makes the recordings of Learn's game as a person would, and saves the page's own exports, byte
// for byte. A level's first attempt is one run in the Playground. Each lesson is then typed into
// the game once, and whatever comes of it is kept. provenance.json lists every run that the
// recorder has ever made of that lesson, on that case and that model.

import { mkdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { parseArgs } from "node:util";

import { chromium } from "@playwright/test";

import { download, launchOptions, runToEnd, upload } from "./lib/browser.js";
import { MODEL_OPTIONS, openConnected, openLog, store } from "./lib/recording.js";
import { serve } from "./lib/serve.js";
import { fail, root } from "./lib/shell.js";

/** @typedef {import("@playwright/test").Page} Page */
/** @typedef {{ name: string, text: string }} Lesson */
/** @typedef {{ id: string, lessons: Lesson[] }} Level */
/** @typedef {{ type: string, score?: { passed: boolean }, halt?: { reason: string } }} RunEvent */

const RUN_TIMEOUT_MS = 600_000;
const LOG = join(root, "scripts", "recorded-lessons.jsonl");
const RULE = "The latest run, whatever its outcome.";
/** The endings that say something about a lesson. */
const DECIDED = ["passed", "failed", "narrow"];

const { values, positionals } = parseArgs({ allowPositionals: true, options: MODEL_OPTIONS });
const folder = join(root, "public", "learn", "levels");
const read = async (/** @type {string} */ path) =>
  JSON.parse(await readFile(join(folder, path), "utf8"));
/** @type {Level[]} */
const levels = await read("index.json");
const known = levels.flatMap(({ id, lessons }) => [id, ...lessons.map((it) => `${id}/${it.name}`)]);
const unknown = positionals.find((name) => !known.includes(name));
if (unknown) fail(`There is no "${unknown}" in public/learn/levels/index.json.`);

const site = await serve();
const browser = await chromium.launch(launchOptions);
for (const [at, level] of levels.entries()) await record(level, at + 1);
await browser.close();
site.close();

/**
 * @param {Level} level
 * @param {number} number
 */
async function record({ id, lessons }, number) {
  const isWhole = positionals.length === 0 || positionals.includes(id);
  const wanted = lessons.filter(({ name }) => isWhole || positionals.includes(`${id}/${name}`));
  if (wanted.length === 0) return;
  const recipe = await read(`${id}/recipe.json`);
  const page = await openConnected(browser, site.url, values);
  // The game must find the first attempt that is recorded here, which the built site does not have.
  await page.route("**/learn/levels/**", (route) =>
    route.fulfill({ path: join(folder, route.request().url().split("/learn/levels/")[1]) }),
  );

  if (isWhole) {
    const first = await log(id, recipe, "", await firstAttempt(page, recipe));
    if (first.outcome !== "Failed") fail(`${id}: the first attempt must fail: ${first.outcome}.`);
    await rm(join(folder, id, "runs"), { recursive: true, force: true });
    await keep(join(folder, id, "runs", "first"), first);
  }
  for (const lesson of wanted) {
    const { ending, exports } = await tryLesson(page, number, lesson.text);
    const runs = [];
    for (const text of exports) runs.push(await log(id, recipe, lesson.text, text));
    if (!DECIDED.includes(ending)) fail(`${id}/${lesson.name} came to no verdict: ${ending}.`);
    for (let at = 0; at < (recipe.cases?.length ?? 1); at++) {
      const place = join(folder, id, "runs", `${lesson.name}-${at + 1}`);
      await (runs[at] ? keep(place, runs[at]) : rm(place, { recursive: true, force: true }));
    }
  }
  await page.close();
}

/**
 * @param {Page} page
 * @param {object} recipe
 */
async function firstAttempt(page, recipe) {
  await upload(page, "level.json", { ...recipe, stop: { max_trials: 1 } });
  await page.locator(".toast").getByText("level.json").waitFor();
  await page.getByRole("button", { name: "Dismiss" }).click();
  await runToEnd(page, RUN_TIMEOUT_MS);
  return (await download(page, page.getByRole("button", { name: "Export run" }))).text;
}

/**
 * @param {Page} page
 * @param {number} number the level's
 * @param {string} lesson
 * @returns {Promise<{ ending: string, exports: string[] }>} with an export for each case that ran
 */
async function tryLesson(page, number, lesson) {
  await page.evaluate(() => (location.hash = "#/learn/reflector"));
  await page.getByRole("button", { name: `Level ${number}` }).click();
  await page.getByRole("textbox", { name: "Your lesson" }).fill(lesson);
  await page.getByRole("button", { name: "Try this lesson" }).click();
  const verdict = page.locator(".game-verdict[data-ending]");
  const ending = (await verdict.getAttribute("data-ending", { timeout: RUN_TIMEOUT_MS })) ?? "";
  // One card is the first attempt's.
  const count = (await page.locator(".game-card").count()) - 1;

  await page.getByRole("link", { name: "Library" }).click();
  const buttons = page.locator(".library section").first().getByRole("button", { name: "Export" });
  const exports = [];
  // The newest run is at the top.
  for (let at = count - 1; at >= 0; at--) {
    exports.push((await download(page, buttons.nth(at))).text);
  }
  return { ending, exports };
}

/**
 * Notes a run in the log, whether or not it is kept.
 * @param {string} id its level's
 * @param {object} recipe
 * @param {string} lesson
 * @param {string} text its export
 */
async function log(id, recipe, lesson, text) {
  /** @type {{ case: number, events: RunEvent[] }} */
  const { case: at, events } = JSON.parse(text);
  const started = events.filter((event) => event.type === "trial-started").length;
  const score = events.filter((event) => event.type === "scored")[started - 1]?.score;
  const broke = events.some((event) => event.halt?.reason === "error");
  const outcome = broke ? "Error" : !score ? "Incomplete" : score.passed ? "Passed" : "Failed";
  const tried = { ...recipe, lesson, at };
  const { runs, add } = await openLog(LOG, id, tried, values.model, { exact: true });
  const chosen = await add({ case: at + 1, outcome, trials: started });
  console.log(`${id}, case ${at + 1}: ${outcome}. ${lesson}`);
  return { text, outcome, facts: { rule: RULE, chosen, runs } };
}

/**
 * @param {string} place
 * @param {{ text: string, facts: object }} run
 */
async function keep(place, { text, facts }) {
  await mkdir(place, { recursive: true });
  await store(place, text, facts);
}
