// Chromium, and the page as a person uses it. Tests, the benchmark and the recorder share this.

import { readFile } from "node:fs/promises";

import { systemChromium } from "./tools.js";

/** @typedef {import("@playwright/test").Page} Page */

export const launchOptions = {
  executablePath: systemChromium(),
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
};

/** A service worker hides requests from routing, and its caching would be counted in a measurement. */
export const uncached = /** @type {const} */ ({ serviceWorkers: "block" });

/** @param {Page} page */
export async function ready(page) {
  await page.waitForFunction(() => performance.getEntriesByName("ready").length > 0);
}

/**
 * @param {Page} page
 * @param {{ baseUrl: string, model: string, apiKey?: string }} connection
 */
export async function fillConnection(page, { baseUrl, model, apiKey = "" }) {
  await page.locator("button.connection").click();
  await page.getByLabel("Base URL").fill(baseUrl);
  await page.getByLabel("API key").fill(apiKey);
  await page.getByRole("dialog").getByLabel("Model", { exact: true }).fill(model);
}

/**
 * @param {Page} page
 * @param {{ baseUrl: string, model: string, apiKey?: string }} connection
 */
export async function connect(page, connection) {
  await fillConnection(page, connection);
  await page.getByRole("button", { name: "Save", exact: true }).click();
}

/**
 * Opens the recipe's forms, unless they are on screen.
 * @param {Page} page
 */
export async function openRecipe(page) {
  const button = page.locator(".toolbar .unfolds");
  if ((await button.getAttribute("aria-expanded")) === "false") await button.click();
  await page.locator(".recipe-forms").waitFor();
}

/**
 * Presses an example's card in the gallery, which plays its run.
 * @param {Page} page
 * @param {string} title or a part of it
 */
export async function chooseExample(page, title) {
  await page.getByRole("button", { name: "Examples" }).click();
  await page.locator(".gallery strong").getByText(title).click();
  await page.locator(".gallery").waitFor({ state: "detached" });
  await page.locator("main:not([aria-busy])").waitFor();
}

/**
 * Opens an example with its forms on screen, and its run paused at the start.
 * @param {Page} page
 * @param {string} title or a part of it
 */
export async function openExample(page, title) {
  await chooseExample(page, title);
  await page.getByLabel("Position in the run").press("Home");
  await openRecipe(page);
  await page.locator(".field.title").getByText(title).waitFor({ state: "attached" });
}

/**
 * Presses Run and waits for the engine, skipping the playback that is left.
 * @param {Page} page
 * @param {number} [timeout] in milliseconds
 */
export async function runToEnd(page, timeout = 20_000) {
  const before = await page.evaluate(() => sessionStorage.getItem("reflexion.open.run"));
  await page.getByRole("button", { name: /^Run( it yourself)?$/ }).click();
  await page.waitForFunction((old) => sessionStorage.getItem("reflexion.open.run") !== old, before);
  await skipToEnd(page, timeout);
}

/**
 * @param {Page} page
 * @param {number} [timeout] in milliseconds
 */
export async function skipToEnd(page, timeout = 20_000) {
  await page.locator(".transport .stop").waitFor({ state: "detached", timeout });
  await page.getByLabel("Position in the run").press("End");
  await page.locator(".result").waitFor();
}

/**
 * @param {Page} page
 * @param {import("@playwright/test").Locator} button one that starts a download
 * @returns {Promise<{ name: string, text: string }>}
 */
export async function download(page, button) {
  const [file] = await Promise.all([page.waitForEvent("download"), button.click()]);
  return { name: file.suggestedFilename(), text: await readFile(await file.path(), "utf8") };
}

/**
 * Presses for plain retry beside the run on the stage, waits for it, and exports it from the Library.
 * @param {Page} page
 * @param {number} [timeout] in milliseconds
 * @returns {Promise<string | undefined>} nothing if the page offers none for this run
 */
export async function exportRetry(page, timeout = 20_000) {
  await page.locator(".on-its-way").first().waitFor({ state: "detached" });
  const offer = page.locator(".retry-offer button");
  if ((await offer.count()) === 0) return undefined;
  await offer.click();
  await page.locator(".versus.ended").waitFor({ timeout });
  await page.getByRole("link", { name: "Library" }).click();
  const row = page.getByRole("listitem").filter({ hasText: "From another run's first attempt" });
  return (await download(page, row.first().getByRole("button", { name: "Export" }))).text;
}

/**
 * Imports a file.
 * @param {Page} page
 * @param {string} name
 * @param {string | Buffer | object} content an object is written as JSON
 */
export function upload(page, name, content) {
  const buffer = Buffer.from(
    typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content),
  );
  return page
    .locator("input[type=file]")
    .first()
    .setInputFiles({ name, mimeType: "text/plain", buffer });
}
