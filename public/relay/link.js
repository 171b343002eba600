// The page's side of the relay's client, which runs in worker.js. src/room/relay.rs calls this.

/** @import { Order, Report } from "./worker.js" */

const FETCH_AGAIN_MS = 3000;
const ASKING_MS = 10_000;
const LOOPBACK = /^(localhost|.*\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;
/** @type {[EventTarget, string][]} */
const SIGNS_OF_WAKING = [
  [window, "online"],
  [window, "pageshow"],
  [document, "visibilitychange"],
];

/**
 * @param {string} address
 * @param {string[]} topics
 * @param {(kind: Report["kind"] | "unloaded", bytes?: Uint8Array) => void} listener
 */
export function connect(address, topics, listener) {
  const closed = new AbortController();
  /** @type {Worker | undefined} */
  let worker;
  /** @type {(order: Order, moved?: Transferable[]) => void} */
  const tell = (order, moved = []) => worker?.postMessage(order, moved);

  function start() {
    if (worker || closed.signal.aborted) return;
    worker = new Worker(new URL("worker.js", import.meta.url));
    worker.onmessage = (/** @type {MessageEvent<Report>} */ { data }) => {
      if (!closed.signal.aborted) listener(data.kind, data.bytes);
    };
    worker.onerror = () => {
      worker?.terminate();
      worker = undefined;
      if (!closed.signal.aborted) listener("unloaded");
      setTimeout(start, FETCH_AGAIN_MS);
    };
    tell({ kind: "connect", address, topics });
  }
  const wake = () => (worker ? tell({ kind: "wake" }) : start());

  start();
  for (const [target, sign] of SIGNS_OF_WAKING) {
    const heed = () => (sign === "online" || !document.hidden) && wake();
    target.addEventListener(sign, heed, { signal: closed.signal });
  }
  return {
    /** @type {(topic: string, bytes: Uint8Array<ArrayBuffer>) => void} it takes the bytes away */
    publish: (topic, bytes) => tell({ kind: "publish", topic, bytes }, [bytes.buffer]),
    wake,
    close() {
      tell({ kind: "close" });
      closed.abort();
      worker = undefined;
    },
  };
}

/** @returns {Promise<{ hasRelay: boolean, pages: string[] }>} see `Site` in relay.rs */
export async function site() {
  const about = await askServer();
  // A page that has come over the network is at an address that works.
  const pages = LOOPBACK.test(location.hostname)
    ? (about?.pages ?? [])
    : [location.origin + location.pathname];
  return { hasRelay: Boolean(about), pages };
}

/** @returns {Promise<{ pages: string[] } | undefined>} nothing from a static host */
async function askServer() {
  try {
    const signal = AbortSignal.timeout(ASKING_MS);
    const about = await (await fetch(new URL("about", import.meta.url), { signal })).json();
    return about.relay === "mqtt" && Array.isArray(about.pages) ? about : undefined;
  } catch {
    return undefined;
  }
}
