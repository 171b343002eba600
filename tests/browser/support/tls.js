// Servers on loopback whose certificate nobody has signed.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:https";

/** A new key and its certificate, in one PEM text. */
export function certificate() {
  const flags = "req -x509 -newkey rsa:2048 -nodes -keyout - -days 1 -subj /CN=127.0.0.1";
  return execFileSync("openssl", flags.split(" "), { stdio: "pipe" });
}

/** As `listen`, over https. */
export async function listenSecurely(port, path, handler) {
  const pem = certificate();
  const server = createServer({ key: pem, cert: pem }, handler).listen(port, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `https://127.0.0.1:${server.address().port}${path}`,
    close: () => server.close().closeAllConnections(),
  };
}
