// Starts Pyodide, within its limits, and hands the order to the harness.

import { loadPyodide } from "pyodide";
// @ts-expect-error The package has no types for this file.
import createPyodideModule from "pyodide/pyodide.asm.mjs";

import { reporter } from "../worker/reporter.js";

/** @import { Files, News, Order, Setup } from "../protocol.js" */
/** @import { PyodideAPI } from "pyodide" */

const MEMORY_BYTES = 256 * 1024 * 1024;
const PAGE_BYTES = 64 * 1024;
/** Only a name: `serve` answers for it. */
const INDEX = "https://sandbox.invalid/";

/**
 * @param {Setup & { compiled?: WebAssembly.Module }} setup
 * @param {(news: News) => void} send
 */
export async function start({ files, compiled, snapshot, wantsSnapshot }, send) {
  const memory = capMemory();
  const restoreFetch = serve(files, compiled);
  const pyodide = await loadPyodide({
    indexURL: INDEX,
    lockFileContents: new TextDecoder().decode(files["vendor/pyodide-lock.json"]),
    createPyodideModule,
    // The order of a set is then the same in every visit.
    env: { PYTHONHASHSEED: "0" },
    _makeSnapshot: wantsSnapshot,
    _loadSnapshot: snapshot,
  });
  restoreFetch();
  if (!snapshot) installHarness(pyodide, files);
  const made = wantsSnapshot ? pyodide.makeMemorySnapshot().buffer : undefined;

  const report = reporter(send);
  pyodide.setStdin({ read: () => report.halt("input") });
  pyodide.setStdout({ write: report.write });
  pyodide.setStderr({ write: report.write });
  const harness = pyodide.pyimport("harness");
  harness.wake();
  // Pyodide prints a traceback as it dies, which must not count as the program's output.
  for (const level of /** @type {const} */ (["error", "warn"])) console[level] = () => {};

  /** @param {Order} order */
  function perform(order) {
    const { parse } = JSON;
    try {
      harness.perform(JSON.stringify(order), (/** @type {string} */ it) => report.tell(parse(it)));
    } catch (error) {
      report.end(memory.refused ? "memory" : causeOfDeath(error), { text: summary(error) });
    }
  }
  return { perform, snapshot: made };
}

/**
 * @param {PyodideAPI} pyodide
 * @param {Files} files
 */
function installHarness(pyodide, files) {
  for (const [path, bytes] of Object.entries(files)) {
    if (!path.endsWith(".py")) continue;
    pyodide.FS.mkdirTree(`/${path.slice(0, path.lastIndexOf("/"))}`);
    pyodide.FS.writeFile(`/${path}`, new Uint8Array(bytes));
  }
  pyodide.runPython(`
    import sys
    sys.path.append("/python")
    import harness
    sys.path.remove("/python")
    harness.preload()`);
}

/**
 * Answers Pyodide's requests for its own files from memory.
 * @param {Files} files
 * @param {WebAssembly.Module} [module]
 */
function serve(files, module) {
  const { fetch } = self;
  if (module) {
    WebAssembly.instantiateStreaming = async (_, imports) => {
      return { module, instance: await WebAssembly.instantiate(module, imports) };
    };
  }
  const headers = { "content-type": "application/wasm" };
  self.fetch = async (url) =>
    new Response(files[String(url).replace(INDEX, "vendor/")], { headers });
  return () => (self.fetch = fetch);
}

/** When its memory cannot grow, Python raises a plain MemoryError. */
function capMemory() {
  const state = { refused: false };
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (/** @type {number} */ pages) {
    state.refused = this.buffer.byteLength + pages * PAGE_BYTES > MEMORY_BYTES;
    if (state.refused) throw new RangeError("The sandbox has no more memory.");
    return grow.call(this, pages);
  };
  return state;
}

/** @param {unknown} error */
function causeOfDeath(error) {
  if (/call stack size|too much recursion/i.test(summary(error))) return "stack";
  return /^Exit|\bexit\(/.test(summary(error)) ? "exit" : "crash";
}

/** @param {unknown} error */
function summary(error) {
  const { name, message } = Object(error);
  return `${name}: ${String(message).trim().split("\n").at(-1)}`.slice(0, 300);
}
