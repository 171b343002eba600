// An Improve made through the page, and its place among the bundled recordings. The recorder, the
// benchmark and the tests share this.

import { existsSync } from "node:fs";
import { appendFile, mkdir, mkdtemp, readFile, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { download, upload } from "./browser.js";
import { store } from "./recording.js";
import { root } from "./shell.js";

export const RECORDING = join(root, "public", "learn", "improve");
const LOG = join(root, "scripts", "recorded-improves.jsonl");
/** A busy local server may time out now and then. */
const RESUMES = 5;
const RULE =
  "Picked from these runs, which are all that had been made with this model, on any task.";

/**
 * Runs Improve as a person would, with no comparison before it, so that it pays for every reply.
 * @param {import("@playwright/test").Page} page connected, and in any view
 * @param {{ title: string }} recipe with its cases
 * @param {{ maxCalls?: number }} [options]
 * @returns {Promise<string>} the page's own export
 */
export async function runImprove(page, recipe, { maxCalls } = {}) {
  const button = (/** @type {string} */ name) => page.getByRole("button", { name, exact: true });
  await page.getByRole("link", { name: "Compare" }).first().click();
  await page.locator("main.compare:not([aria-busy])").waitFor();
  await upload(page, "recipe.json", { ...recipe, compare: { strategies: ["single"] } });
  await page.locator(".field.title").getByText(recipe.title).waitFor({ state: "attached" });
  await page.goto(page.url().replace(/#.*/, "#/improve/new"));

  const refusal = page.locator("main [role=alert] .note");
  const refuseUnless = async (/** @type {import("@playwright/test").Locator} */ wanted) => {
    await wanted.or(refusal).first().waitFor();
    if (await refusal.count()) throw new Error(await refusal.innerText());
  };
  await refuseUnless(button("Start"));
  if (maxCalls) {
    await page.getByLabel("Cap on calls").fill(String(maxCalls));
    await refuseUnless(page.getByText(`At most ${maxCalls} calls`));
  }
  await button("Start").click();
  await page.locator(".transport").waitFor();
  for (let resumed = 0; ; resumed++) {
    await button("Stop").waitFor({ state: "detached", timeout: 0 });
    const { name, text } = await download(page, button("Export"));
    if (JSON.parse(text).events.at(-1)?.type === "ended") return text;
    if (resumed === RESUMES) {
      // The browser's storage goes with it, and these calls have been paid for.
      const file = join(await mkdtemp(join(tmpdir(), "improve-")), name);
      await writeFile(file, text);
      throw new Error(
        `${await page.locator(".remarks").innerText()}\nThe run so far is in ${file}.`,
      );
    }
    await button("Resume").click();
  }
}

/**
 * Notes a run in the log of all that were made, once. Call it for a run that is not stored too.
 * @param {string} text what `runImprove` gave
 * @param {string} [log]
 * @returns {Promise<object[]>} every run on that model, whatever its task
 */
export async function logImprove(text, log = LOG) {
  const { id, model, recipe, outlook, events } = JSON.parse(text);
  /** @type {(type: string) => { ending: { tally: Record<string, number> } }[]} */
  const all = (type) => events.filter((/** @type {{ type: string }} */ it) => it.type === type);
  const { cases, before, after } = all("ended")[0].ending.tally;
  const run = { id, cap: outlook.max_calls, calls: all("sent").length, cases, before, after };

  const lines = existsSync(log) ? (await readFile(log, "utf8")).split("\n").filter(Boolean) : [];
  const runs = lines
    .map((line) => JSON.parse(line))
    .filter((line) => line.model === model)
    .map((line) => ({ task: line.task, ...line.run }));
  if (runs.some((earlier) => earlier.id === id)) return runs;
  await appendFile(log, JSON.stringify({ task: recipe.title, model, run }) + "\n");
  return [...runs, { task: recipe.title, ...run }];
}

/**
 * Makes it the bundled recording, byte for byte, beside its hash and the runs that were tried.
 * @param {string} text what `runImprove` gave
 * @param {{ folder?: string, log?: string }} [places]
 */
export async function storeImprove(text, { folder = RECORDING, log = LOG } = {}) {
  const runs = await logImprove(text, log);
  await mkdir(folder, { recursive: true });
  await store(folder, text, { rule: RULE, runs });
}
