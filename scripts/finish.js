// Trunk's post-build hook. Trunk would run several hooks at once, but the stamp must come last.

import { stamp } from "./lib/stamp.js";

await import("./font.js");
await import("./sandbox.js");
await import("./model.js");
await import("./licences.js");
await import("./split.js");
await import("./minify.js");
stamp(process.env.TRUNK_STAGING_DIR ?? "dist");
