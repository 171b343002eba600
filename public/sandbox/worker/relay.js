// The script of the sandboxed frame. It starts and ends workers, and never listens to them.

/** @type {Map<number, Worker>} */
const workers = new Map();

/** @type {Promise<WebAssembly.Module | undefined> | undefined} Python, compiled once for all */
let compiled;

addEventListener("message", async ({ source, data, ports: [port] }) => {
  if (source !== parent) return;
  if ("start" in data) {
    const worker = new Worker(data.url, { type: "module" });
    worker.onerror = (event) => event.preventDefault();
    workers.set(data.start, worker);
    // In a message of its own, since a browser may refuse to pass it to another origin.
    if (data.wasm) worker.postMessage(await (compiled ??= compile(data.wasm)));
    worker.postMessage(null, [port]);
  } else if ("end" in data) {
    workers.get(data.end)?.terminate();
    workers.delete(data.end);
  } else {
    port.postMessage({});
  }
});

/** @param {Blob} wasm */
function compile(wasm) {
  // The worker then compiles it, and can report why that fails.
  return wasm
    .arrayBuffer()
    .then(WebAssembly.compile)
    .catch(() => undefined);
}

export {};
