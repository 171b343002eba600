// Mosquitto on loopback, as a broker that is not the package's own.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";

import { listen } from "../../../scripts/lib/serve.js";
import { find } from "../../../scripts/lib/shell.js";
import { certificate } from "./tls.js";

/** Debian puts it where only root's PATH looks. */
const INSTALLED = find("mosquitto") ?? ["/usr/sbin/mosquitto"].find(existsSync);
/** Where `$MOSQUITTO` names it, its tests are never skipped. */
export const MOSQUITTO = process.env.MOSQUITTO || INSTALLED;

/** `settings(folder)` gives further lines of its configuration. */
export async function startMosquitto({
  settings = () => ["allow_anonymous true"],
  isSecure = false,
} = {}) {
  const folder = mkdtempSync(join(tmpdir(), "mosquitto-"));
  const free = await listen(0, "", () => {});
  const { port } = new URL(free.url);
  free.close();
  const lines = [
    `user ${userInfo().username}`,
    ...settings(folder),
    // Some versions do not start with a WebSocket listener alone.
    `listener 0 ${join(folder, "socket")}`,
    `listener ${port} 127.0.0.1`,
    "protocol websockets",
    "socket_domain ipv4",
  ];
  if (isSecure) {
    const pem = join(folder, "broker.pem");
    writeFileSync(pem, certificate());
    lines.push(`certfile ${pem}`, `keyfile ${pem}`);
  }
  const configuration = join(folder, "mosquitto.conf");
  writeFileSync(configuration, `${lines.join("\n")}\n`);

  let broker;
  function start() {
    broker = spawn(MOSQUITTO, ["-c", configuration], { stdio: ["ignore", "ignore", "pipe"] });
    let said = "";
    return new Promise((resolve, reject) => {
      broker.stderr.on("data", (text) => / running\n/.test((said += text)) && resolve());
      broker.on("error", reject);
      broker.on("close", () => reject(new Error(`Mosquitto did not start:\n${said}`)));
    });
  }
  async function stop() {
    if (broker.kill("SIGKILL")) await once(broker, "close");
  }
  await start();
  return {
    address: `${isSecure ? "wss" : "ws"}://127.0.0.1:${port}/`,
    start,
    stop,
    async close() {
      await stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
