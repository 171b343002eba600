// What the two recorders share: the model's options, the page, and how a recording is stored.

import { createHash } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";

import { connect, ready, uncached } from "./browser.js";

export const MODEL_OPTIONS = /** @type {const} */ ({
  url: { type: "string", default: "http://127.0.0.1:11434/v1" },
  model: { type: "string", default: "smollm2:1.7b" },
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

/**
 * @param {string} folder
 * @param {string} text the page's own export
 * @param {object} facts how it was chosen
 */
export async function store(folder, text, facts) {
  const provenance = { ...facts, sha256: createHash("sha256").update(text).digest("hex") };
  await writeFile(join(folder, "recording.json"), text);
  await writeFile(join(folder, "provenance.json"), JSON.stringify(provenance, null, 2) + "\n");
}
