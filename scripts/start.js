// npm start [-- --port 8000 --host --quick]

import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";

import { launch } from "../server/launch.js";
import { root, run } from "./lib/shell.js";

const dist = join(root, "dist");

await launch("npm start --", {
  more: { quick: "Build without optimising, even with --host or after npm run build." },
  build: ({ switches, isShared }) => {
    const holdsRelease =
      existsSync(dist) && readdirSync(dist).some((file) => file.endsWith("_later.wasm"));
    // Phones need the small page, and a release that is in dist/ may be about to be published.
    const quick = switches.has("quick") || !(isShared || holdsRelease);
    run("node", ["scripts/build.js", ...(quick ? ["--quick"] : [])]);
    if (quick) console.log("This build is not optimised. For one to publish, run: npm run build");
  },
});
