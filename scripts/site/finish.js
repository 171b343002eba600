// Trunk's post-build hook. Trunk would run several hooks at once, but these steps have an order.

import { stamp } from "./stamp.js";

await import("./font.js");
await import("./sandbox.js");
await import("./model.js");
await import("./relay.js");
await import("./licences.js");
await import("./modules.js");
await import("./minify.js");
stamp(process.env.TRUNK_STAGING_DIR ?? "dist");
