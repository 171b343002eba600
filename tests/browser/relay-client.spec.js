// The page's client of a relay: when it connects, and what it says when it cannot.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";

import { WebSocketServer } from "ws";

import { listen } from "../../scripts/lib/serve.js";
import { expect, joinRoom, openRoom, press, ready, startRelay, test } from "./support/live.js";
import { MOSQUITTO, startMosquitto } from "./support/mosquitto.js";

/** What the client first makes of `address`, on any page of the site. */
function firstWord(page, address, topic = "t") {
  return page.evaluate(
    async ([address, topic]) => {
      const { connect } = await import(new URL("relay/link.js", location.href).href);
      return new Promise((resolve) => {
        const link = connect(address, [topic], (kind) => {
          if (kind === "beat") return;
          link.close();
          resolve(kind);
        });
      });
    },
    [address, topic],
  );
}

test("nothing of the relay is fetched or connected before Join", async ({
  app,
  relay,
  model,
  phone,
}) => {
  const fetched = (page) =>
    page.evaluate(
      () =>
        performance.getEntriesByType("resource").filter(({ name }) => name.includes("/relay/"))
          .length,
    );
  expect(await fetched(app)).toBe(0);
  const link = await openRoom(app, model.connection);
  await expect.poll(relay.clients).toBe(1);
  const attendee = await phone(link);
  await attendee.getByLabel("Your name").fill("Ada");
  expect([attendee.workers().length, relay.sockets.length]).toEqual([0, 1]);
  await joinRoom(attendee, "Ada");
  expect([attendee.workers().length, relay.sockets.length]).toEqual([1, 2]);
});

test("each failure has its own name", async ({ app, relay }) => {
  const servers = [];
  async function serveSockets(onConnection) {
    const server = new WebSocketServer({ host: "127.0.0.1", port: 0 }).on(
      "connection",
      onConnection,
    );
    servers.push(server);
    await once(server, "listening");
    return `ws://127.0.0.1:${server.address().port}`;
  }
  const origins = [new URL(relay.url).origin];
  const [full, other] = [
    await startRelay({ origins, limits: { clients: 0, reserved: 0 } }),
    await startRelay(),
  ];
  const files = await listen(0, "", (_, response) => response.writeHead(404).end());
  servers.push(full, other, files);

  const cases = [
    ["up", relay.address],
    ["forbidden", relay.address, "#"],
    ["full", full.address],
    ["unwelcome", other.address],
    ["unreachable", files.url.replace("http", "ws")],
    ["foreign", await serveSockets((socket) => socket.send("Hello"))],
    ["foreign", await serveSockets((socket) => socket.send(Buffer.of(0, 0)))],
    ["silent", await serveSockets(() => {})],
  ];
  const words = await Promise.all(cases.map(([, ...place]) => firstWord(app, ...place)));
  for (const server of servers) server.close();
  expect(words).toEqual(cases.map(([word]) => word));
});

test("a broker's user name and password go in its address", async ({ app }) => {
  test.skip(!MOSQUITTO, "needs Mosquitto");
  const settings = (folder) => {
    execFileSync("mosquitto_passwd", ["-c", "-b", join(folder, "users"), "room", "p@ss/é"]);
    return [`password_file ${join(folder, "users")}`];
  };
  const broker = await startMosquitto({ settings });
  try {
    const as = (who) => firstWord(app, broker.address.replace("//", `//${who}`));
    expect(await as("")).toBe("denied");
    expect(await as("room:wrong@")).toBe("denied");
    expect(await as(`room:${encodeURIComponent("p@ss/é")}@`)).toBe("up");
  } finally {
    await broker.close();
  }
});

test("an address that cannot work is refused with the reason", async ({ page, site }) => {
  await page.goto(`${site.url}#/room`);
  await ready(page);
  for (const [address, reason] of [
    ["mqtt://127.0.0.1:1883", "only over WebSocket"],
    ["ws://", "not a broker’s address"],
    ["my broker", "not a broker’s address"],
  ]) {
    await page.getByLabel("Broker address").fill(address);
    await press(page, "Open a room");
    await expect(page.locator("main.room-setup")).toContainText(reason);
  }
});

test("a phone whose client did not come says so, and joins when it does", async ({
  app,
  model,
  phone,
}) => {
  const attendee = await phone(await openRoom(app, model.connection));
  await attendee.context().route("**/relay/worker.js", (route) => route.abort());
  await attendee.getByLabel("Your name").fill("Ada");
  await press(attendee, "Join");
  await expect(attendee.locator(".trouble")).toContainText("could not be loaded");
  await attendee.context().unrouteAll();
  await expect(attendee.locator(".phone textarea")).toBeVisible();
});
