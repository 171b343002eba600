// A live room as a teacher and an attendee use it. Tests and the benchmark share this.

import { once } from "node:events";
import { createServer } from "node:http";

import { embedRelay } from "../../server/relay/embed.js";
import { connect, ready } from "./browser.js";

/** @typedef {import("@playwright/test").Page} Page */

/** A small phone. */
export const PHONE = { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true };

/**
 * Serves files on loopback with the package's relay beside them. The relay can be stopped alone.
 * @param {import("node:http").RequestListener} files
 * @param {Parameters<typeof embedRelay>[1]} [options]
 * @param {(relay: Awaited<ReturnType<typeof embedRelay>>) => void} [onStart]
 */
export async function serveWithRelay(files, options = {}, onStart = () => {}) {
  /** @type {Awaited<ReturnType<typeof embedRelay>> | undefined} */
  let relay;
  const server = createServer((request, response) => {
    if (!relay?.answer(request, response)) files(request, response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const place = `127.0.0.1:${port}${options.base ?? "/"}`;

  const start = async () => onStart((relay = await embedRelay(server, options)));
  const stop = () => relay?.close();
  await start();
  return {
    url: `http://${place}`,
    address: `ws://${place}relay`,
    start,
    stop,
    close() {
      stop();
      server.close().closeAllConnections();
    },
  };
}

/**
 * @param {Page} page the teacher's, opened and ready
 * @param {{ baseUrl: string, model: string, apiKey?: string } | undefined} connection unless it has one
 * @param {{ activity?: string | RegExp, broker?: string }} [choices] an activity's title, and a broker's address
 * @returns {Promise<string>} the link for attendees
 */
export async function openRoom(page, connection, { activity, broker } = {}) {
  if (connection) await connect(page, connection);
  await page.getByRole("link", { name: "Room", exact: true }).click();
  const setup = page.locator("main.room-setup");
  if (activity) await setup.getByRole("radio", { name: activity }).check();
  if (broker) {
    const [field, fold] = [
      setup.getByLabel("Broker address"),
      setup.getByText("Use another broker"),
    ];
    await field.or(fold).filter({ visible: true }).first().waitFor();
    if (!(await field.isVisible())) await fold.click();
    await field.fill(broker);
  }
  await setup.getByRole("button", { name: "Open a room" }).click();
  return (await page.locator("main.projector a.invitation").first().getAttribute("href")) ?? "";
}

/**
 * Joins, and waits until the activity is there.
 * @param {Page} page a phone that has opened the link
 * @param {string} name
 */
export async function joinRoom(page, name) {
  await ready(page);
  await page.getByLabel("Your name").fill(name);
  await page.getByRole("button", { name: "Join", exact: true }).click();
  await page.locator(".phone textarea").first().waitFor();
}

/**
 * Presses Run on a phone, and does not wait for the result.
 * @param {Page} page
 * @param {string} [text] for the main field
 */
export async function sendEntry(page, text) {
  if (text !== undefined) await page.locator(".phone textarea").first().fill(text);
  await page.getByRole("button", { name: "Run", exact: true }).click();
}
