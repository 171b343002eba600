// Puts a room's relay, an MQTT broker over WebSocket, at `relay` beside a server's files.

import { isIP } from "node:net";
import { hostname, networkInterfaces } from "node:os";

import { WebSocketServer } from "ws";

import { forOthers, isLoopback } from "../addresses.js";
import { startBroker } from "./broker.js";
import { LIMITS } from "./limits.js";

/** @import { IncomingMessage, Server, ServerResponse } from "node:http" */
/** @import { AddressInfo } from "node:net" */
/** @import { Duplex } from "node:stream" */

/** Sockets beyond the clients' places: those that are connecting, or being told that it is full. */
const AT_THE_DOOR = 100;
const FIXED_HEADER = 5;
/** MQTT's CONNACK with "identifier rejected", by which the page can say why it is not let in. */
const TURNED_AWAY = Buffer.of(0x20, 2, 0, 2);
/** No public name ends in one of these. */
const PRIVATE_NAME = /^[\w-]+$|\.(local|localhost|lan|home|home\.arpa|internal|test)$/;

/**
 * @param {Server} server
 * @param {object} [options]
 * @param {string} [options.base] the site's path
 * @param {string[]} [options.origins] other sites whose pages may use the relay
 * @param {(origin: string) => void} [options.onRefusal] hears of a page of any other site
 * @param {Partial<import("./limits.js").Limits>} [options.limits]
 */
export async function embedRelay(server, { base = "/", origins = [], onRefusal, ...more } = {}) {
  const limits = { ...LIMITS, ...more.limits };
  const { aedes, accept } = await startBroker(limits);
  const sockets = new WebSocketServer({ noServer: true, maxPayload: limits.packet + FIXED_HEADER });
  sockets.on("connection", accept);

  /** @param {IncomingMessage} request */
  function isWelcome({ headers: { origin, host } }) {
    // Only a browser sends an origin, and only there does a stranger's code run unasked.
    if (origin === undefined || origins.includes(origin)) return true;
    return URL.canParse(origin) && new URL(origin).host === host && isOwnName(host);
  }

  /** @type {(request: IncomingMessage, socket: Duplex, head: Buffer) => void} */
  function upgrade(request, socket, head) {
    if (pathOf(request) !== `${base}relay`) return refuse(socket, "404 Not Found");
    const isLocal = isLoopback(request.socket.remoteAddress ?? "");
    if (sockets.clients.size >= limits.clients + AT_THE_DOOR + (isLocal ? limits.reserved : 0)) {
      return refuse(socket, "503 Service Unavailable");
    }
    sockets.handleUpgrade(request, socket, head, (it) => {
      if (isWelcome(request)) return void sockets.emit("connection", it, request);
      onRefusal?.(request.headers.origin ?? "");
      it.on("error", () => it.terminate());
      it.send(TURNED_AWAY, () => it.close());
    });
  }
  server.on("upgrade", upgrade);

  return {
    aedes,
    sockets,
    /**
     * Tells the page that there is a relay, and where phones can open the page.
     * @type {(request: IncomingMessage, response: ServerResponse) => boolean} whether that was asked
     */
    answer(request, response) {
      if (pathOf(request) !== `${base}relay/about`) return false;
      const isHere =
        isLoopback(request.socket.remoteAddress ?? "") && isOwnName(request.headers.host);
      const bound = /** @type {AddressInfo} */ (server.address());
      const places = isHere ? forOthers(bound, networkInterfaces()) : [];
      const pages = places.map(({ url }) => new URL(base, url).href);
      response.writeHead(200, { "content-type": "application/json", "cache-control": "no-store" });
      response.end(JSON.stringify({ relay: "mqtt", pages }));
      return true;
    },
    close() {
      server.off("upgrade", upgrade);
      for (const socket of sockets.clients) socket.terminate();
      aedes.close();
    },
  };
}

const pathOf = (/** @type {IncomingMessage} */ { url = "" }) => url.split("?")[0];

/**
 * Any site can point a name of its own at this computer (DNS rebinding), but none of these.
 * @param {string | undefined} host a Host header
 */
function isOwnName(host = "") {
  const name = host.replace(/:\d+$/, "").replace(/^\[(.*)\]$/, "$1");
  return isIP(name) > 0 || PRIVATE_NAME.test(name) || name === hostname().toLowerCase();
}

/** @type {(socket: Duplex, status: string) => void} */
function refuse(socket, status) {
  socket.on("error", () => socket.destroy());
  socket.end(`HTTP/1.1 ${status}\r\nConnection: close\r\n\r\n`, () => socket.destroy());
}
