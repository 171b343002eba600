// npm run build [-- --quick]

import { parseArgs } from "node:util";

import { build } from "./lib/build.js";

await build(parseArgs({ options: { quick: { type: "boolean" } } }).values);
