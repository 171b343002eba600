// The embedded relay by itself, with MQTT clients in Node. No browser is started.

import { once } from "node:events";

import { expect, test as base } from "@playwright/test";
import mqtt from "mqtt";
import { WebSocket } from "ws";

import { serveWithRelay } from "../../scripts/lib/room.js";
import { Allowance, LIMITS } from "../../server/relay/limits.js";

const NEVER = { messages: 1e-9, bytes: 1e-9 };

/* eslint-disable no-empty-pattern -- Playwright reads a fixture's needs from this pattern. */
const test = base.extend({
  /** Starts a relay with these options. Its clients keep what they get in `got`. */
  start: async ({}, use) => {
    const open = [];
    await use(async (options) => {
      let running;
      const files = (_, response) => response.writeHead(404).end();
      const site = await serveWithRelay(files, options, (it) => (running = it));
      open.push(site.close);
      async function client(topics = [], more = {}) {
        const made = await mqtt.connectAsync(site.address, { reconnectPeriod: 0, ...more }, false);
        open.push(() => made.end(true));
        made.got = [];
        made.on("error", () => {});
        made.on("message", (topic, payload) => made.got.push({ topic, payload }));
        for (const topic of topics) await made.subscribeAsync(topic);
        return made;
      }
      return { ...site, ...running, client };
    });
    for (const close of open) close();
  },
});

const closing = (client) => new Promise((resolve) => client.once("close", resolve));
const texts = (client) => client.got.map(({ payload }) => String(payload));

/** The relay keeps the order, so all that `sender` sent before has then arrived or never will. */
async function settle(sender, receiver) {
  await receiver.subscribeAsync("end");
  sender.publish("end", "");
  await expect.poll(() => receiver.got.at(-1)?.topic).toBe("end");
  receiver.got.pop();
}

async function rawSocket(address) {
  const socket = new WebSocket(address, "mqtt");
  await once(socket, "open");
  return socket;
}

test("the largest message arrives, and a byte more ends only its sender's connection", async ({
  start,
}) => {
  const relay = await start();
  const [receiver, sender, other] = [
    await relay.client(["t"]),
    await relay.client(),
    await relay.client(),
  ];
  const largest = LIMITS.packet - 3;
  sender.publish("t", Buffer.alloc(largest, 1));
  await settle(sender, receiver);
  sender.publish("t", Buffer.alloc(largest + 1, 2));
  await closing(sender);
  await settle(other, receiver);
  expect(receiver.got.map(({ payload }) => payload.length)).toEqual([largest]);
});

test("a packet that only announces too much, or is no MQTT, ends the connection", async ({
  start,
}) => {
  const relay = await start();
  for (const bytes of [
    Buffer.of(0x10, 0xff, 0xff, 0xff, 0x7f),
    Buffer.of(0x10, 0xff, 0xff, 0xff, 0xff, 0xff),
    Buffer.of(0x00, 0x00),
    Buffer.of(0x30, 0x03, 0x00, 0x01, 0x74),
    Buffer.of(0x10, 0x02, 0xff, 0xff),
  ]) {
    const socket = await rawSocket(relay.address);
    socket.send(bytes);
    await once(socket, "close");
  }
  expect((await relay.client()).connected).toBe(true);
});

test("a packet may come a byte to a frame", async ({ start }) => {
  const relay = await start();
  const [receiver, socket] = [await relay.client(["t"]), await rawSocket(relay.address)];
  const trickle = (bytes) => bytes.forEach((byte) => socket.send(Buffer.of(byte)));
  trickle(Buffer.from("\x10\x0c\x00\x04MQTT\x04\x02\x00\x00\x00\x00", "latin1"));
  await once(socket, "message");
  trickle(Buffer.from(`\x30\xcb\x01\x00\x01t${"x".repeat(200)}`, "latin1"));
  await expect.poll(() => texts(receiver)).toEqual(["x".repeat(200)]);
});

test("beyond the rate to one topic messages are dropped, and nobody else's are", async ({
  start,
}) => {
  const toTopic = { burst: { messages: 3, bytes: 100 }, perSecond: NEVER };
  const relay = await start({ limits: { toTopic } });
  const [receiver, flooder, other] = [
    await relay.client(["a", "b"]),
    await relay.client(),
    await relay.client(),
  ];
  for (let count = 1; count <= 50; count++) flooder.publish("a", `a${count}`);
  for (const text of ["b".repeat(90), "c".repeat(90), "d"]) flooder.publish("b", text);
  await settle(flooder, receiver);
  other.publish("a", "other");
  await settle(other, receiver);
  expect(texts(receiver)).toEqual(["a1", "a2", "a3", "b".repeat(90), "d", "other"]);
});

