// Gets weights on to the shelf, from the web or from a file. src/browser/in_page.rs calls this, and
// words the codes that it fails with.

import { keep } from "../keep.js";
import { hasGpu, runtime, threads } from "./builds.js";
import * as shelf from "./shelf.js";

/**
 * @import { Entry } from "./shelf.js"
 * @typedef {{ name: string, title: string, url: string, size: number, gpu: boolean }} Offer
 * @typedef {(stored: number, size: number) => void} Progress
 */

/** Every piece but the last has this size, so two tabs at one download write the same pieces. */
const PIECE = 4 << 20;
/** Half of the 1.5 GB or so at which iOS ends a tab: the runtime and the context need the rest. */
const HANDHELD_BYTES = 750e6;
const SILENCE_MS = 120_000;

export const { remove } = shelf;

/** @returns {Promise<string>} as JSON: the models on offer and on the shelf, and what would run them */
export async function survey() {
  const response = await fetch(new URL("models.json", import.meta.url));
  /** @type {Offer[]} */
  const offers = await response.json();
  const entries = await shelf.entries().catch(() => Promise.reject(new Error("storage")));
  const offered = offers.map((offer) => {
    const entry = entries.find(({ name, source }) => name === offer.name && source === offer.url);
    const url = new URL(offer.url, document.baseURI);
    return { ...offer, host: url.host, stored: entry?.stored ?? 0 };
  });
  const others = entries
    .filter((entry) => !offers.some(({ name, url }) => name === entry.name && url === entry.source))
    .map((entry) => ({ ...entry, title: entry.name, url: "", host: "", gpu: false }));
  // Weights on the shelf win their name, since they are what a call to it would run.
  const free = offered.filter((offer) => !others.some(({ name }) => name === offer.name));
  const fitting = free.filter(({ size, stored }) => stored > 0 || size <= largest());
  const models = [...fitting, ...others];
  return JSON.stringify({ models, gpu: await hasGpu(), threads: threads() });
}

/** The bytes of the largest model to offer on this device. An iPad claims to be a Mac. */
function largest() {
  const isHandheld =
    /Android|iPhone|iPad|Mobi/.test(navigator.userAgent) ||
    matchMedia("(hover: none) and (pointer: coarse)").matches ||
    (/Macintosh/.test(navigator.userAgent) && navigator.maxTouchPoints > 1);
  return isHandheld ? HANDHELD_BYTES : Infinity;
}

/**
 * @param {string} name
 * @param {string} url
 * @param {number} size
 * @param {Progress} progress
 * @param {AbortSignal} cancelled
 */
export async function download(name, url, size, progress, cancelled) {
  const begun = (await shelf.entries()).find(
    (entry) => entry.name === name && entry.source === url,
  );
  const entry = begun ?? { name, source: url, size, stored: 0 };
  await needRoom(size - entry.stored);
  const beside = fetchRuntime(cancelled);

  const stop = new AbortController();
  cancelled.throwIfAborted();
  cancelled.addEventListener("abort", () => stop.abort());
  const watch = () => setTimeout(() => stop.abort(), SILENCE_MS);
  let silence = watch();
  /** @type {Progress} */
  const heard = (stored) => {
    clearTimeout(silence);
    silence = watch();
    progress(stored, size);
  };
  try {
    if (entry.stored < size) {
      const response = await fetch(url, {
        headers: entry.stored > 0 ? { range: `bytes=${entry.stored}-` } : {},
        signal: stop.signal,
        cache: "no-store",
        credentials: "omit",
        referrerPolicy: "no-referrer",
      });
      if (!response.ok || !response.body) throw new Error(`status ${response.status}`);
      // A server may ignore the range and send it all.
      const stored = response.status === 206 ? entry.stored : 0;
      await store({ ...entry, stored }, response.body, heard, stop.signal);
    }
  } finally {
    clearTimeout(silence);
    stop.abort();
  }
  await beside;
}

/**
 * Copies a file, so that it is still there after a reload.
 * @param {string} name
 * @param {File} file
 * @param {Progress} progress
 * @param {AbortSignal} cancelled
 */
export async function copy(name, file, progress, cancelled) {
  if (!(await isGguf(file))) throw new Error("not-gguf");
  if (/-\d{5}-of-(?!00001)\d{5}\.gguf$/i.test(file.name)) throw new Error("split");
  await needRoom(file.size);
  const beside = fetchRuntime(cancelled);
  const entry = { name, source: `${file.size} ${file.lastModified}`, size: file.size, stored: 0 };
  try {
    await store(entry, file.stream(), progress, cancelled);
  } catch (error) {
    await shelf.remove(name);
    throw error;
  }
  await beside;
}

/**
 * Whoever has the weights expects them to run offline, so this draws the runtime into the cache.
 * If it does not come, the first call asks for it again.
 * @param {AbortSignal} cancelled
 */
async function fetchRuntime(cancelled) {
  const { urls } = runtime();
  if (!navigator.serviceWorker?.controller) return keep(urls);
  const draw = async (/** @type {URL} */ url) =>
    (await fetch(url, { signal: cancelled })).body?.pipeTo(new WritableStream());
  await Promise.allSettled(urls.map(draw));
}

const isGguf = async (/** @type {Blob} */ file) => (await file.slice(0, 4).text()) === "GGUF";

/**
 * Also asks the browser not to evict what is stored, which a model is too large to leave to chance.
 * @param {number} bytes
 */
async function needRoom(bytes) {
  navigator.storage?.persist?.().catch(() => {});
  const { quota = Infinity, usage = 0 } = (await navigator.storage?.estimate?.()) ?? {};
  if (bytes > quota - usage) throw new Error("full");
}

/**
 * @param {Entry} entry
 * @param {ReadableStream<Uint8Array<ArrayBuffer>>} rest the bytes after those that `entry` has
 * @param {Progress} progress
 * @param {AbortSignal} signal
 */
async function store(entry, rest, progress, signal) {
  const buffer = new Uint8Array(PIECE);
  let filled = 0;
  const flush = async () => {
    const piece = new Blob([buffer.subarray(0, filled)]);
    // A guest network answers with its sign-in page.
    if (entry.stored === 0 && !(await isGguf(piece))) throw new Error("not-gguf");
    entry = await shelf.append(entry, piece).catch(() => Promise.reject(new Error("full")));
    filled = 0;
  };
  const wrongSize = async () => {
    await shelf.remove(entry.name);
    return new Error("wrong-size");
  };
  /** @param {Uint8Array} chunk */
  const write = async (chunk) => {
    if (entry.stored + filled + chunk.length > entry.size) throw await wrongSize();
    for (let at = 0; at < chunk.length;) {
      const part = chunk.subarray(at, at + PIECE - filled);
      buffer.set(part, filled);
      [at, filled] = [at + part.length, filled + part.length];
      // The last piece waits for the end of the stream, which shows that the size was right.
      if (filled === PIECE && entry.stored + filled < entry.size) await flush();
    }
    progress(entry.stored + filled, entry.size);
  };
  progress(entry.stored, entry.size);
  await rest.pipeTo(new WritableStream({ write }), { signal });
  await flush();
  if (entry.stored !== entry.size) throw await wrongSize();
}
