// wllama, with one model loaded at a time.

import { keep } from "../keep.js";
import { hasGpu, runtime, threads } from "./builds.js";

/** @import { Wllama } from "@wllama/wllama" */

const CONTEXT_TOKENS = 4096;
/** The runtime hears of a stop only between batches, and a processor is slow at one. */
const BATCH_TOKENS = { cpu: 32, gpu: 512 };

/** @type {{ id: string, wllama: Wllama } | undefined} */
let current;
/** @type {ReturnType<typeof download> | undefined} */
let files;
let failures = 0;

/** Fetches the runtime, once for all the calls that wait. It fails only for want of a network. */
export function fetchRuntime() {
  return (files ??= download().catch((error) => {
    files = undefined;
    failures += 1;
    throw error;
  }));
}

/** wllama's own worker would fetch these past the offline cache, and hang if they did not come. */
async function download() {
  const get = async (/** @type {URL} */ url) => {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`${url}: status ${response.status}`);
    return response.arrayBuffer();
  };
  const { urls } = runtime();
  const [wasm, glue] = urls;
  const binary = new Blob([await get(wasm)], { type: "application/wasm" });
  const code = glue && new TextDecoder().decode(await get(glue));
  // A browser remembers that an import has failed, so each new try takes a new address.
  /** @type {typeof import("@wllama/wllama")} */
  const library = await import(new URL(`vendor/wllama.js?${failures}`, import.meta.url).href);
  keep(urls);
  return { library, wasm: URL.createObjectURL(binary), code };
}

/**
 * @param {string} id differs for different weights
 * @param {Blob} weights
 */
export async function load(id, weights) {
  if (current?.id === id) return current.wllama;
  if (await hasGpu()) {
    // A GPU may lack the memory or a feature, and the processor still serve.
    const wllama = await start(id, weights, "gpu").catch((error) => {
      if (error.type === "model_not_loaded") throw error;
    });
    if (wllama) return wllama;
  }
  return start(id, weights, "cpu");
}

/**
 * @param {string} id
 * @param {Blob} weights
 * @param {"cpu" | "gpu"} device
 */
async function start(id, weights, device) {
  await unload();
  const { library, wasm, code } = await fetchRuntime();
  /** @type {string[]} llama.cpp gives its reasons only in its log. */
  const errors = [];
  const quiet = () => {};
  const error = (/** @type {unknown} */ line) => errors.length < 2 && errors.push(String(line));
  const wllama = new library.Wllama(
    { default: wasm },
    {
      logger: { debug: quiet, log: quiet, warn: quiet, error },
      // Its own store is never used, and it refuses to start without one, as on plain http.
      cacheManager: /** @type {any} */ ({}),
    },
  );
  // Left to itself, it would fetch this build from a CDN.
  wllama.setCompat(code ? { wasm, worker: { code } } : null, "firefox_safari");
  current = { id, wllama };
  try {
    await wllama.loadModel([weights], {
      n_ctx: CONTEXT_TOKENS,
      n_batch: BATCH_TOKENS[device],
      n_parallel: 1,
      n_threads: threads(),
      n_gpu_layers: device === "cpu" ? 0 : undefined,
      warmup: false,
    });
    if (!wllama.getLoadedContextInfo().n_vocab) throw new Error("the weights could not be loaded");
    return wllama;
  } catch (cause) {
    await unload();
    throw errors.length > 0 ? new Error(errors.join(" "), { cause }) : cause;
  }
}

/** Ends the runtime's worker, and with it whatever waits for that. */
export async function unload() {
  const wllama = current?.wllama;
  current = undefined;
  await wllama?.exit();
}
