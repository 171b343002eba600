// node scripts/improve/measure.js [--url URL] [--model NAME] [--python PATH] [--budget N]
//   [--methods examples,gepa,improve] [--out FOLDER] recipe.json ...
//
// Sets Improve beside gepa and beside three pasted examples; docs/improve.md has the method. Each
// result is kept in FOLDER, and is not measured again while it is there.

import { deepEqual } from "node:assert/strict";
import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { parseArgs } from "node:util";

import { chromium } from "@playwright/test";

import { launchOptions } from "../lib/browser.js";
import { logImprove, runImprove } from "../lib/improve.js";
import { MODEL_OPTIONS, openConnected } from "../lib/recording.js";
import { serve } from "../lib/serve.js";
import { root } from "../lib/shell.js";
import { runGepa } from "./peer.js";
import { openTask, rightAnswer } from "./task.js";

/** @typedef {import("./task.js").Wording & { calls: number, solved: number, before?: number }} Result */
/** @typedef {{ type: string, request?: { messages: { role: string, content: string }[] } }} Event */

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    ...MODEL_OPTIONS,
    python: { type: "string", default: "python3" },
    budget: { type: "string", default: "40" },
    methods: { type: "string", default: "examples,gepa,improve" },
    out: { type: "string", default: join(root, "target/improve") },
  },
});
const connection = { baseUrl: values.url, model: values.model, apiKey: process.env.API_KEY };

/** @type {Record<string, (task: import("./task.js").Task) => Promise<Result>>} */
const methods = {
  async examples(task) {
    const messages = task.split.learn.slice(0, 3).flatMap((at) => [
      { role: "user", content: task.cases[at].vars.text },
      { role: "assistant", content: rightAnswer(task.cases[at]) },
    ]);
    const wording = { system: task.system, messages };
    return { ...wording, calls: 0, solved: await task.solvedSealed(wording) };
  },
  async gepa(task) {
    const found = await runGepa(task, { python: values.python, budget: Number(values.budget) });
    return { ...found, solved: await task.solvedSealed(found) };
  },
  async improve(task) {
    const sealed = 2 * task.split.sealed.length;
    const maxCalls = (await resultOf("gepa", task)).calls + sealed;
    const text = await runImprove(task.page, task.recipe, { maxCalls });
    await logImprove(text);
    await writeFile(join(values.out, `${task.name}.export.json`), text);
    const { outlook, events } = JSON.parse(text);
    const { learn, choose } = outlook.split;
    deepEqual({ learn, choose, sealed: outlook.split.sealed }, task.split);
    const search = events.slice(0, events.findIndex(is("concluded")));
    const { before, after } = events.findLast(is("ended")).ending.tally;
    const calls = search.filter(is("sent")).length;
    return { ...newWording(events.slice(search.length)), calls, solved: after, before };
  },
};

await mkdir(values.out, { recursive: true });
const site = await serve();
const browser = await chromium.launch(launchOptions);
console.table((await Promise.all(positionals.map(measure))).flat());
await browser.close();
site.close();

/** @param {string} file */
async function measure(file) {
  const page = await openConnected(browser, `${site.url}#/library`, values);
  const task = await openTask(page, file, connection);
  const rows = [];
  for (const method of values.methods.split(",")) {
    const { system, messages = [], calls, solved, before } = await resultOf(method, task);
    const characters = [system, ...messages.map((turn) => turn.content)].join("").length;
    rows.push({ task: task.name, method, calls, before, solved, characters });
  }
  return rows;
}

/** @type {(method: string, task: import("./task.js").Task) => Promise<Result>} */
async function resultOf(method, task) {
  const kept = join(values.out, `${task.name}.${method}.json`);
  if (!existsSync(kept)) await writeFile(kept, JSON.stringify(await methods[method](task)));
  return JSON.parse(await readFile(kept, "utf8"));
}

/** @param {string} type */
function is(type) {
  return (/** @type {Event} */ event) => event.type === type;
}

/**
 * Of the two prompts that ran on the sealed part, the new one holds all of the old.
 * @param {Event[]} events
 */
function newWording(events) {
  const turns = events.filter(is("replied")).map((it) => it.request?.messages.slice(0, -1) ?? []);
  const [[system, ...messages]] = turns.sort(
    (a, b) => JSON.stringify(b).length - JSON.stringify(a).length,
  );
  return { system: system.content, messages };
}
