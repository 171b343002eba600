// Cuts Inter down to what the first screen and a room's café need, about a third of its
// size. style/font.css fetches the whole font only for text that needs more.

import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";

import subsetFont from "subset-font";

const folder = join(process.env.TRUNK_STAGING_DIR ?? "dist", "font");
const ascii = String.fromCharCode(...Array.from({ length: 95 }, (_, offset) => 32 + offset));
const whole = await readFile(join(folder, "inter-latin-wght-normal.woff2"));
const core = await subsetFont(whole, `${ascii}·×é–—‘’“”…`, {
  targetFormat: "woff2",
  variationAxes: { wght: { min: 400, max: 700 } },
});
await writeFile(join(folder, "inter-core.woff2"), core);
