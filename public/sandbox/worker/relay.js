// The script of the sandboxed frame. It starts and ends workers, and never listens to them.

/** @type {Map<number, Worker>} */
const workers = new Map();

addEventListener("message", ({ source, data, ports: [port] }) => {
  if (source !== parent) return;
  if ("start" in data) {
    const worker = new Worker(data.url, { type: "module" });
    worker.onerror = (event) => event.preventDefault();
    worker.postMessage(null, [port]);
    workers.set(data.start, worker);
  } else if ("end" in data) {
    workers.get(data.end)?.terminate();
    workers.delete(data.end);
  } else {
    port.postMessage({});
  }
});

export {};
