// Fetches a language's files, which the sandbox cannot do for itself.

import { keep } from "../keep.js";

/** @import { Files, Language, Progress } from "./protocol.js" */

const SILENCE_MS = 120_000;

/**
 * @param {Language} language
 * @param {Progress} progress
 * @returns {Promise<Files>}
 */
export async function download(language, progress) {
  const stop = new AbortController();
  const watch = () => setTimeout(() => stop.abort(new Error("the server is silent")), SILENCE_MS);
  let silence = watch();
  try {
    // The build lists the sizes, since a server that compresses reports other ones.
    const manifest = await get("files.json", stop.signal, () => {});
    const listing = JSON.parse(new TextDecoder().decode(manifest));
    if (
      listing.build !== parent.document.querySelector("meta[name=build]")?.getAttribute("content")
    ) {
      throw new Error("the site has a new version, so reload the page");
    }
    /** @type {[string, number][]} */
    const sizes = Object.entries(listing[language]);
    const total = sizes.reduce((sum, [, size]) => sum + size, 0);
    let loaded = 0;
    const count = (/** @type {number} */ bytes) => {
      if (stop.signal.aborted) return;
      clearTimeout(silence);
      silence = watch();
      progress(Math.min((loaded += bytes), total), total);
    };
    count(0);
    const files = sizes.map(async ([path, size]) => {
      const bytes = await get(path, stop.signal, count);
      if (bytes.byteLength === size) return [path, bytes];
      throw new Error(`${path} has ${bytes.byteLength} bytes, not ${size}`);
    });
    const all = Object.fromEntries(await Promise.all(files));
    keep(Object.keys(all).map((path) => new URL(path, import.meta.url)));
    return all;
  } finally {
    clearTimeout(silence);
    stop.abort();
  }
}

/**
 * @param {string} path
 * @param {AbortSignal} signal
 * @param {(bytes: number) => void} count
 */
async function get(path, signal, count) {
  try {
    // Revalidating keeps a cache from mixing the files of two builds.
    const response = await fetch(path, { signal, cache: "no-cache" });
    if (!response.ok || !response.body) throw new Error(`status ${response.status}`);
    const reader = response.body.getReader();
    const chunks = [];
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      chunks.push(read.value);
      count(read.value.length);
    }
    return await new Blob(chunks).arrayBuffer();
  } catch (cause) {
    throw new Error(`${path}: ${/** @type {Error} */ (cause).message}`, { cause });
  }
}
