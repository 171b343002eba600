// Trunk's post-build hook: puts Pyodide and the JavaScript parser beside the sandbox, and lists
// the files that each language needs with their sizes, for the progress bar.

import { copyFileSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

const folder = join(process.env.TRUNK_STAGING_DIR ?? "dist", "sandbox");
const PACKAGES = {
  python: [
    "pyodide/pyodide.mjs",
    "pyodide/pyodide.asm.mjs",
    "pyodide/pyodide.asm.wasm",
    "pyodide/pyodide-lock.json",
    "pyodide/python_stdlib.zip",
  ],
  javascript: ["acorn/dist/acorn.mjs"],
};

mkdirSync(join(folder, "vendor"), { recursive: true });
copyFileSync("node_modules/acorn/LICENSE", join(folder, "vendor", "acorn-LICENSE"));
rmSync(join(folder, "protocol.d.ts"));

const own = readdirSync(folder, { recursive: true, encoding: "utf8" })
  .map((path) => path.replaceAll("\\", "/"))
  .filter((path) => /\.(js|py)$/.test(path));
const manifest = Object.entries(PACKAGES).map(([language, sources]) => {
  const paths = own.filter((path) => ["worker", language].includes(path.split("/")[0]));
  for (const source of sources) {
    paths.push(`vendor/${basename(source)}`);
    copyFileSync(join("node_modules", source), join(folder, "vendor", basename(source)));
  }
  const sizes = paths.map((path) => [path, statSync(join(folder, path)).size]);
  return [language, Object.fromEntries(sizes)];
});
const listing = { build: "0", ...Object.fromEntries(manifest) };
writeFileSync(join(folder, "files.json"), JSON.stringify(listing));
