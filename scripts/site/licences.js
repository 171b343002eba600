// Writes licences.txt, with the notices of everything in the site.

import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { bundled } from "./relay.js";

/**
 * @typedef {{ name: string, version: string, license: string, folder: string, source: string }} Part
 * @typedef {{ pkg: string, dep_kinds: { kind: string | null }[] }} Dependency
 */

const PACKAGES = [
  "@fontsource-variable/inter",
  "@wllama/wllama",
  "@wllama/wllama-compat",
  "acorn",
  "pyodide",
  ...bundled,
];
const NOTICE = /^(licen[cs]e|copying|copyright|notice|unlicense)/i;
/** The packages of these two do not hold the licences of what they are compiled from. */
const COMPILED = `Pyodide is included with its source unchanged. Its source is at https://github.com/pyodide/pyodide, and its
licence at https://mozilla.org/MPL/2.0/. It holds CPython, copyright Python Software Foundation,
under https://docs.python.org/3/license.html.

wllama holds llama.cpp, copyright the ggml authors, under the MIT licence:
https://github.com/ggml-org/llama.cpp/blob/master/LICENSE.`;

const parts = [...PACKAGES.map(npmPackage), ...crates()];
/** @type {Map<string, { text: string, names: string[] }>} many parts have the same text */
const notices = new Map();
for (const { name, folder } of parts) {
  for (const file of readdirSync(folder, { withFileTypes: true })) {
    if (!file.isFile() || !NOTICE.test(file.name)) continue;
    const text = readFileSync(join(folder, file.name), "utf8").trimEnd();
    const words = text.replace(/\s+/g, "");
    notices.set(words, { text, names: [...(notices.get(words)?.names ?? []), name] });
  }
}
const sections = [
  `Reflexion Playground\n\n${readFileSync("LICENSE", "utf8").trim()}`,
  `It includes:\n\n${parts.map((it) => `${it.name} ${it.version} (${it.license}) ${it.source}`).join("\n")}`,
  COMPILED,
  ...[...notices.values()].map(({ text, names }) => `${names.join(", ")}\n\n${text}`),
];
writeFileSync(
  join(process.env.TRUNK_STAGING_DIR ?? "dist", "licences.txt"),
  `${sections.join(`\n\n${"=".repeat(80)}\n`)}\n`,
);

/** @type {(path: string) => Part} */
function npmPackage(path) {
  const folder = join("node_modules", path);
  const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const { name, version, license, homepage = "" } = manifest;
  return { name, version, license, folder, source: homepage };
}

/** @returns {Part[]} those that are linked in: no macro, and nothing for tests or build scripts */
function crates() {
  const args = "metadata --locked --format-version 1 --filter-platform wasm32-unknown-unknown";
  /** @type {{ packages: any[], workspace_members: string[], resolve: { nodes: { id: string, deps: Dependency[] }[] } }} */
  const {
    packages,
    workspace_members: ours,
    resolve,
  } = JSON.parse(execFileSync("cargo", args.split(" "), { encoding: "utf8", maxBuffer: 1 << 28 }));
  const macros = packages.filter((it) => it.targets[0].kind.includes("proc-macro"));
  const linked = new Set(ours);
  for (const id of linked) {
    for (const { pkg, dep_kinds } of resolve.nodes.find((node) => node.id === id)?.deps ?? []) {
      const isNormal = dep_kinds.some(({ kind }) => kind === null);
      if (isNormal && !macros.some((it) => it.id === pkg)) linked.add(pkg);
    }
  }
  return packages
    .filter(({ id }) => linked.has(id) && !ours.includes(id))
    .map(({ name, version, license, manifest_path, repository }) => ({
      name,
      version,
      license,
      folder: dirname(manifest_path),
      source: repository ?? "",
    }));
}
