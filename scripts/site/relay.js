// Bundles the relay's client with MQTT.js, less the parts of that which a room never reaches.

import { join } from "node:path";

import { build } from "esbuild";

const STREAMS = "readable-stream/lib/internal/streams";
/** @type {Record<string, string>} the source that stands in for each of these imports */
const STAND_INS = {
  debug: "module.exports = () => () => {};",
  bl: `module.exports = require("bl/BufferList");`,
  "readable-stream": `
    exports.Duplex = require("${STREAMS}/duplex");
    exports.Readable = require("${STREAMS}/readable");
    exports.Writable = require("${STREAMS}/writable");`,
  "./duplexify": "",
  "string_decoder/": "",
  // Only MQTT 5 has topic aliases.
  "../topic-alias-send": "",
  // The client is in a worker already.
  "worker-timers": "",
  "../../package.json": "",
  // The usual stand-in waits for a timer, and so would every message.
  "process/": "exports.nextTick = (call, ...args) => queueMicrotask(() => call(...args));",
  "node-globals": `export { Buffer } from "buffer"; export { default as process } from "process/";`,
};

/** @type {import("esbuild").Plugin} */
const standIns = {
  name: "stand-ins",
  setup(bundler) {
    const [filter, namespace] = [/./, "stand-in"];
    bundler.onResolve({ filter }, ({ path }) =>
      Object.hasOwn(STAND_INS, path) ? { path, namespace } : undefined,
    );
    bundler.onLoad({ filter, namespace }, ({ path }) => ({
      contents: STAND_INS[path],
      resolveDir: ".",
    }));
  },
};

const outdir = join(process.env.TRUNK_STAGING_DIR ?? "dist", "relay");
await build({ entryPoints: ["public/relay/link.js"], outdir, format: "esm", minify: true });
const { metafile } = await build({
  entryPoints: ["public/relay/worker.js"],
  outdir,
  bundle: true,
  minify: true,
  legalComments: "none",
  metafile: true,
  inject: ["node-globals"],
  plugins: [standIns],
});

/** The packages in the bundle, by their paths under node_modules, for licences.js. */
export const bundled = new Set(
  Object.keys(metafile.inputs).flatMap(
    (path) => /^node_modules\/((.*node_modules\/)?(@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? [],
  ),
);
