// npm start [-- --port 8000 --quick]

import { parseArgs } from "node:util";

import { build } from "./lib/build.js";
import { fail } from "./lib/shell.js";

// Not 8080 or 8000, where llama.cpp and vLLM listen.
const DEFAULT_PORT = "4173";

const { values } = parseArgs({ options: { port: { type: "string" }, quick: { type: "boolean" } } });
const port = values.port ?? process.env.PORT ?? DEFAULT_PORT;
if (!/^\d+$/.test(port) || Number(port) > 65535) fail(`"${port}" is not a port number.`);

build(values);
const { serve } = await import("./lib/serve.js");
const site = await serve({ port: Number(port) }).catch((/** @type {Error} */ error) =>
  fail(`Cannot serve on port ${port} (${error.message}). Try: npm start -- --port 4174`),
);
console.log(`\nReflexion Playground is at ${site.url}`);
