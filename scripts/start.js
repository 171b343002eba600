// npm start [-- --port 8000 --host --quick]

import { launch } from "../server/launch.js";
import { build } from "./lib/build.js";

await launch("npm start --", {
  more: { quick: "Build without optimising: sooner, but larger and slower." },
  build: (switches) => build({ quick: switches.has("quick") }),
});
