// The page with its server stopped, and what a new version does to an open page.

import { ONE, expectAll, fence, javascript, python } from "./support/code.js";
import {
  apiRun,
  expect,
  openExample,
  prepare,
  press,
  ready,
  skipToEnd,
} from "./support/fixtures.js";
import { faultsOf } from "./support/inspect.js";
import { held } from "./support/model.js";
import {
  openOffline,
  prepareOffline,
  reload,
  test,
  unplug,
  visit,
  visitOnPlainHttp,
} from "./support/offline.js";

const PYODIDE = "sandbox/vendor/pyodide.asm.wasm";
const LARGE = /^sandbox\/(vendor\/py|python\.js)|^model\/vendor\/(wllama\.wasm|compat)/;
const PYTHON = [
  [fence("python", "def f(x): return x"), python(ONE), "passed"],
  [fence("python", "def f(x): return x + 41"), python(ONE), "failed", "42"],
];
const renamed = (text) => `${text}`.replace("A sign for a shop window", "A newer sign");
const NEW_TITLE = { "examples/index.json": renamed, "examples/shop-sign/recipe.json": renamed };

const buildOf = (page) => page.locator("meta[name=build]").getAttribute("content");
const textOf = (page, path) => page.evaluate(async (url) => (await fetch(url)).text(), path);
const news = (page) => page.locator(".new-version");

/** Has the page look for a new version, as it does when the network returns, and waits for that. */
async function findUpdate(page) {
  await page.evaluate(() => dispatchEvent(new Event("online")));
  const isWaiting = async () => Boolean((await navigator.serviceWorker.ready).waiting);
  await expect.poll(() => page.evaluate(isWaiting)).toBe(true);
}

async function takeUpdate(page) {
  await Promise.all([page.waitForEvent("load"), press(news(page), "Reload")]);
  await ready(page);
}

test("after one visit, the views, the examples and the workers need no server", async ({
  page,
  host,
  model,
}) => {
  await visit(page, host);
  expect(host.asked.filter((path) => LARGE.test(path))).toEqual([]);
  await unplug(page, host);

  // The tab of the first visit too, which was there before the service worker.
  for (const arrive of [async () => {}, reload]) {
    await arrive(page);
    model.script("no", "Say it.", "yes");
    expect(await apiRun(page, model.connection)).toMatchObject({ outcome: "passed", trials: 2 });
    await expectAll(page, [[fence("js", "const f = (x) => x;"), javascript(ONE), "passed"]]);
    const read = () => window.reflexion.readCases(new TextEncoder().encode("a\n1\n"), "a.csv");
    expect(await page.evaluate(read)).toMatchObject([{ vars: { a: "1" } }]);
  }
  await openExample(page, "A sign for a shop window");
  await skipToEnd(page);
  await page.goto(`${host.url}?from=a-course-page#/learn/loop`);
  await expect(page.locator('[data-goal="loop.watch"]')).toBeVisible();
  await expectAll(page, [[PYTHON[0][0], python(ONE), "error", "could not be loaded"]]);
});

test("Python that ran before the service worker took over is kept too", async ({ page, host }) => {
  const arrival = new Promise((resolve) => {
    host.instead.set("service-worker.js", (_, response) => resolve(response));
  });
  await page.goto(host.url);
  await ready(page);
  await expectAll(page, PYTHON);
  expect(await page.evaluate(() => navigator.serviceWorker.controller)).toBeNull();

  host.instead.clear();
  (await arrival)
    .writeHead(200, { "content-type": "text/javascript" })
    .end(host.read("service-worker.js"));
  const kept = async () => {
    const names = await caches.keys();
    const keys = names.length > 0 ? await (await caches.open(names[0])).keys() : [];
    return keys.filter(({ url }) => /sandbox\/(vendor\/py|python\.js)/.test(url)).length;
  };
  await expect.poll(() => page.evaluate(kept), { timeout: 60_000 }).toBe(4);
  await unplug(page, host);
  await reload(page);
  await expectAll(page, PYTHON);
});

test("offline, the very first press opens its dialog", async ({ page, host }) => {
  await visit(page, host);
  await unplug(page, host);
  await reload(page);
  // With no pointer before it, so that nothing can have been fetched on the way.
  await page.locator("button.connection").dispatchEvent("click");
  await expect(page.getByRole("dialog").getByLabel("Base URL")).toBeVisible();
  // "Not found" is what lets English stand in.
  expect(await page.evaluate(async () => (await fetch("learn/eo.json")).status)).toBe(404);
});

test("once prepared, with the server stopped and the page reloaded, Python runs", async ({
  page,
  host,
}) => {
  await visit(page, host);
  await prepareOffline(page);
  await unplug(page, host);
  await reload(page);
  await expectAll(page, PYTHON);
  await expect(await openOffline(page)).toContainText("Ready.");
  expect(await faultsOf(page)).toEqual([]);
});

