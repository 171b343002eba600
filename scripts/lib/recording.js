// What the two recorders share: the model's options, the page, and how a recording is stored.

import { createHash } from "node:crypto";
import { appendFile, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";

import { connect, ready, uncached } from "./browser.js";

export const MODEL_OPTIONS = /** @type {const} */ ({
  url: { type: "string", default: "http://127.0.0.1:8081/v1" },
  model: { type: "string", default: "smollm3:3b" },
});

/**
 * @param {import("@playwright/test").Browser} browser
 * @param {string} address of a view
 * @param {{ url: string, model: string }} options
 */
export async function openConnected(browser, address, { url, model }) {
  // Reduced motion leaves the processor to the model.
  const page = await browser.newPage({ ...uncached, reducedMotion: "reduce" });
  await page.goto(address);
  await ready(page);
  await page.locator("main:not([aria-busy])").waitFor();
  await connect(page, { baseUrl: url, model, apiKey: process.env.API_KEY });
  return page;
}

/** @param {string} text */
const sha256 = (text) => createHash("sha256").update(text).digest("hex");

/**
 * @param {string} folder
 * @param {string} text the page's own export
 * @param {object} facts how it was chosen
 * @param {string} [retry] the export of plain retry beside it. That of an earlier recording goes.
 */
export async function store(folder, text, facts, retry) {
  const provenance = { ...facts, sha256: sha256(text), retry: retry && { sha256: sha256(retry) } };
  await writeFile(join(folder, "recording.json"), text);
  if (retry) await writeFile(join(folder, "retry.json"), retry);
  else await rm(join(folder, "retry.json"), { force: true });
  await writeFile(join(folder, "provenance.json"), JSON.stringify(provenance, null, 2) + "\n");
}

/** @typedef {{ case: number, outcome: string, trials: number }} Facts */

/**
 * The runs of one example on one model, in a file with a line for every run that the recorder has
 * made. Each is written at once, so that a recorder that is broken off forgets none.
 * @param {string} file
 * @param {string} example its id
 * @param {object} recipe is noted by its hash, without its labels
 * @param {string} model
 * @param {{ exact?: boolean }} [options] unless `exact`, runs of the example's other wordings count too
 */
export async function openLog(file, example, recipe, model, { exact = false } = {}) {
  const content = sha256(JSON.stringify({ ...recipe, title: undefined, description: undefined }));
  const key = { example, recipe: content.slice(0, 16), model };
  const lines = (await readFile(file, "utf8")).split("\n").filter(Boolean);
  /** @type {Facts[]} */
  const runs = lines
    .map((line) => JSON.parse(line))
    .filter((line) => line.example === example && line.model === model)
    .filter((line) => !exact || line.recipe === key.recipe)
    .map((line) => line.run);
  /**
   * @param {Facts} run
   * @returns {Promise<number>} its place among `runs`, from 1
   */
  async function add(run) {
    await appendFile(file, JSON.stringify({ ...key, run }) + "\n");
    return runs.push(run);
  }
  return { runs, add };
}
