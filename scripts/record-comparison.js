// npm run record-comparison -- [--url URL] [--model NAME]
//
// Makes the bundled comparison as a person would: it opens the task set in Compare, presses Run and
// saves the page's own export, byte for byte. It runs once, on all cases, and keeps whatever comes.

import { join } from "node:path";
import { parseArgs } from "node:util";

import { chromium } from "@playwright/test";

import { download, launchOptions } from "./lib/browser.js";
import { MODEL_OPTIONS, openConnected, store } from "./lib/recording.js";
import { serve } from "./lib/serve.js";
import { fail, root } from "./lib/shell.js";

const SET = "Writing to rules";
const RULE = "One experiment on every case of the set, kept whatever it showed.";

const { values } = parseArgs({ options: MODEL_OPTIONS });
const site = await serve();
const browser = await chromium.launch(launchOptions);
const page = await openConnected(browser, `${site.url}#/compare`, values);
/** @param {string} name */
const button = (name) => page.getByRole("button", { name, exact: true }).first();

await button("Tasks").click();
await page.locator(".menu").getByRole("button", { name: SET }).click();
await page.locator(".field.title").getByText(SET).waitFor();
// A local server answers one at a time, and waiting for it would count in the recorded timings.
await page.getByText("Pace", { exact: true }).click();
await page.getByLabel("Requests at once").fill("1");
await button("Run").click();
await button("Stop").waitFor();
await button("Stop").waitFor({ state: "detached", timeout: 0 });
if (await button("Resume").count()) fail(await page.locator(".remarks").innerText());
console.log(await page.locator(".progress").innerText());
console.log(await page.locator(".sentence").innerText());

const { text } = await download(page, button("Everything (JSON)"));
await store(join(root, "public", "sets"), text, { rule: RULE });
await browser.close();
site.close();
