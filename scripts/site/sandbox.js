// Makes one script of each language's harness and its library, puts Pyodide
// beside them, and lists the files that each language needs with their sizes, for the progress bar.

import { copyFileSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

import { buildSync } from "esbuild";

const folder = join(process.env.TRUNK_STAGING_DIR ?? "dist", "sandbox");
const DATA = {
  python: ["pyodide/pyodide.asm.wasm", "pyodide/pyodide-lock.json", "pyodide/python_stdlib.zip"],
  javascript: [],
};

mkdirSync(join(folder, "vendor"), { recursive: true });
copyFileSync("node_modules/acorn/LICENSE", join(folder, "vendor", "acorn-LICENSE"));

const own = readdirSync(folder, { recursive: true, encoding: "utf8" }).map((path) =>
  path.replaceAll("\\", "/"),
);
const manifest = Object.entries(DATA).map(([language, sources]) => {
  bundle(language);
  const paths = [`${language}.js`, "worker/boot.js", "worker/relay.js"];
  paths.push(...own.filter((path) => path.startsWith(`${language}/`) && path.endsWith(".py")));
  for (const source of sources) {
    paths.push(`vendor/${basename(source)}`);
    copyFileSync(join("node_modules", source), join(folder, "vendor", basename(source)));
  }
  const sizes = paths.map((path) => [path, statSync(join(folder, path)).size]);
  return [language, Object.fromEntries(sizes)];
});
const listing = { build: "0", ...Object.fromEntries(manifest) };
writeFileSync(join(folder, "files.json"), JSON.stringify(listing));

for (const path of ["protocol.d.ts", "javascript", "python/main.js", "worker/reporter.js"]) {
  rmSync(join(folder, path), { recursive: true });
}

/**
 * Writes the script that public/sandbox/worker/boot.js runs.
 * @param {string} language
 */
function bundle(language) {
  buildSync({
    entryPoints: [`public/sandbox/${language}/main.js`],
    outfile: join(folder, `${language}.js`),
    bundle: true,
    globalName: "harness",
    banner: { js: '"use strict";' },
    minifyWhitespace: true,
    // Pyodide reaches for these only under Node.
    external: ["node:*", "ws"],
    // Only a name: Pyodide is given its files from memory.
    define: { "import.meta.url": '"https://sandbox.invalid/"' },
  });
}
