// Which of wllama's two builds this browser can run, and on what.

/**
 * @returns {{ part: string, urls: URL[] }} its name in the offline cache, and its files: the
 *   WebAssembly, and then the script for it if the library does not hold that
 */
export function runtime() {
  const vendor = (/** @type {string} */ name) => new URL(`vendor/${name}`, import.meta.url);
  // Firefox runs the usual build on the processor even without JSPI, and faster than the other.
  const isUsual =
    hasMemory64() && ("Suspending" in WebAssembly || /Firefox\//.test(navigator.userAgent));
  return isUsual
    ? { part: "model", urls: [vendor("wllama.wasm")] }
    : { part: "model-compat", urls: [vendor("compat.wasm"), vendor("compat.js")] };
}

function hasMemory64() {
  try {
    return Boolean(new WebAssembly.Memory(/** @type {any} */ ({ address: "i64", initial: 1n })));
  } catch {
    return false;
  }
}

/** Whether there is a GPU that the runtime can use. One that is emulated is slower than none. */
export async function hasGpu() {
  if (!("Suspending" in WebAssembly) && runtime().part === "model") return false;
  const adapter = await /** @type {any} */ (navigator).gpu?.requestAdapter().catch(() => null);
  return Boolean(adapter) && !(adapter.info?.isFallbackAdapter ?? adapter.isFallbackAdapter);
}

/** Threads share memory, which a browser allows only where the host isolates the page. */
export function threads() {
  return crossOriginIsolated ? Math.max(1, Math.floor(navigator.hardwareConcurrency / 2)) : 1;
}
