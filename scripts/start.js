// npm start [-- --port 8000 --host --quick]

import { existsSync } from "node:fs";
import { join } from "node:path";

import { launch } from "../server/launch.js";
import { binaries } from "./lib/cargo.js";
import { run } from "./lib/shell.js";
import { ensureRust } from "./lib/tools.js";

await launch("npm start --", {
  more: { quick: "Build without optimising, even with --host or after npm run build." },
  build: ({ switches, isShared }) => {
    ensureRust();
    // Phones need the small page, and a release that is in dist/ may be about to be published.
    const wantsRelease = isShared || existsSync(join(binaries(true), "page.wasm"));
    const quick = switches.has("quick") || !wantsRelease;
    run("node", ["scripts/build.js", ...(quick ? ["--quick"] : [])]);
    if (quick) console.log("This build is large and slow. For the real one, run: npm run build");
  },
});
