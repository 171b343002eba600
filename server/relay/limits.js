// What the embedded relay puts up with. docs/hosting.md lists these too.

/** @typedef {{ messages: number, bytes: number }} Amount */
/** @typedef {{ burst: Amount, perSecond: Amount }} Rate */

const [KB, MB] = [1 << 10, 1 << 20];

export const LIMITS = {
  /** The bytes of one packet after its fixed header: a payload of 256 KB, and a topic. */
  packet: 257 * KB,
  topic: 128,
  subscriptions: 4,
  clients: 500,
  /** Further places for this computer alone, so that a full room cannot keep its host out. */
  reserved: 10,
  /** The bytes that may wait for a slow receiver. What comes beyond them is dropped. */
  backlog: 2 * MB,
  /** From one client to one topic. A phone has one topic to send to, and the host one for each phone. */
  toTopic: { burst: { messages: 500, bytes: 4 * MB }, perSecond: { messages: 50, bytes: MB / 2 } },
  /** All that one client sends. Beyond it the relay reads more slowly, and drops nothing. */
  inAll: {
    burst: { messages: 10_000, bytes: 64 * MB },
    perSecond: { messages: 5000, bytes: 16 * MB },
  },
};

/** @typedef {typeof LIMITS} Limits */

/** A token bucket for messages and their bytes. */
export class Allowance {
  /** @param {Rate} rate */
  constructor(rate) {
    this.rate = rate;
    this.left = { ...rate.burst };
    this.at = performance.now();
  }

  /**
   * @param {number} size of a message
   * @returns {number} the milliseconds until it fits. If that is 0, it has been counted.
   */
  take(size) {
    const [{ left, rate }, now] = [this, performance.now()];
    const cost = { messages: 1, bytes: size };
    const kinds = /** @type {const} */ (["messages", "bytes"]);
    const waits = kinds.map((kind) => {
      const perMs = rate.perSecond[kind] / 1000;
      left[kind] = Math.min(left[kind] + (now - this.at) * perMs, rate.burst[kind]);
      return (cost[kind] - left[kind]) / perMs;
    });
    this.at = now;
    const wait = Math.max(0, ...waits);
    if (wait === 0) for (const kind of kinds) left[kind] -= cost[kind];
    return wait;
  }
}