test("beyond its whole rate a client is made to wait", async ({ start }) => {
  const burst = { messages: 4, bytes: 1e6 };
  const stopped = await start({
    limits: { inAll: { burst, perSecond: { messages: 1e-3, bytes: 1e6 } } },
  });
  const slowed = await start({
    limits: { inAll: { burst, perSecond: { messages: 500, bytes: 1e6 } } },
  });
  const all = Array.from({ length: 50 }, (_, count) => `${count}`);
  // CONNECT is a message too.
  for (const [relay, wanted] of [
    [stopped, all.slice(0, 3)],
    [slowed, all],
  ]) {
    const [receiver, sender, other] = [
      await relay.client(["t"]),
      await relay.client(),
      await relay.client(),
    ];
    for (const text of all) sender.publish("t", text);
    await expect.poll(() => receiver.got.length).toBeGreaterThanOrEqual(wanted.length);
    await settle(other, receiver);
    expect(texts(receiver)).toEqual(wanted);
  }
});

test("an allowance fills again at its rate, up to its burst", () => {
  const allowance = new Allowance({
    burst: { messages: 2, bytes: 100 },
    perSecond: { messages: 0.001, bytes: 1 },
  });
  const fits = (...sizes) => sizes.map((size) => allowance.take(size) === 0);
  expect(fits(101, 1, 1, 1)).toEqual([false, true, true, false]);
  allowance.at -= 1e6;
  expect(fits(1, 1)).toEqual([true, false]);
  allowance.at -= 1e9;
  expect(fits(1, 1, 1)).toEqual([true, true, false]);
});

test("a full relay says so, and a place that is left is free again", async ({ start }) => {
  const relay = await start({ limits: { clients: 2, reserved: 1 } });
  const tries = await Promise.allSettled(Array.from({ length: 6 }, () => relay.client()));
  const admitted = tries.flatMap(({ value }) => value ?? []);
  expect(admitted).toHaveLength(3);
  expect(tries.flatMap(({ reason }) => reason?.code ?? [])).toEqual([3, 3, 3]);
  await admitted[0].endAsync();
  await expect(relay.client).toPass();
  await expect(relay.client()).rejects.toMatchObject({ code: 3 });
});

test("a receiver that has stopped reading holds up nobody, and little is kept for it", async ({
  start,
}) => {
  const plenty = { burst: { messages: 1e6, bytes: 1e9 }, perSecond: NEVER };
  const relay = await start({ limits: { toTopic: plenty } });
  const [asleep, awake, sender] = [
    await relay.client(["a"]),
    await relay.client(),
    await relay.client(),
  ];
  asleep.stream.unpipe();
  for (let count = 0; count < 200; count++) sender.publish("a", Buffer.alloc(200_000));
  await settle(sender, awake);
  const kept = Math.max(...Array.from(relay.sockets.clients, (it) => it.bufferedAmount));
  expect(kept).toBeGreaterThan(LIMITS.backlog);
  expect(kept).toBeLessThan(2 * LIMITS.backlog);
});

test("it has no wildcards and keeps nothing", async ({ start }) => {
  const relay = await start();
  const will = { topic: "t", payload: "will" };
  const [receiver, sender] = [
    await relay.client(),
    await relay.client([], { will, clientId: "same" }),
  ];
  for (const topic of ["#", "reflexion/+/host", "$SYS/broker", "t".repeat(LIMITS.topic + 1)]) {
    await expect(receiver.subscribeAsync(topic), topic).rejects.toThrow();
  }
  const other = await relay.client([], { clientId: "same" });
  sender.publish("t", "retained", { retain: true });
  await settle(sender, receiver);
  await receiver.subscribeAsync("t");
  sender.publish("t", "assured", { qos: 1 });
  await closing(sender);
  await settle(other, receiver);
  expect(texts(receiver)).toEqual([]);

  for (const topic of ["3", "4"]) await receiver.subscribeAsync(topic);
  await expect(receiver.subscribeAsync("5")).rejects.toThrow();
  await receiver.unsubscribeAsync("4");
  await receiver.subscribeAsync("5");
});

test("it takes pages of its own site and of those that are named", async ({ start }) => {
  const refused = [];
  const relay = await start({
    origins: ["https://friend.test"],
    onRefusal: (it) => refused.push(it),
  });
  const from = (origin, host = new URL(relay.url).host) =>
    relay.client([], { wsOptions: { origin, headers: { host } } }).then(
      () => "in",
      ({ code }) => code,
    );
  expect(await from(new URL(relay.url).origin)).toBe("in");
  expect(await from("http://laptop.local:4173", "laptop.local:4173")).toBe("in");
  expect(await from("https://friend.test")).toBe("in");
  expect(await from("https://stranger.test")).toBe(2);
  expect(await from("null")).toBe(2);
  // A public name that has been pointed at this computer.
  expect(await from("http://stranger.example:4173", "stranger.example:4173")).toBe(2);
  expect(refused).toEqual(["https://stranger.test", "null", "http://stranger.example:4173"]);
});
