// One connection to a broker, from the first try until it fails, and the reason why it did.

import { Buffer } from "buffer";
import mqtt from "mqtt/lib/client";
import { Duplex } from "readable-stream";

/**
 * @typedef {"offline" | "unreachable" | "silent" | "foreign" | "unwelcome" | "full" | "denied" | "forbidden" | "lost"} Fault
 * @typedef {{ up: () => void, bytes: (bytes: Uint8Array) => void, down: (fault: Fault) => void }} Listener
 */

const ANSWER_MS = 10_000;
const PROBE_MS = 3000;
const KEEP_ALIVE_S = 20;
/** In bytes. No room sends a larger message, and a frame may end anywhere in a packet. */
const [MESSAGE, FRAME] = [256 << 10, 64 << 10];
/** @type {Record<number, Fault>} by MQTT 3.1.1's return code */
const REFUSALS = { 1: "foreign", 2: "unwelcome", 3: "full", 4: "denied", 5: "denied" };

/**
 * @param {string} address ws:// or wss://, perhaps with a user name and password
 * @param {string[]} topics
 * @param {Listener} listener hears nothing after `down`
 */
export function attempt(address, topics, listener) {
  let [isUp, isOver] = [false, false];
  let deadline = setTimeout(() => fail("silent"), ANSWER_MS);
  const url = new URL(address);
  const [username, password] = [url.username, url.password].map(unescaped);
  url.username = url.password = "";

  const stream = streamTo(url, (fault) => fail(isUp ? "lost" : fault));
  const client = new mqtt.default(() => stream, {
    clientId: `r${crypto.getRandomValues(new BigUint64Array(1))[0].toString(36)}`,
    ...(username && { username, password: password || undefined }),
    keepalive: KEEP_ALIVE_S,
    timerVariant: "native",
    reconnectPeriod: 0,
    queueQoSZero: false,
    resubscribe: false,
    // It would make 65,536 buffers first.
    writeCache: false,
  });
  client.on("connect", subscribe);
  client.on("message", (_, payload) => {
    if (!isOver && payload.length <= MESSAGE) listener.bytes(new Uint8Array(payload));
  });
  // On a slow link, the answer to a probe may be behind a large message.
  stream.on("data", () => isUp && clearTimeout(deadline));
  client.on("error", (error) => {
    fail(isUp ? "lost" : (REFUSALS[Number("code" in error && error.code)] ?? "foreign"));
  });
  client.on("close", () => fail(isUp ? "lost" : "unreachable"));

  function subscribe() {
    client.subscribe(topics, (error, _, answer) => {
      if (isOver) return;
      if (error) return fail(answer ? "forbidden" : "lost");
      clearTimeout(deadline);
      isUp = true;
      listener.up();
    });
  }

  /** @param {boolean} isAbrupt */
  function end(isAbrupt) {
    isOver = true;
    clearTimeout(deadline);
    client.end(isAbrupt);
  }

  /** @param {Fault} fault */
  function fail(fault) {
    if (isOver) return;
    end(true);
    const isNetwork = ["unreachable", "silent", "lost"].includes(fault);
    listener.down(isNetwork && !navigator.onLine ? "offline" : fault);
  }

  return {
    isUp: () => isUp,
    /** @type {(topic: string, bytes: Uint8Array) => void} */
    publish(topic, { buffer, byteOffset, length }) {
      if (isUp && !isOver) client.publish(topic, Buffer.from(buffer, byteOffset, length));
    },
    /** After a sleep a dead socket looks open. Subscribing again does no harm, and is answered. */
    probe() {
      clearTimeout(deadline);
      deadline = setTimeout(() => fail("lost"), PROBE_MS);
      subscribe();
    },
    abandon: () => end(true),
    leave: () => end(!isUp),
  };
}

/**
 * MQTT.js's own transports would bring those of Node and of two other platforms along.
 * @param {URL} url
 * @param {(fault: Fault) => void} fail
 */
function streamTo(url, fail) {
  /** @type {WebSocket | undefined} */
  let socket;
  const opened = new Promise((resolve) => {
    socket = new WebSocket(url, "mqtt");
    socket.binaryType = "arraybuffer";
    socket.onopen = resolve;
    socket.onmessage = ({ data }) =>
      typeof data === "string" ? fail("foreign") : stream.push(Buffer.from(data));
    // A broker closes straight after a refusal, which must be read first.
    socket.onclose = () => setTimeout(fail, 0, "unreachable");
  });
  const stream = new Duplex({
    read() {},
    writev(chunks, done) {
      const bytes = Buffer.concat(Array.from(chunks, ({ chunk }) => chunk));
      opened.then(
        () => {
          for (
            let at = 0;
            at < bytes.length && socket?.readyState === WebSocket.OPEN;
            at += FRAME
          ) {
            socket.send(bytes.subarray(at, at + FRAME));
          }
          done();
        },
        () => fail("unreachable"),
      );
    },
    destroy(error, done) {
      socket?.close();
      done(error);
    },
  });
  return stream;
}

/** @param {string} text a part of a URL, in which a lone % stands for itself */
function unescaped(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
