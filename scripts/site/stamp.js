// Gives a built site its identity, and gives the service worker the list of its files.

import { createHash } from "node:crypto";
import { readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** @typedef {{ hash: string, size: number, part: string }} File */

const SERVICE_WORKER = "service-worker.js";
/** What is too large to fetch unasked, by part. Every other file is of the part `core`. */
const LARGE = {
  python: /^sandbox\/(python\.js$|vendor\/(pyodide|python))/,
  model: /^model\/vendor\/wllama\.wasm$/,
  "model-compat": /^model\/vendor\/compat\./,
};
/** Where a file says which build it is of. Each finds an earlier stamp too. */
const STAMPS = {
  "index.html": /(?<=<meta name="?build"? content="?)\w+/,
  "sandbox/index.html": /(?<=<meta name="build" content=")\w+/,
  "sandbox/files.json": /(?<="build":")\w+/,
  "worker.js": /(?<=\nexport const build = ")\w+/,
  "importer.js": /(?<=\nexport const build = ")\w+/,
};

/**
 * @param {string} folder a built site
 * @returns {string} the build's id, which changes with any file
 */
export function stamp(folder) {
  const read = (/** @type {string} */ path) => readFileSync(join(folder, path), "utf8");
  /** @type {(path: string, place: RegExp, value: string) => void} */
  const fill = (path, place, value) => {
    if (!place.test(read(path))) throw new Error(`${path} has no place for its stamp.`);
    const text = read(path).replace(place, () => value);
    writeFileSync(join(folder, path), text);
  };
  /** @type {(build: string, files: object) => void} */
  const tellWorker = (build, files) =>
    fill(SERVICE_WORKER, /(?<=^const SITE = ).*$/m, `${JSON.stringify({ build, files })};`);

  for (const path of ["worker.js", "importer.js"]) {
    if (read(path).includes("\nexport const build = ")) continue;
    writeFileSync(join(folder, path), `${read(path)}\nexport const build = "0";\n`);
  }
  const stamped = Object.entries(STAMPS);
  for (const [path, place] of stamped) fill(path, place, "0");
  tellWorker("0", {});

  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((path) => path.replaceAll("\\", "/"))
    // Many servers refuse to serve hidden files, and weights have a store of their own.
    .filter((path) => !/(^|\/)\.|\.gguf$/.test(path) && statSync(join(folder, path)).isFile())
    .sort();
  const files = Object.fromEntries(paths.map((path) => [path, describe(folder, path)]));
  const build = sha256(JSON.stringify(files)).slice(0, 16);

  for (const [path, place] of stamped) {
    fill(path, place, build);
    files[path] = describe(folder, path);
  }
  delete files[SERVICE_WORKER];
  tellWorker(build, files);
  return build;
}

/**
 * @param {string} folder
 * @param {string} path
 * @returns {File}
 */
function describe(folder, path) {
  const bytes = readFileSync(join(folder, path));
  const part = Object.entries(LARGE).find(([, pattern]) => pattern.test(path))?.[0] ?? "core";
  return { hash: sha256(bytes), size: bytes.length, part };
}

/** @param {string | Buffer} data */
export function sha256(data) {
  return createHash("sha256").update(data).digest("hex");
}
