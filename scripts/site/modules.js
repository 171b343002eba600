// Makes the WebAssembly modules that Trunk cannot: the workers, and the parts of a release's page.

import { readFileSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { buildSync } from "esbuild";

import { binaries, compile } from "../lib/cargo.js";
import { fail, run, runBeside, stage } from "../lib/shell.js";

const WORKERS = ["worker", "importer"];
const FEATURES = ["--enable-bulk-memory", "--enable-nontrapping-float-to-int"];
const SPLIT_OFF = /(?<="\.\/)(?:split_)?(\w+)\.wasm(?=")/g;

const folder = process.env.TRUNK_STAGING_DIR ?? "dist";
const release = process.env.TRUNK_PROFILE === "release";

// Trunk would build the workers' package alone, and so compile every dependency a second time.
compile(release, ["--quiet"]);
const built = binaries(release);
await Promise.all(WORKERS.map((name) => bind(join(built, `${name}.wasm`), folder, name)));

if (release) {
  stage("Splitting and shrinking the page");
  for (const part of await splitPage()) optimise(part, ["-Oz", "--skip-pass=inlining-optimizing"]);
  // More than this would take minutes and gain little.
  for (const name of WORKERS) optimise(join(folder, `${name}_bg.wasm`), []);
}

/**
 * Replaces the page that Trunk has made. Leptos's splitter cuts at the marks of src/later/, and
 * must come before wasm-bindgen, where Trunk has no hook.
 * @returns {Promise<string[]>} the paths of the modules
 */
async function splitPage() {
  const script = readdirSync(folder).find((file) => /^page-.*\.js$/.test(file));
  const name = script?.slice(0, -".js".length) ?? fail("Trunk made no page.");
  const work = join(built, "split");
  rmSync(work, { recursive: true, force: true });
  run("wasm-split-cli", [join(built, "page.wasm"), work, "--out-name", "page"]);
  await bind(join(work, "page.wasm"), work, "page", ["--keep-lld-exports", "--no-demangle"]);

  // Each file is named after its build, since the parts of two builds do not fit together.
  const files = [`${name}_bg.wasm`];
  renameSync(join(work, "page_bg.wasm"), join(folder, files[0]));
  // The loader names a module for each part, and a chunk for the code that some of them share.
  const loader = join(work, "__wasm_split.js");
  const adopt = (/** @type {string} */ made, /** @type {string} */ part) => {
    const file = `${name}_${part}_later.wasm`;
    renameSync(join(work, made), join(folder, file));
    files.push(file);
    return file;
  };
  writeFileSync(loader, readFileSync(loader, "utf8").replace(SPLIT_OFF, adopt));
  buildSync({
    entryPoints: [join(work, "page.js")],
    outfile: join(folder, `${name}.js`),
    bundle: true,
    format: "esm",
    minify: true,
    // wasm-bindgen imports the loader once for each part, which does no harm.
    logOverride: { "duplicate-object-key": "silent" },
  });
  return files.map((file) => join(folder, file));
}

/** @type {(module: string, into: string, name: string, flags?: string[]) => Promise<void>} */
function bind(module, into, name, flags = []) {
  const output = ["--target=web", "--no-typescript", "--out-dir", into, "--out-name", name];
  return runBeside("wasm-bindgen", [module, ...output, ...flags]);
}

/** @type {(module: string, passes: string[]) => void} */
function optimise(module, passes) {
  const strip = ["--strip-debug", "--strip-producers"];
  run("wasm-opt", [module, "-o", module, ...FEATURES, ...passes, ...strip]);
}
