// Keeps one connection to a broker up. Unlike a hidden page's timers, a worker's are not throttled.
// scripts/site/relay.js bundles this with MQTT.js.

import { attempt } from "./attempt.js";

/**
 * @typedef {{ kind: "connect", address: string, topics: string[] }
 *   | { kind: "publish", topic: string, bytes: Uint8Array }
 *   | { kind: "wake" | "close" }} Order
 * @typedef {{ kind: "up" | "bytes" | "beat" | import("./attempt.js").Fault, bytes?: Uint8Array }} Report
 */

const BEAT_MS = 1000;
/** A beat that is this late means that the device has slept. */
const SLEPT_MS = 5000;
const [FIRST_PAUSE_MS, LONGEST_PAUSE_MS] = [250, 5000];
const LEAVING_MS = 2000;

let target = { address: "", topics: /** @type {string[]} */ ([]) };
/** @type {ReturnType<typeof attempt> | undefined} */
let current;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let pause;
let failures = 0;
let lastBeat = Date.now();

const report = (/** @type {Report} */ what) =>
  postMessage(what, { transfer: what.bytes ? [what.bytes.buffer] : [] });

function connect() {
  clearTimeout(pause);
  current?.abandon();
  current = attempt(target.address, target.topics, {
    up() {
      failures = 0;
      report({ kind: "up" });
    },
    bytes: (bytes) => report({ kind: "bytes", bytes }),
    down(fault) {
      current = undefined;
      report({ kind: fault });
      // By chance, so that a whole room does not come back in the same instant.
      const longest = Math.min(FIRST_PAUSE_MS * 2 ** failures++, LONGEST_PAUSE_MS);
      pause = setTimeout(connect, (longest * (1 + Math.random())) / 2);
    },
  });
}

function wake() {
  failures = 0;
  if (current?.isUp()) current.probe();
  else connect();
}

const beat = setInterval(() => {
  if (Date.now() - lastBeat > SLEPT_MS) wake();
  lastBeat = Date.now();
  report({ kind: "beat" });
}, BEAT_MS);

onmessage = (/** @type {MessageEvent<Order>} */ { data: order }) => {
  switch (order.kind) {
    case "connect":
      target = order;
      return connect();
    case "publish":
      return current?.publish(order.topic, order.bytes);
    case "wake":
      return wake();
    case "close":
      clearTimeout(pause);
      clearInterval(beat);
      current?.leave();
      setTimeout(() => close(), LEAVING_MS);
  }
};
