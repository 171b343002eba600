// The script of the sandboxed frame. It starts and ends workers, and never listens to them.

/** @import { Setup } from "../protocol.js" */

/** @type {Map<number, Worker>} */
const workers = new Map();
/** @type {Record<string, Setup>} by bundle. Each worker's copy is made here, not by the page. */
const setups = {};

/** @type {Promise<WebAssembly.Module | undefined> | undefined} Python, compiled once for all */
let compiled;

addEventListener("message", async ({ source, data, ports: [port] }) => {
  if (source !== parent) return;
  if ("start" in data) {
    const { main } = data.changes;
    const setup = (setups[main] = { ...setups[main], ...data.changes });
    const worker = new Worker(data.url, { type: "module" });
    worker.onerror = (event) => event.preventDefault();
    workers.set(data.start, worker);
    const wasm = setup.files["vendor/pyodide.asm.wasm"];
    // In a message of its own, since a browser may refuse to pass it to another origin.
    if (wasm) worker.postMessage(await (compiled ??= compile(wasm)));
    worker.postMessage(setup, [port]);
  } else if ("end" in data) {
    workers.get(data.end)?.terminate();
    workers.delete(data.end);
  } else {
    port.postMessage({});
  }
});

/** @param {ArrayBuffer} wasm */
function compile(wasm) {
  // The worker then compiles it, and can report why that fails.
  return WebAssembly.compile(wasm).catch(() => undefined);
}

export {};
