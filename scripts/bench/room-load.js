// The bytes until an attendee's first result, against those of someone who runs the loop themselves.

import { setTimeout as sleep } from "node:timers/promises";

import { connect, ready, runToEnd, uncached } from "../lib/browser.js";
import { PHONE, joinRoom, openRoom, sendEntry, serveWithRelay } from "../lib/room.js";
import { size, withBrotli } from "./brotli.js";
import { kilobytes } from "./figures.js";
import { chunk, serveModel } from "./model.js";

/** @import { IncomingMessage } from "node:http" */

const BUDGET_BYTES = 700_000;
/** Long enough to type a name, and for anything that the page fetches ahead to be counted. */
const TYPING_MS = 5000;
/** Each file is compressed when it is first asked for. */
const PATIENCE_MS = 300_000;
const TEACHER = "teacher";

/**
 * @param {import("@playwright/test").Browser} browser
 * @returns {Promise<string>} the rows to print
 */
export async function firstResult(browser) {
  const isCounted = (/** @type {IncomingMessage} */ it) => it.headers["user-agent"] !== TEACHER;
  /** @type {Set<string>} */
  const served = new Set();
  /** @type {import("node:net").Socket[]} */
  const sockets = [];
  const files = withBrotli((path, request) => isCounted(request) && served.add(path));
  const site = await serveWithRelay(files, {}, (relay) =>
    relay.sockets.on("connection", (_, it) => isCounted(it) && sockets.push(it.socket)),
  );
  const model = await serveModel((_, response) => response.end(chunk("Two coffees.", 3)));
  const connection = { baseUrl: model.url, model: "bench" };
  /** @type {(url: string, options: import("@playwright/test").BrowserContextOptions) => Promise<import("@playwright/test").Page>} */
  const open = async (url, options) => {
    const page = await browser.newPage({ ...options, reducedMotion: "reduce" });
    page.setDefaultTimeout(PATIENCE_MS);
    await page.goto(url);
    await ready(page);
    return page;
  };

  const alone = await open(site.url, uncached);
  await connect(alone, connection);
  await runToEnd(alone, PATIENCE_MS);
  const baseline = [...served].reduce((sum, path) => sum + size(path), 0);
  await alone.close();
  served.clear();

  const teacher = await open(site.url, { ...uncached, userAgent: TEACHER });
  const phone = await open(await openRoom(teacher, connection), PHONE);
  await sleep(TYPING_MS);
  await joinRoom(phone, "Bo");
  await sendEntry(phone);
  await phone.locator(".outcome").waitFor();
  const paths = [...served].sort((a, b) => size(b) - size(a));
  const relayed = sockets.reduce((sum, it) => sum + it.bytesRead + it.bytesWritten, 0);
  await Promise.all([phone.close(), teacher.close()]);
  site.close();
  model.close();

  const total = paths.reduce((sum, path) => sum + size(path), relayed);
  return [
    ...paths.map((path) => `${kilobytes(size(path)).padStart(10)}  ${path}`),
    `${kilobytes(relayed).padStart(10)}  to and from the relay`,
    `Until an attendee's first result, brotli: ${kilobytes(total)} (budget ${kilobytes(BUDGET_BYTES)}), ` +
      `${(total / baseline).toFixed(2)}× the ${kilobytes(baseline)} until a first result on one's own key`,
  ].join("\n");
}
