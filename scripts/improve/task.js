// A task of the benchmark. Every method's answers are asked for and checked by the page.

import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { basename } from "node:path";

/** @typedef {{ vars: { text: string }, checks: [{ type: string, value: string | object }] }} Case */
/** @typedef {{ system: string, messages?: { role: string, content: string }[] }} Wording */
/** @typedef {Awaited<ReturnType<typeof openTask>>} Task */

/** @param {Case} each */
export function rightAnswer({ checks: [{ value }] }) {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/**
 * The split of docs/improve.md. gepa needs it first, because Improve gets the calls that gepa took.
 * @param {Case[]} cases with distinct inputs
 */
function splitOf(cases) {
  const hash = (/** @type {number} */ at) =>
    createHash("sha256").update(`0\n${cases[at].vars.text.toLowerCase()}`).digest("hex");
  const order = [...cases.keys()].sort((a, b) => (hash(a) < hash(b) ? -1 : 1));
  const take = (/** @type {number} */ share) => order.splice(0, Math.round(share * cases.length));
  return { sealed: take(0.4), choose: take(0.25), learn: order };
}

/**
 * @param {import("@playwright/test").Page} page
 * @param {string} file a recipe whose prompt is `{{text}}`, with one check for each case
 * @param {{ baseUrl: string, model: string, apiKey?: string }} connection
 */
export async function openTask(page, file, connection) {
  /** @type {{ title: string, system: string, cases: Case[] }} */
  const recipe = JSON.parse(await readFile(file, "utf8"));
  const { system, cases } = recipe;
  const split = splitOf(cases);

  /** @type {(wording: Wording, at: number) => Promise<string>} */
  async function answer({ system: wording, messages }, at) {
    // As a variable's value, a model's text is never read as a template.
    const only = { ...cases[at], vars: { ...cases[at].vars, wording } };
    const result = await page.evaluate(
      ([given, to]) => Reflect.get(window, "reflexion").run(given, to),
      [{ ...recipe, system: "{{wording}}", messages, cases: [only] }, connection],
    );
    if (result.outcome === "error") throw new Error(result.error);
    return result.answer ?? "";
  }

  /** @type {(content: string, tokens: number) => Promise<string>} */
  async function ask(content, tokens) {
    const { baseUrl, model, apiKey } = connection;
    const response = await page.request.post(`${baseUrl}/chat/completions`, {
      headers: apiKey ? { Authorization: `Bearer ${apiKey}` } : {},
      data: { model, messages: [{ role: "user", content }], max_tokens: tokens },
      failOnStatusCode: true,
      timeout: 0,
    });
    return (await response.json()).choices[0].message.content;
  }

  /** @type {(answer: string, at: number) => Promise<{ outcome: string, score: number, reason: string }>} */
  async function check(given, at) {
    const [verdict] = await page.evaluate(
      ([text, checks]) => Reflect.get(window, "reflexion").check(text, checks),
      [given, cases[at].checks],
    );
    return verdict;
  }

  /** @type {(wording: Wording) => Promise<number>} */
  async function solvedSealed(wording) {
    let solved = 0;
    for (const at of split.sealed) {
      solved += Number((await check(await answer(wording, at), at)).outcome === "passed");
    }
    return solved;
  }

  const name = basename(file, ".json");
  return { name, page, recipe, system, cases, split, answer, ask, check, solvedSealed };
}
