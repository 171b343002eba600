// A live room: the teacher's page, a broker, and phones that each have a context of their own.

import { simulate } from "../../../scripts/lib/guest.js";
import { filesOf } from "../../../scripts/lib/serve.js";
import { PHONE, joinRoom, serveWithRelay } from "../../../scripts/lib/room.js";
import { test as base, expect, launchOptions, ready, uncached, watch } from "./fixtures.js";

export * from "./fixtures.js";
export { joinRoom, openRoom, sendEntry } from "../../../scripts/lib/room.js";

const BASE = "/a/sub/path/";
const CLASSROOM = "classroom.test";

/** For `test.use`, at the top of a file. `onPlainHttp` then gives an address in no secure context. */
export const PLAIN_HTTP = {
  launchOptions: {
    ...launchOptions,
    args: [
      ...launchOptions.args,
      `--host-resolver-rules=MAP ${CLASSROOM} 127.0.0.1`,
      "--no-proxy-server",
    ],
  },
};
export const onPlainHttp = (url) => url.replace("127.0.0.1", CLASSROOM);

/** The site with the package's relay, which here remembers all that passes through it. */
export async function startRelay(options = {}) {
  let running;
  const seen = {
    /** Each message that was passed on: `{ topic, payload }`. */
    messages: [],
    /** For each socket there has been, the frames that came from it. */
    sockets: [],
  };
  const site = await serveWithRelay(filesOf({ base: BASE }), { base: BASE, ...options }, (it) => {
    running = it;
    it.aedes.on("publish", ({ topic, payload }, client) => {
      if (client) seen.messages.push({ topic, payload: Buffer.from(payload) });
    });
    it.sockets.prependListener("connection", (socket) => {
      const frames = [];
      seen.sockets.push(frames);
      socket.on("message", (bytes) => frames.push(Buffer.from(bytes)));
    });
  });
  return {
    ...site,
    ...seen,
    clients: () => running.aedes.connectedClients,
    /** Sends as the broker itself. */
    publish: (topic, payload) =>
      new Promise((done) => running.aedes.publish({ topic, payload }, done)),
    /** From now on, what `isLost({ topic, payload })` picks does not arrive. */
    lose(isLost) {
      running.aedes.authorizeForward = (_, packet) => (isLost(packet) ? null : packet);
    },
  };
}

/* eslint-disable no-empty-pattern -- Playwright reads a fixture's needs from this pattern. */
export const test = base.extend({
  relay: async ({}, use) => {
    const relay = await startRelay();
    await use(relay);
    relay.close();
  },

  /** The teacher's page, from the server with the relay. `site` is a static host. */
  app: async ({ page, relay }, use) => {
    await page.goto(relay.url);
    await ready(page);
    await use(page);
  },

  /** `phone(link, name, options)` opens the link on a new phone, and joins if it is given a name. */
  phone: async ({ browser, contextOptions }, use) => {
    const [contexts, faults] = [[], []];
    await use(async (link, name, options = {}) => {
      const settings = { ...contextOptions, ...uncached, ...PHONE, ...options };
      const context = await browser.newContext(settings);
      contexts.push(context);
      watch(context, faults);
      const page = await context.newPage();
      await page.goto(link);
      if (name) await joinRoom(page, name);
      return page;
    });
    await Promise.all(contexts.map((context) => context.close()));
    expect(faults).toEqual([]);
  },

  /** `guest(link, name)` joins without a browser. */
  guest: async ({}, use) => {
    const guests = [];
    await use(async (link, name) => {
      const guest = await simulate(link, name);
      guests.push(guest);
      return guest;
    });
    for (const guest of guests) guest.close();
  },
});

/** An entry that solves "Write the prompt" on the model `cafe`, in three calls. Any other takes one. */
export const GOOD_PROMPT = "Write the slip as COUNT x ITEM.";
const SLIPS = { coffees: "2 x COFFEE", muffins: "3 x MUFFIN", "a tea": "1 x TEA" };

/** For `model.answer`. */
export function cafe({ text }) {
  const [entry, order = ""] = text.split("\n\nOrder: ");
  const slip = Object.entries(SLIPS).find(([item]) => order.includes(item))?.[1];
  return entry.includes(GOOD_PROMPT) && slip ? slip : "Coming right up.";
}
