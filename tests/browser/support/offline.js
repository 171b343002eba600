// A host whose site can be replaced or stopped, and the model in the page.

import { cpSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import sirv from "sirv";

import { dist, listen } from "../../../scripts/lib/serve.js";
import { stamp } from "../../../scripts/site/stamp.js";
import { test as base, expect, press, ready } from "./fixtures.js";

const BASE = "/a/sub/path/";

/** Serves a copy of dist/, and lets browsers keep its files for ten minutes, as GitHub Pages does. */
async function startHost(folder) {
  cpSync(dist, folder, { recursive: true });
  const files = sirv(folder, { dev: true, etag: true });
  const read = (path) => readFileSync(join(folder, path));
  const host = {
    /** The paths that were asked for. */
    asked: [],
    /** Handlers that answer in place of a file, by path. */
    instead: new Map(),
    headers: { "cache-control": "max-age=600" },
    read,
    paths: () =>
      readdirSync(folder, { recursive: true })
        .filter((path) => statSync(join(folder, path)).isFile())
        .map((path) => path.replaceAll("\\", "/")),
    /** Changes files, each by a function of its bytes, and gives the new build's id. */
    publish(changes) {
      for (const [path, change] of Object.entries(changes)) {
        writeFileSync(join(folder, path), change(read(path)));
      }
      return stamp(folder);
    },
  };
  const server = await listen(0, BASE, (request, response) => {
    if (!request.url.startsWith(BASE)) return void response.writeHead(404).end();
    request.url = request.url.slice(BASE.length - 1);
    const path = request.url.slice(1).replace(/\?.*/, "");
    host.asked.push(path);
    for (const header of Object.entries(host.headers)) response.setHeader(...header);
    (host.instead.get(path) ?? files)(request, response);
  });
  return Object.assign(host, server);
}

/* eslint-disable no-empty-pattern -- Playwright reads a fixture's needs from this pattern. */
export const test = base.extend({
  serviceWorkers: "allow",
  host: async ({}, use, { outputDir }) => {
    const folder = join(outputDir, "site");
    const host = await startHost(folder);
    await use(host);
    host.close();
    rmSync(folder, { recursive: true });
  },
});

/** Opens the page, and waits until it has stored itself. */
export async function visit(page, host) {
  await page.goto(host.url);
  await ready(page);
  await page.waitForFunction(() => navigator.serviceWorker.controller, null, { polling: 100 });
}

export async function reload(page) {
  await page.reload();
  await ready(page);
}

/** Stops the host and empties the browser's ordinary cache, so that only the service worker is left. */
export async function unplug(page, host) {
  host.close();
  const session = await page.context().newCDPSession(page);
  await session.send("Network.clearBrowserCache");
  await expect(fetch(host.url)).rejects.toThrow();
}

export async function openOffline(page) {
  await page.locator("[popovertarget=page-menu]").click();
  await press(page, "Prepare for offline");
  return page.getByRole("dialog");
}

export async function prepareOffline(page) {
  const dialog = await openOffline(page);
  await expect(dialog).toContainText(/take \d+ MB more/);
  await press(dialog, "Download");
  await expect(dialog).toContainText("Ready.", { timeout: 60_000 });
  await press(dialog, "Done");
}

/** Opens the page at a name that is not secure, which only this context resolves, to `site`. */
export async function visitOnPlainHttp(page, site) {
  const [plain, { origin }] = ["http://workshop.test", new URL(site.url)];
  await page.context().route(`${plain}/**`, async (route) => {
    const url = route.request().url().replace(plain, origin);
    await route.fulfill({ response: await route.fetch({ url }) });
  });
  await page.goto(site.url.replace(origin, plain));
  await ready(page);
  expect(await page.evaluate(() => isSecureContext)).toBe(false);
}

export async function openShelf(page) {
  await page.locator("button.connection").click();
  await press(page, "In this page");
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByRole("radio").first()).toBeVisible();
  return dialog;
}

export const openWeights = (dialog, file) => dialog.locator("input[type=file]").setInputFiles(file);

/** A stand-in for a model hub, on loopback. `hub.next` holds handlers for the coming requests. */
export async function startHub(weights) {
  const hub = { requests: [], next: [] };
  const server = await listen(0, "/tiny.gguf", (request, response) => {
    response.setHeader("access-control-allow-origin", "*");
    hub.requests.push(request.headers);
    if (hub.next.length > 0) return hub.next.shift()(response);
    const from = Number(request.headers.range?.match(/\d+/)[0] ?? 0);
    const range = `bytes ${from}-${weights.length - 1}/${weights.length}`;
    response.writeHead(from ? 206 : 200, from ? { "content-range": range } : {});
    response.end(weights.subarray(from));
  });
  const offer = { name: "tiny", title: "Tiny", url: server.url, size: weights.length, gpu: false };
  return Object.assign(hub, server, { offer });
}
