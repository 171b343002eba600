// Stands between one WebSocket and the broker, which has no limit on size or rate of its own.

import { Duplex } from "node:stream";

import { Allowance } from "./limits.js";

/** @import { WebSocket } from "ws" */
/** @import { Limits } from "./limits.js" */

const PUBLISH = 3;
const TOO_BIG = 1009;
/** A client's allowances are kept for this many topics, the latest. */
const TOPICS = 1024;

/**
 * @param {WebSocket} socket
 * @param {Limits} limits
 * @returns {Duplex} for the broker: it gives whole packets, and only those within the limits
 */
export function gate(socket, limits) {
  const inAll = new Allowance(limits.inAll);
  /** @type {Map<string, Allowance>} */
  const toTopics = new Map();
  /** @type {Buffer} holds, from `start` to `end`, what has come and is not passed on yet */
  let held = Buffer.alloc(0);
  let [start, end, isWanted, isClosed] = [0, 0, true, false];
  /** @type {NodeJS.Timeout | undefined} */
  let waiting;

  const stream = new Duplex({
    read() {
      isWanted = true;
      queueMicrotask(pass);
    },
    // This never waits, or one sleeping phone would hold up the host, and so the room.
    writev(chunks, done) {
      socket.send(Buffer.concat(chunks.map(({ chunk }) => chunk)));
      done();
    },
    destroy(error, done) {
      clearTimeout(waiting);
      socket.resume();
      socket.close();
      done(error);
    },
  });

  /** @param {Buffer} bytes */
  function hold(bytes) {
    if (end + bytes.length > held.length) {
      // With room to spare, so that a packet in many small frames is not copied for each.
      const rest = held.subarray(start, end);
      held = Buffer.concat([rest], 2 * rest.length + bytes.length);
      [start, end] = [0, rest.length];
    }
    end += bytes.copy(held, end);
  }

  function pass() {
    while (isWanted && !waiting && !stream.destroyed) {
      const bytes = held.subarray(start, end);
      const { header, length } = measure(bytes);
      if (length > limits.packet) {
        socket.close(TOO_BIG);
        return void stream.destroy();
      }
      if (!header || bytes.length < header + length) {
        return isClosed ? void stream.push(null) : socket.resume();
      }
      const wait = inAll.take(length);
      if (wait > 0) {
        waiting = setTimeout(() => {
          waiting = undefined;
          pass();
        }, wait);
        break;
      }
      const packet = bytes.subarray(0, header + length);
      start += packet.length;
      if (packet[0] >> 4 !== PUBLISH || fitsItsTopic(packet.subarray(header))) {
        isWanted = stream.push(packet);
      }
    }
    if (!stream.destroyed) socket.pause();
  }

  /** @param {Buffer} body of a PUBLISH, which begins with its topic */
  function fitsItsTopic(body) {
    const length = body.length < 2 ? 0 : body.readUInt16BE();
    if (length > limits.topic) return false;
    const topic = body.toString("latin1", 2, 2 + length);
    const allowance = toTopics.get(topic) ?? new Allowance(limits.toTopic);
    toTopics.delete(topic);
    toTopics.set(topic, allowance);
    if (toTopics.size > TOPICS) toTopics.delete(toTopics.keys().next().value ?? "");
    return allowance.take(body.length) === 0;
  }

  socket.on("message", (bytes) => {
    if (stream.destroyed) return;
    hold(/** @type {Buffer} */ (bytes));
    pass();
  });
  socket.on("error", () => stream.destroy());
  // The broker still reads what came before, such as a closing room's last word.
  socket.on("close", () => {
    isClosed = true;
    pass();
  });
  return stream;
}

/**
 * Reads MQTT's fixed header: a byte, and then the length of the rest at seven bits a byte.
 * @param {Buffer} bytes
 * @returns {{ header: number, length: number }} `header` is 0 until all of it is there
 */
function measure(bytes) {
  let length = 0;
  for (let at = 1; at <= 4; at++) {
    if (at >= bytes.length) return { header: 0, length };
    length += (bytes[at] & 127) * 128 ** (at - 1);
    if (bytes[at] < 128) return { header: at + 1, length };
  }
  return { header: 0, length: Infinity };
}
