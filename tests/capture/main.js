// node tests/capture/main.js FOLDER [SITE]
// Works in a built site as a person would, with a scripted model, and writes all that the site
// saves and exports into FOLDER. docs/formats.md says when.

import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { chromium } from "@playwright/test";

import { serve } from "../../scripts/lib/serve.js";
import { fail } from "../../scripts/lib/shell.js";
import {
  fillConnection,
  launchOptions,
  press,
  ready,
  uncached,
} from "../browser/support/fixtures.js";
import { startModel } from "../browser/support/model.js";
import { dumpStorage } from "../browser/support/storage.js";
import { work } from "./work.js";
import { rescued, workshop } from "./workshop.js";

const [folder, built] = process.argv.slice(2);
if (!folder) fail("Usage: node tests/capture/main.js FOLDER [SITE]");
if (existsSync(folder)) fail(`${folder} exists. Fixtures are never replaced: name a new folder.`);

const [site, model] = [await serve({ folder: built }), await startModel()];
const browser = await chromium.launch(launchOptions);
const page = await browser.newPage({ ...uncached, viewport: { width: 1440, height: 900 } });
await page.goto(site.url);
await ready(page);

await fillConnection(page, { ...model.connection, apiKey: "not-a-real-key" });
await page
  .getByRole("dialog")
  .getByLabel(/Remember/)
  .check();
await press(page, "Save");

const files = {};
// The first release had none of it.
const hasWorkshop = await page.getByRole("link", { name: "Learn" }).isVisible();
if (hasWorkshop) await workshop(page, model, files);
await work(page, model, files);
files["storage.json"] = JSON.stringify(await dumpStorage(page), null, 1);
if (hasWorkshop) files["rescued.library.jsonl"] = await rescued(page);

mkdirSync(folder, { recursive: true });
for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
await browser.close();
site.close();
model.close();
