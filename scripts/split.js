// Trunk's post-build hook: optimises the release page, and moves the code that its first screen does
// not need into a second module, which public/boot.js loads afterwards. Trunk itself cannot split code.

import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { laterFunctions } from "./lib/call-graph.js";
import { LATER } from "./lib/later.js";
import { fail, find, run } from "./lib/shell.js";

const FEATURES = ["--enable-bulk-memory", "--enable-nontrapping-float-to-int"];
const IMPORTS = '"./page_bg.js": import0,';

if (process.env.REFLEXION_RELEASE) {
  const folder = process.env.TRUNK_STAGING_DIR ?? "dist";
  const name = readdirSync(folder).find((file) => /^page-.*_bg\.wasm$/.test(file));
  const page = join(folder, name ?? fail("Trunk made no page."));
  const optimise = [
    page,
    "-o",
    page,
    "-Oz",
    "--skip-pass=inlining-optimizing",
    "--strip-producers",
  ];
  const splitter = find("wasm-split");
  if (splitter) {
    run("wasm-opt", [...optimise, ...FEATURES, "--debuginfo"]);
    split(page, splitter);
  } else {
    console.log("Binaryen's wasm-split is not on PATH, so the page will load in one larger piece.");
    run("wasm-opt", [...optimise, ...FEATURES, "--strip-debug"]);
  }
  // Optimising these would take minutes and gain little, but their names are much of their size.
  for (const worker of ["worker", "importer"].map((name) => join(folder, `${name}_bg.wasm`))) {
    run("wasm-opt", [worker, "-o", worker, ...FEATURES, "--strip-debug", "--strip-producers"]);
  }
}

/**
 * @param {string} page
 * @param {string} splitter the path of wasm-split
 */
function split(page, splitter) {
  // Versions of Binaryen spell names differently, so the list comes from the splitter's own.
  const lister = join(dirname(splitter), "wasm-opt");
  const module = execFileSync(lister, [page, ...FEATURES, "--print-minified", "--quiet"], {
    encoding: "latin1",
    maxBuffer: 1 << 29,
  });
  const [list, rest] = [`${page}.txt`, page.replace("_bg.wasm", "_rest.wasm")];
  writeFileSync(list, laterFunctions(module, LATER).join("\n"));
  run("wasm-split", [page, ...FEATURES, "--split-funcs", `@${list}`, "-o1", page, "-o2", rest]);
  rmSync(list);

  // The bindings have no way to be given further imports.
  const bindings = page.replace("_bg.wasm", ".js");
  const source = readFileSync(bindings, "utf8");
  if (!source.includes(IMPORTS)) fail(`${bindings} no longer lists its imports as it did.`);
  const opened = source.replace(IMPORTS, `${IMPORTS} ...moreImports,`);
  writeFileSync(bindings, `${opened}\nexport const moreImports = {};\n`);
}
