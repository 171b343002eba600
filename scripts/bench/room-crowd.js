// A room of 200 simulated attendees: how soon they hear from the host, and how the host's page
// answers its keys meanwhile. The baselines are the broker alone, and the page at rest.

import { once } from "node:events";
import { text as readAll } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

import { ready, uncached } from "../lib/browser.js";
import { connectTo, simulate } from "../lib/guest.js";
import { openRoom, serveWithRelay } from "../lib/room.js";
import { filesOf } from "../lib/serve.js";
import { percentile } from "./figures.js";
import { chunk, serveModel } from "./model.js";

/** @typedef {import("@playwright/test").Page} Page */
/** @typedef {Awaited<ReturnType<typeof simulate>>} Guest */
/** @typedef {{ at: number, to: number, size: number }} Sent */

const ATTENDEES = 200;
const TURNS = 2;
const [TOKENS, TOKEN_MS] = [20, 10];
const PAUSES = 10;
const [APART_MS, AT_REST_MS] = [200, 6000];
const TAG = /entry \d+-\d+\./;

/** The page and this process read the same clock. */
const now = () => performance.timeOrigin + performance.now();
const p95 = (/** @type {number[]} */ list) => `${percentile(list, 95).toFixed(0)} ms`;

/**
 * @param {import("@playwright/test").Browser} browser
 * @returns {Promise<string>} the rows to print
 */
export async function crowdedRoom(browser) {
  /** @type {Map<string, number>} when the reply to each entry ended */
  const ended = new Map();
  const model = await serveModel(async (request, response) => {
    const [tag = ""] = TAG.exec(await readAll(request)) ?? [];
    for (let sent = 1; sent < TOKENS; sent++, await sleep(TOKEN_MS)) response.write(chunk("word "));
    ended.set(tag, now());
    response.end(chunk(tag, TOKENS));
  });
  const site = await serveWithRelay(filesOf());
  const page = await browser.newPage({ ...uncached, viewport: { width: 1280, height: 720 } });
  await page.goto(site.url);
  await ready(page);
  const link = await openRoom(page, { baseUrl: model.url, model: "bench" });
  const names = Array.from({ length: ATTENDEES }, (_, at) => `Guest ${at + 1}`);
  const guests = await Promise.all(names.map((name) => simulate(link, name)));
  await page.locator(".head-count").getByText(String(ATTENDEES)).waitFor();
  const atRest = await keysDuring(page, () => sleep(AT_REST_MS));

  /** @type {Sent[]} */
  const traffic = [];
  /** @type {number[]} */
  const events = [];
  const start = now();
  guests.forEach((guest, to) =>
    guest.on("tell", (tell, size) => {
      traffic.push({ at: now() - start, to, size });
      for (const { reply } of tell.Log?.events ?? []) {
        const at = ended.get(TAG.exec(reply?.text ?? "")?.[0] ?? "");
        if (at) events.push(now() - at);
      }
    }),
  );
  const play = async (/** @type {Guest} */ guest, /** @type {number} */ number) => {
    for (let turn = 0; turn < TURNS; turn++)
      await guest.run({ prompt: `entry ${number}-${turn}.` });
  };
  const busy = await keysDuring(page, () => Promise.all(guests.map(play)));
  const seconds = (now() - start) / 1000;
  if (events.length !== ATTENDEES * TURNS) throw new Error(`${events.length} replies arrived.`);
  const during = traffic.splice(0);
  const toAll = await pauses(page, guests);
  const oneEach = traffic.slice(0, ATTENDEES).map((sent) => ({ ...sent, at: 0 }));
  await page.close();
  for (const guest of guests) guest.close();

  const bare = await replay(site.address, during);
  const bursts = Array.from({ length: PAUSES }, (_, n) =>
    oneEach.map((sent) => ({ ...sent, at: n * APART_MS })),
  );
  const bareToAll = await replay(site.address, bursts.flat());
  site.close();
  model.close();
  return [
    `A room of ${ATTENDEES}: ${events.length} turns and ${during.length} messages in ${seconds.toFixed(0)} s`,
    `  From a reply's end to its event on the phone, p95: ${p95(events)} (target 250); the broker alone ${p95(bare)}`,
    `  From the teacher's Pause to every phone, p95: ${p95(toAll)} (target 250); the broker alone ${p95(bareToAll)}`,
    `  From the teacher's key to the next frame, p95: ${p95(busy.painted)}; at rest ${p95(atRest.painted)}`,
    `  The host's longest task: ${busy.longest}; at rest ${atRest.longest}`,
  ].join("\n");
}