test("preparing shows progress, can be cancelled, and goes on after a failure", async ({
  page,
  host,
}) => {
  await visit(page, host);
  let hungUp = false;
  host.instead.set(PYODIDE, (_, response) => {
    response.on("close", () => (hungUp = true)).write(host.read(PYODIDE).subarray(0, 3e6));
  });
  const dialog = await openOffline(page);
  await expect(dialog).toContainText("MB more");
  await press(dialog, "Download");
  await expect.poll(() => host.asked).toContain(PYODIDE);
  await expect(dialog).toContainText(/Downloading: [1-9]\d* of \d+ MB/);
  expect(await faultsOf(page)).toEqual([]);
  // The button that was Download still has the focus.
  await page.keyboard.press("Enter");
  await expect(dialog).toContainText("MB more");
  await expect.poll(() => hungUp).toBe(true);

  // A guest network answers with its own page, which must not be kept as Python.
  host.instead.set(PYODIDE, (_, response) => response.end("<h1>Sign in to the Wi-Fi</h1>"));
  await press(dialog, "Download");
  await expect(dialog).toContainText("The download was interrupted.");

  host.instead.clear();
  await press(dialog, "Download");
  await expect(dialog).toContainText("Ready.");
  expect(host.asked.filter((path) => /^model\/vendor\/.*wasm/.test(path))).toHaveLength(1);
  await unplug(page, host);
  await expectAll(page, PYTHON);
});

test("a new version waits for the run, is never mixed in, and stays prepared", async ({
  page,
  host,
  model,
}) => {
  await visit(page, host);
  await prepareOffline(page);
  const old = await buildOf(page);
  const reply = held("ye");
  model.script(reply);
  await prepare(page, model);
  await press(page, "Run");
  await reply.arrival;

  const stdlib = "sandbox/vendor/pyodide-lock.json";
  const sameSize = (text) => `${text}`.replace(": ", ":\n");
  const build = host.publish({ ...NEW_TITLE, [stdlib]: sameSize });
  expect(build).not.toBe(old);
  host.asked.length = 0;
  await findUpdate(page);
  expect(host.asked).toContain(stdlib);
  expect(host.asked).not.toContain(PYODIDE);
  await expectAll(page, PYTHON);
  expect(await textOf(page, "examples/index.json")).not.toContain("A newer sign");
  await expect(news(page)).toHaveCount(0);

  await reply.release("s");
  await skipToEnd(page);
  await expect(page.locator(".result")).toContainText("Passed");
  await expect(news(page)).toContainText("A new version is ready.");
  expect(await buildOf(page)).toBe(old);
  expect(await faultsOf(page)).toEqual([]);

  await unplug(page, host);
  await takeUpdate(page);
  expect(await buildOf(page)).toBe(build);
  await expect(page.locator(".field.title")).toContainText("Agree");
  await openExample(page, "A newer sign");
  await expectAll(page, PYTHON);
  const stored = await page.evaluate(async () => {
    const cache = await caches.open((await caches.keys())[0]);
    return (await cache.keys()).map(({ url }) => url.replace(/\?.*/, ""));
  });
  expect(stored).toEqual([...new Set(stored)]);
});

test("a new version is not taken from under another tab", async ({ page, context, host }) => {
  await visit(page, host);
  const old = await buildOf(page);
  const build = host.publish(NEW_TITLE);
  const other = await context.newPage();
  await visit(other, host);
  expect(await buildOf(other)).toBe(old);
  await press(news(other), "Reload");
  await expect(news(other)).toContainText("Close this page's other tabs first.");
  expect(await textOf(page, "examples/index.json")).not.toContain("A newer sign");

  await page.close();
  await takeUpdate(other);
  expect(await buildOf(other)).toBe(build);
});

test("a version that is half uploaded is not taken", async ({ page, host }) => {
  await visit(page, host);
  const [old, index] = [await buildOf(page), host.read("examples/index.json")];
  host.publish(NEW_TITLE);
  host.instead.set("examples/index.json", (_, response) => response.end(index));
  const fate = await page.evaluate(async () => {
    const registration = await navigator.serviceWorker.ready;
    await registration.update();
    const worker = registration.installing;
    await new Promise((resolve) => worker.addEventListener("statechange", resolve));
    return worker.state;
  });
  expect(fate).toBe("redundant");
  await reload(page);
  expect(await buildOf(page)).toBe(old);

  host.instead.clear();
  await findUpdate(page);
  await takeUpdate(page);
  await openExample(page, "A newer sign");
});

test("with no service worker, a page never starts a newer version's engine", async ({
  browser,
  host,
  model,
}) => {
  const page = await browser.newPage({ serviceWorkers: "block" });
  await page.goto(host.url);
  await ready(page);
  host.publish(NEW_TITLE);
  await expect(apiRun(page, model.connection)).rejects.toThrow("This site has a new version.");
  await expect(await openOffline(page)).toContainText("This browser does not keep pages");
  await page.close();
});

test("on plain http the page says why it cannot be kept", async ({ page, site }) => {
  await visitOnPlainHttp(page, site);
  const dialog = await openOffline(page);
  await expect(dialog).toContainText("only if it is on https or localhost");
});
