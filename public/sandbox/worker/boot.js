// A worker's first script. It loads a language's modules from the bytes that it is sent, and then
// does one order. The port stays in this closure, out of a candidate's reach.

/** @import { Files } from "../protocol.js" */

const IMPORT = /^(import [^;]+ from )"(.+)";$/gm;
/** @type {Record<string, string>} */
const PACKAGES = {
  acorn: "vendor/acorn.mjs",
  pyodide: "vendor/pyodide.mjs",
  "pyodide/pyodide.asm.mjs": "vendor/pyodide.asm.mjs",
};

/** @type {WebAssembly.Module | undefined} */
let compiled;

self.onmessage = ({ data, ports: [port] }) => {
  if (!port) return void (compiled = data);
  self.onmessage = null;
  const send = port.postMessage.bind(port);
  port.onmessage = async ({ data: setup }) => {
    try {
      const { start } = await import(await link(setup.main, setup.files, new Map()));
      const { perform, snapshot } = await start({ ...setup, compiled }, send);
      port.onmessage = ({ data: order }) => perform(order);
      send({ snapshot }, snapshot ? [snapshot] : []);
    } catch (error) {
      send({ failure: String(error) });
    }
  };
};

/**
 * A module at a blob: URL cannot import by a relative path, so each import gets such a URL too.
 * @param {string} path
 * @param {Files} files
 * @param {Map<string, string>} urls the modules that are already linked
 * @returns {Promise<string>}
 */
async function link(path, files, urls) {
  const known = urls.get(path);
  if (known) return known;
  /** @type {Blob | string} */
  let code = files[path];
  if (!path.startsWith("vendor/")) {
    code = await code.text();
    for (const [statement, head, name] of [...code.matchAll(IMPORT)]) {
      const target = PACKAGES[name] ?? new URL(name, `file:///${path}`).pathname.slice(1);
      code = code.replace(statement, `${head}"${await link(target, files, urls)}";`);
    }
  }
  const url = URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
  urls.set(path, url);
  return url;
}

export {};
