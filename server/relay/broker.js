// aedes, set up to pass messages on and to keep nothing.

import { Aedes } from "aedes";

import { isLoopback } from "../addresses.js";
import { gate } from "./gate.js";

/** @import { AuthenticateError, Client } from "aedes" */
/** @import { IncomingMessage } from "node:http" */
/** @import { WebSocket } from "ws" */
/** @import { Limits } from "./limits.js" */

const UNAVAILABLE = 3;
const CONNECTING_MS = 10_000;
const KEEP_ALIVE_S = 120;

/** @param {Limits} limits */
export async function startBroker(limits) {
  /** @type {WeakMap<Client, { socket: WebSocket, isLocal: boolean, topics: Set<string> }>} */
  const peers = new WeakMap();
  /** @type {Set<Client>} aedes counts a client later than it admits it */
  const admitted = new Set();

  const aedes = await Aedes.createBroker({
    // No queue: aedes empties one by recursion, and the gate holds each client back already.
    concurrency: 0,
    connectTimeout: CONNECTING_MS,
    keepaliveLimit: KEEP_ALIVE_S,
    preConnect(_, packet, done) {
      packet.clean = true;
      packet.keepalive ||= KEEP_ALIVE_S;
      delete packet.will;
      // With an id of the broker's choosing, nobody can take over another's connection.
      packet.clientId = "";
      done(null, true);
    },
    // A browser is not told why a WebSocket was refused, so "full" is said in MQTT.
    authenticate(client, _name, _password, done) {
      if (admitted.size >= limits.clients + (peers.get(client)?.isLocal ? limits.reserved : 0)) {
        const full = Object.assign(new Error("full"), { returnCode: UNAVAILABLE });
        return done(/** @type {AuthenticateError} */ (full), false);
      }
      if (!client.conn.destroyed) admitted.add(client);
      done(null, true);
    },
    authorizePublish(_, packet, done) {
      packet.retain = false;
      const isAllowed = packet.qos === 0 && !packet.topic.startsWith("$");
      done(isAllowed ? null : new Error("only QoS 0, and no topic of the broker's own"));
    },
    // Without wildcards, only those who have a room's link can find its topics.
    authorizeSubscribe(client, subscription, done) {
      const [{ topic }, topics] = [subscription, peers.get(client)?.topics];
      const isPlain = !/^\$|[#+]/.test(topic) && Buffer.byteLength(topic) <= limits.topic;
      const fits = topics && (topics.has(topic) || topics.size < limits.subscriptions);
      if (isPlain && fits) topics.add(topic);
      done(null, isPlain && fits ? subscription : null);
    },
    authorizeForward: (client, packet) =>
      (peers.get(client)?.socket.bufferedAmount ?? 0) > limits.backlog ? null : packet,
  });
  aedes.on("unsubscribe", (topics, client) => {
    for (const topic of topics) peers.get(client)?.topics.delete(topic);
  });

  /** @type {(socket: WebSocket, request: IncomingMessage) => void} */
  function accept(socket, request) {
    const stream = gate(socket, limits);
    const client = aedes.handle(stream, request);
    const isLocal = isLoopback(request.socket.remoteAddress ?? "");
    peers.set(client, { socket, isLocal, topics: new Set() });
    stream.on("close", () => admitted.delete(client));
    // Answers to a client that asks and never reads would pile up beyond any backlog.
    socket.on("message", () => socket.bufferedAmount > 2 * limits.backlog && socket.terminate());
  }
  return { aedes, accept };
}
