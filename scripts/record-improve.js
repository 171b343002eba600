// npm run record-improve -- [--url URL] [--model NAME] [--max-calls N]
//
// Makes the bundled Improve as a person would: it opens the task in the page, presses Start and saves
// the page's own export, byte for byte. It keeps whatever comes, and its label counts the earlier runs.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { parseArgs } from "node:util";

import { chromium } from "@playwright/test";

import { launchOptions } from "./lib/browser.js";
import { runImprove, storeImprove } from "./lib/improve.js";
import { MODEL_OPTIONS, openConnected } from "./lib/recording.js";
import { serve } from "./lib/serve.js";
import { fail, root } from "./lib/shell.js";

const TASK = join(root, "scripts", "improve", "tasks", "format.json");

const { values } = parseArgs({ options: { ...MODEL_OPTIONS, "max-calls": { type: "string" } } });
const cap = values["max-calls"];
if (cap !== undefined && !/^[1-9]\d*$/.test(cap))
  fail(`--max-calls takes a whole number, not "${cap}".`);

const site = await serve();
const browser = await chromium.launch(launchOptions);
const page = await openConnected(browser, `${site.url}#/library`, values);
const recipe = JSON.parse(await readFile(TASK, "utf8"));
await storeImprove(await runImprove(page, recipe, { maxCalls: cap ? Number(cap) : undefined }));
await page.getByLabel("Position in the run").press("End");
console.log(await page.locator(".improve-ending h3").innerText());
await browser.close();
site.close();
