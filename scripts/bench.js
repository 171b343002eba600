// npm run bench [-- first-load python …]: the speed table, each row beside a baseline from the same run.

import { cpus } from "node:os";

import { chromium } from "@playwright/test";

import { experiments } from "./bench/compare.js";
import { firstLoad } from "./bench/first-load.js";
import { flatCosts } from "./bench/flat.js";
import { pythonCheck } from "./bench/python.js";
import { crowdedRoom } from "./bench/room-crowd.js";
import { firstResult } from "./bench/room-load.js";
import { longReply } from "./bench/stream.js";
import { launchOptions } from "./lib/browser.js";
import { fail } from "./lib/shell.js";

const ROWS = {
  "first-load": firstLoad,
  stream: longReply,
  python: pythonCheck,
  experiments,
  flat: flatCosts,
  "room-load": firstResult,
  "room-crowd": crowdedRoom,
};

const wanted = process.argv.slice(2);
const unknown = wanted.find((name) => !Object.hasOwn(ROWS, name));
if (unknown) fail(`There is no row "${unknown}". There are: ${Object.keys(ROWS).join(", ")}.`);

const browser = await chromium.launch(launchOptions);
console.log(`\n${cpus().length} cores of ${cpus()[0].model}; Chromium ${browser.version()}\n`);
for (const [name, measure] of Object.entries(ROWS)) {
  if (wanted.length === 0 || wanted.includes(name)) console.log(await measure(browser));
}
await browser.close();
