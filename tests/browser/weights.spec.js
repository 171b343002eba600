// Getting weights on to the device. These are noise behind GGUF's first bytes, from a stand-in hub;
// real-in-page.spec.js runs real ones.

import { createHash, randomBytes } from "node:crypto";

import { apiRun, test as base, expect, press } from "./support/fixtures.js";
import { faultsOf } from "./support/inspect.js";
import { openShelf, openWeights, reload, startHub } from "./support/offline.js";

const WEIGHTS = Buffer.concat([Buffer.from("GGUF"), randomBytes(12e6)]);
const PIECE = 4 << 20;

const test = base.extend({
  hub: async ({ context }, use) => {
    const hub = await startHub(WEIGHTS);
    await context.route("**/model/models.json", (route) => route.fulfill({ json: [hub.offer] }));
    await use(hub);
    hub.close();
  },
});

const file = (name, buffer = WEIGHTS) => ({ name, mimeType: "application/octet-stream", buffer });

/** Sends 5 MB and then nothing. `hungUp` turns true when the page lets go. */
function stall(hub) {
  const stalled = { hungUp: false };
  hub.next.push((response) => {
    stalled.response = response.on("close", () => (stalled.hungUp = true));
    response.write(WEIGHTS.subarray(0, 5e6));
  });
  return stalled;
}

async function expectWhole(page, name) {
  const stored = await page.evaluate(async (wanted) => {
    const shelf = await import(new URL("model/shelf.js", location.href).href);
    const bytes = await (await shelf.open(wanted)).weights.arrayBuffer();
    return [...new Uint8Array(await crypto.subtle.digest("SHA-256", bytes))];
  }, name);
  expect(Buffer.from(stored)).toEqual(createHash("sha256").update(WEIGHTS).digest());
}

test("each model states its size and host, and nothing is fetched unasked", async ({ app }) => {
  const asked = [];
  app.context().on("request", (request) => asked.push(request.url()));
  const dialog = await openShelf(app);
  await expect(dialog.getByRole("radio", { name: /1,117 MB from huggingface.co/ })).toBeVisible();
  await expect(dialog.getByRole("radio", { name: /0\.5B.*491 MB/ })).toBeChecked();
  await expect(dialog.getByRole("button", { name: "Download 491 MB" })).toBeEnabled();
  await expect(dialog).toContainText("on 1 processor thread.");
  expect(asked.filter((url) => /huggingface|model\/vendor/.test(url))).toEqual([]);
  expect(await faultsOf(app)).toEqual([]);
});

for (const [info, title] of [
  [{ isFallbackAdapter: false }, "1.5B"],
  [{ isFallbackAdapter: true }, "0.5B"],
]) {
  test(`with the adapter ${JSON.stringify(info)}, the default is ${title}`, async ({ app }) => {
    await app.evaluate((info) => (navigator.gpu.requestAdapter = async () => ({ info })), info);
    await expect((await openShelf(app)).getByRole("radio", { name: title })).toBeChecked();
  });
}

test("a download shows progress, is cancelled, goes on after a reload, and is kept", async ({
  app,
  hub,
}) => {
  const stalled = stall(hub);
  const dialog = await openShelf(app);
  await press(dialog, "Download 12 MB");
  await expect(dialog).toContainText("Getting Tiny: 5 of 12 MB");
  expect(await faultsOf(app)).toEqual([]);
  await press(dialog, "Cancel");
  await expect.poll(() => stalled.hungUp).toBe(true);
  await expect(dialog).toContainText("4 of 12 MB downloaded");
  await expect(dialog.locator(".diagnosis")).toBeEmpty();

  await reload(app);
  await press(await openShelf(app), "Download 8 MB");
  await expect(dialog).toContainText("12 MB, on this device");
  await press(dialog, "Save");
  await expect(app.locator("button.connection")).toHaveText("tiny");
  expect(hub.requests.map(({ range }) => range)).toEqual([undefined, `bytes=${PIECE}-`]);
  expect(hub.requests.flatMap(Object.keys)).not.toContain("referer");

  await reload(app);
  await expectWhole(app, "tiny");
  await press(await openShelf(app), "Remove Tiny from this device");
  await expect(dialog.getByRole("button", { name: "Download 12 MB" })).toBeVisible();
  const { error } = await apiRun(app, { baseUrl: "in-page", model: "tiny" });
  expect(error).toContain("The model “tiny” is not on this device.");
});

