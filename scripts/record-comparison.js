// npm run record-comparison -- [--url URL] [--model NAME]
//
// Makes the bundled comparison as a person would: it opens the task set in Compare, presses Run and
// saves the page's own export, byte for byte. It runs once, on all cases, and keeps whatever comes.

import { createHash } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { parseArgs } from "node:util";

import { chromium } from "@playwright/test";

import { connect, download, launchOptions, ready } from "./lib/browser.js";
import { serve } from "./lib/serve.js";
import { root } from "./lib/shell.js";

const SET = "Room bookings to JSON";
const RULE = "One experiment on every case of the set, kept whatever it showed.";

const { values } = parseArgs({
  options: {
    url: { type: "string", default: "http://127.0.0.1:11434/v1" },
    model: { type: "string", default: "smollm2:1.7b" },
  },
});
const site = await serve();
const browser = await chromium.launch(launchOptions);
const page = await browser.newPage({ reducedMotion: "reduce" });
/** @param {string} name */
const button = (name) => page.getByRole("button", { name, exact: true }).first();

await page.goto(`${site.url}#/compare`);
await ready(page);
await page.locator("main:not([aria-busy])").waitFor();
await connect(page, { baseUrl: values.url, model: values.model, apiKey: process.env.API_KEY });
await button("Tasks").click();
await page.locator(".menu").getByRole("button", { name: SET }).click();
await page.locator(".field.title").getByText(SET).waitFor();
// A local server answers one at a time, and a request that waits its turn would time out.
await page.getByText("Pace", { exact: true }).click();
await page.getByLabel("Requests at once").fill("1");
await button("Run").click();
await button("Stop").waitFor();
await button("Run").waitFor({ timeout: 0 });
console.log(await page.locator(".progress").innerText());
console.log(await page.locator(".sentence").innerText());

const { text } = await download(page, button("Everything (JSON)"));
const provenance = { rule: RULE, sha256: createHash("sha256").update(text).digest("hex") };
const folder = join(root, "public", "sets");
await writeFile(join(folder, "recording.json"), text);
await writeFile(join(folder, "provenance.json"), JSON.stringify(provenance, null, 2) + "\n");
await browser.close();
site.close();
