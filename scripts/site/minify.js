// Makes three stylesheets of the many, and in a release shrinks them: the first screen's, and those
// that src/later/parts.rs fetches. Trunk's own minifying would undo the places that stamp.js looks for.

import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { buildSync, transformSync } from "esbuild";

import { sha256 } from "./stamp.js";

const LINK = /\s*<link rel="stylesheet" href="([^"]+)"[^>]*>/g;

const folder = process.env.TRUNK_STAGING_DIR ?? "dist";
const minify = process.env.TRUNK_PROFILE === "release";
const read = (/** @type {string} */ path) => readFileSync(join(folder, path), "utf8");

const page = read("index.html");
const sheets = Array.from(page.matchAll(LINK), ([, path]) => path);
const { code } = transformSync(sheets.map(read).join("\n"), { loader: "css", minify });
const name = `style-${sha256(code).slice(0, 16)}.css`;
for (const path of sheets) rmSync(join(folder, path));
writeFileSync(join(folder, name), code);
const link = `\n    <link rel="stylesheet" href="./${name}" />`;
writeFileSync(
  join(folder, "index.html"),
  page.replace(LINK, (_, path) => (path === sheets[0] ? link : "")),
);

const entryPoints = ["style/later.css", "style/phone.css"];
buildSync({ entryPoints, outdir: folder, bundle: true, minify });
