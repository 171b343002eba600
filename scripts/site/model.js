// Puts wllama, the runtime of the model in the page, beside its glue.

import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";

const folder = join(process.env.TRUNK_STAGING_DIR ?? "dist", "model");
const FILES = {
  "wllama.js": "wllama/esm/index.min.js",
  "wllama.wasm": "wllama/esm/wasm/wllama.wasm",
  "compat.js": "wllama-compat/wasm/wllama.js",
  "compat.wasm": "wllama-compat/wasm/wllama.wasm",
  LICENCE: "wllama/LICENCE",
};

mkdirSync(join(folder, "vendor"), { recursive: true });
for (const [name, source] of Object.entries(FILES)) {
  copyFileSync(join("node_modules", "@wllama", source), join(folder, "vendor", name));
}