test("a download outlives the dialog", async ({ app, hub }) => {
  const stalled = stall(hub);
  const dialog = await openShelf(app);
  await press(dialog, "Download 12 MB");
  await expect(dialog).toContainText("5 of 12 MB");
  await app.keyboard.press("Escape");
  await expect(dialog).toHaveCount(0);
  stalled.response.end(WEIGHTS.subarray(5e6));
  await expect(app.locator(".toast")).toContainText("Tiny is on this device.");
});

test("each bad answer of the hub is named, and none spoils the weights", async ({ app, hub }) => {
  const dialog = await openShelf(app);
  const fails = async (answer, words) => {
    hub.next.push(answer);
    await press(dialog, "Download 12 MB");
    await expect(dialog.locator(".diagnosis")).toContainText(words);
  };
  const other = "sent something other than Tiny";
  await fails((response) => response.end("<h1>Sign in to the Wi-Fi</h1>"), other);
  await fails((response) => response.writeHead(429).end(), "did not send Tiny (HTTP 429)");
  await fails((response) => response.end(Buffer.concat([WEIGHTS, WEIGHTS])), other);

  const stalled = stall(hub);
  await press(dialog, "Download 12 MB");
  await expect(dialog).toContainText("5 of 12 MB");
  stalled.response.destroy();
  await expect(dialog.locator(".diagnosis")).toContainText("was interrupted");
  // The Wi-Fi's page, in the middle of a download, costs nothing of what has come.
  hub.next.push((response) => response.end("<h1>Sign in to the Wi-Fi</h1>"));
  await press(dialog, "Download 8 MB");
  await expect(dialog.locator(".diagnosis")).toContainText(other);
  // A server that ignores the range.
  hub.next.push((response) => response.end(WEIGHTS));
  await press(dialog, "Download 8 MB");
  await expect(dialog).toContainText("12 MB, on this device");
  await expectWhole(app, "tiny");
});

test("a file is copied and kept, and a bad one takes nothing away", async ({ app }) => {
  const dialog = await openShelf(app);
  await openWeights(dialog, file("내 모델.gguf"));
  await expect(dialog.getByRole("radio", { name: /내 모델.*12 MB, on this device/ })).toBeChecked();
  for (const [bad, words] of [
    [file("내 모델.gguf", Buffer.from("Some notes")), "내 모델.gguf is not a GGUF file."],
    [file("empty.gguf", Buffer.alloc(0)), "empty.gguf is not a GGUF file."],
    [file("big-00001-of-00003.gguf"), "one part of a split model"],
  ]) {
    await openWeights(dialog, bad);
    await expect(dialog.locator(".diagnosis")).toContainText(words);
  }
  await reload(app);
  await expectWhole(app, "내 모델");
});

test("a browser with no room says so before it fetches", async ({ app, hub }) => {
  await app.evaluate(() => (navigator.storage.estimate = async () => ({ quota: 2e7, usage: 1e7 })));
  const dialog = await openShelf(app);
  await press(dialog, "Download 12 MB");
  await expect(dialog).toContainText("The browser has no room for Tiny.");
  expect(hub.requests).toEqual([]);
});

test("a runtime that does not come, and weights that do not load, are told apart", async ({
  app,
}) => {
  const dialog = await openShelf(app);
  await openWeights(dialog, file("noise.gguf"));
  await app.context().route("**/model/vendor/wllama.js*", (route) => route.abort(), { times: 1 });
  await press(dialog, "Test connection");
  await expect(dialog.locator("[data-diagnosis=unreachable]")).toContainText("Go online");
  await press(dialog, "Test connection");
  await expect(dialog.locator("[data-diagnosis=refused]")).toContainText("a whole chat model");
});
