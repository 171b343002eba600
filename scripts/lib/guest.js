// An attendee without a browser, for crowds and for messages that no phone would send. It shares no
// code with crates/room/src/wire/, and seals with another library, so each checks the other.

import { createHash, randomBytes } from "node:crypto";
import { EventEmitter, once } from "node:events";

import mqtt from "mqtt";
import nacl from "tweetnacl";

const [KEY, LABEL, PASS, TO_HOST] = [32, 24, 16, 1];
const ASK_AGAIN_MS = 1500;

/** @type {(purpose: string, ...parts: Uint8Array[]) => Buffer} */
const digest = (purpose, ...parts) =>
  createHash("sha256").update(`reflexion-room/${purpose}/`).update(Buffer.concat(parts)).digest();
const idOf = (/** @type {Uint8Array} */ key) => digest("id", key).toString("base64url", 0, 12);

/** @param {string} link */
export function readInvitation(link) {
  const body = Buffer.from(link.split("#/join/1.")[1].slice(0, -1), "base64url");
  const named = body.toString("utf8", 1 + KEY, 1 + KEY + body[0]);
  const address = named || new URL("relay", link).href.replace(/^http/, "ws");
  return { host: body.subarray(1, 1 + KEY), address };
}

/**
 * A new person's sealed line to a host.
 * @param {Uint8Array} host its public key
 */
export function lineTo(host) {
  const { publicKey, secretKey } = nacl.box.keyPair();
  const shared = nacl.box.before(host, secretKey);
  const from = Buffer.concat([publicKey, digest("pass", host, publicKey).subarray(0, PASS)]);
  const nonceOf = (/** @type {Buffer} */ label) =>
    digest("nonce", publicKey, label).subarray(0, LABEL);
  let sent = 0;
  return {
    hostTopic: `reflexion/${idOf(host)}/host`,
    topic: `reflexion/${idOf(host)}/guest/${idOf(publicKey)}`,
    /** @param {object | string} ask a text is sealed as it is */
    seal(ask) {
      const label = randomBytes(LABEL);
      label[0] = TO_HOST;
      label.writeBigUInt64BE(BigInt(++sent), 1);
      const plain = Buffer.from(typeof ask === "string" ? ask : JSON.stringify(ask));
      return Buffer.concat([from, label, nacl.box.after(plain, nonceOf(label), shared)]);
    },
    /** @type {(payload: Buffer) => any} nothing if it is not for this person */
    open(payload) {
      const plain = nacl.box.open.after(
        payload.subarray(LABEL),
        nonceOf(payload.subarray(0, LABEL)),
        shared,
      );
      return plain ? JSON.parse(Buffer.from(plain).toString()) : undefined;
    },
  };
}

/** @param {string} address */
export function connectTo(address) {
  return mqtt.connectAsync(address, { reconnectPeriod: 0 }, false);
}

/**
 * Joins a room. Unlike a phone, it does not connect again.
 * @param {string} link
 * @param {string} name
 */
export async function simulate(link, name) {
  const { host, address } = readInvitation(link);
  const [line, client] = [lineTo(host), await connectTo(address)];
  const guest = Object.assign(new EventEmitter(), {
    line,
    /** @type {any} the host's last word */
    status: undefined,
    /** @type {any[]} all that the host has told it. Each is also emitted as "tell", with its size. */
    told: [],
    send: (/** @type {Buffer} */ payload) => void client.publish(line.hostTopic, payload),
    ask: (/** @type {object} */ ask) => guest.send(line.seal(ask)),
    /** @param {(status: any) => unknown} holds */
    async until(holds) {
      while (!(guest.status && holds(guest.status))) await once(guest, "tell");
      return guest.status;
    },
    /**
     * Resolves to the status once the turn has ended or is refused.
     * @param {Record<string, string>} entry
     */
    run(entry) {
      const turn = guest.status.answered + 1;
      guest.ask({ Run: { turn, round: guest.status.round, entry } });
      return guest.until((it) => it.answered === turn && (it.refusal || it.run.phase.Done));
    },
    close: () => void client.end(true),
  });
  client.on("message", (_, payload) => {
    const tell = line.open(payload);
    if (!tell) return;
    guest.told.push(tell);
    guest.status = tell.Status ?? guest.status;
    guest.emit("tell", tell, payload.length);
  });
  await client.subscribeAsync(line.topic);

  // The host may show the link before it has subscribed.
  const join = () => guest.ask({ Join: { name } });
  const asking = setInterval(join, ASK_AGAIN_MS).unref();
  join();
  await guest.until(({ standing }) => standing !== "Unknown");
  clearInterval(asking);
  return guest;
}