/**
 * Keeps pressing Hide names, which changes every row on the projector.
 * @param {Page} page
 * @param {() => Promise<unknown>} work
 */
async function keysDuring(page, work) {
  await page.getByRole("button", { name: "Hide names" }).focus();
  const watch = await page.evaluateHandle(() => {
    const seen = { painted: /** @type {number[]} */ ([]), longest: 0 };
    addEventListener("keydown", ({ timeStamp }) => {
      const drawn = () => seen.painted.push(performance.now() - timeStamp);
      requestAnimationFrame(() => setTimeout(drawn));
    });
    new PerformanceObserver((list) => {
      seen.longest = Math.max(seen.longest, ...list.getEntries().map((it) => it.duration));
    }).observe({ type: "longtask" });
    return seen;
  });
  let isDone = false;
  const working = work().finally(() => (isDone = true));
  for (; !isDone; await sleep(APART_MS)) await page.keyboard.press("Enter");
  await working;
  const { painted, longest } = await watch.jsonValue();
  return { painted, longest: longest ? `${longest.toFixed(0)} ms` : "under 50 ms" };
}

/**
 * @param {Page} page
 * @param {Guest[]} guests
 * @returns {Promise<number[]>} for each press and guest, the milliseconds until they knew
 */
async function pauses(page, guests) {
  const pressed = await page.evaluateHandle(() => {
    const last = { at: 0 };
    addEventListener(
      "click",
      (event) => (last.at = performance.timeOrigin + event.timeStamp),
      true,
    );
    return last;
  });
  const times = [];
  for (let press = 0; press < PAUSES; press++, await sleep(APART_MS)) {
    const heard = guests.map((it) => it.until(({ paused }) => paused === !(press % 2)).then(now));
    await page.locator(".desk-bar").getByRole("button", { name: "Pause" }).click();
    const arrivals = await Promise.all(heard);
    const { at } = await pressed.jsonValue();
    times.push(...arrivals.map((arrival) => arrival - at));
  }
  return times;
}

/**
 * Sends messages of the same sizes at the same times, with no host and nothing to seal.
 * @param {string} address
 * @param {Sent[]} traffic
 * @returns {Promise<number[]>} the milliseconds that each took
 */
async function replay(address, traffic) {
  const clients = await Promise.all(Array.from({ length: ATTENDEES }, () => connectTo(address)));
  const [sender, arrivals] = [await connectTo(address), new EventTarget()];
  /** @type {number[]} */
  const times = [];
  for (const [number, client] of clients.entries()) {
    await client.subscribeAsync(`bare/${number}`);
    client.on("message", (_, payload) => {
      times.push(now() - payload.readDoubleBE());
      if (times.length === traffic.length) arrivals.dispatchEvent(new Event("all"));
    });
  }
  const [start, arrived] = [now(), once(arrivals, "all")];
  for (const { at, to, size } of traffic) {
    if (start + at > now()) await sleep(start + at - now());
    const payload = Buffer.alloc(size);
    payload.writeDoubleBE(now());
    sender.publish(`bare/${to}`, payload);
  }
  await arrived;
  for (const client of [sender, ...clients]) client.end(true);
  return times;
}
