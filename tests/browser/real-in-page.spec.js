// Real weights in the page. The model is tiny, so these ask little of its wit.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";

import { RECIPE, apiRun, expect, press, replies, runToEnd, upload } from "./support/fixtures.js";
import {
  openShelf,
  openWeights,
  reload,
  startHub,
  test,
  unplug,
  visit,
  visitOnPlainHttp,
} from "./support/offline.js";

const shared = process.env.REFLEXION_SHARED;
test.skip(!shared, "needs REFLEXION_SHARED, for its tools/local-model");
test.setTimeout(600_000);

const PATIENT = { timeout: 120_000 };
const CAPITAL = {
  prompt: "What is the capital of France?",
  checks: [{ type: "contains", value: "Paris" }],
  strategy: "single",
  roles: { actor: { temperature: 0, max_tokens: 60 } },
};

let path;
test.beforeAll(() => {
  test.setTimeout(900_000);
  const tool = join(shared, "tools", "local-model");
  path = execFileSync(tool, ["135M", "path"], { encoding: "utf8" }).trim();
});

async function openFile(page) {
  const dialog = await openShelf(page);
  await openWeights(dialog, path);
  await expect(dialog).toContainText("MB, on this device", PATIENT);
  return { dialog, connection: { baseUrl: "in-page", model: basename(path, ".gguf") } };
}

async function expectParis(page, connection) {
  const result = await apiRun(page, connection, CAPITAL);
  expect(result).toMatchObject({ error: null, outcome: "passed", calls: 1 });
  expect(result.tokens).toBeGreaterThan(10);
  expect(replies(result)[0]).toMatchObject({ ending: "complete", finish_reason: "stop" });
}

test("a downloaded model answers, and again with every server stopped", async ({ page, host }) => {
  const hub = await startHub(readFileSync(path));
  host.publish({ "model/models.json": () => JSON.stringify([hub.offer]) });
  const origins = new Set();
  page.context().on("request", (request) => origins.add(new URL(request.url()).origin));
  await visit(page, host);
  const dialog = await openShelf(page);
  await press(dialog, "Download 145 MB");
  await expect(dialog).toContainText("145 MB, on this device", PATIENT);
  await press(dialog, "Save");

  // The runtime comes with the weights, before any call.
  hub.close();
  await unplug(page, host);
  await reload(page);
  await upload(page, "recipe.json", { ...RECIPE, ...CAPITAL });
  await expect(page.locator(".toast")).toContainText("Imported");
  await runToEnd(page, PATIENT.timeout);
  await expect(page.locator(".result")).toContainText("Passed");
  expect(hub.requests).toHaveLength(1);
  expect(origins).toEqual(new Set([host, hub].map(({ url }) => new URL(url).origin)));
});

test("a model from a file is stopped, capped and overfed, and still answers", async ({ app }) => {
  const { dialog, connection } = await openFile(app);
  await press(dialog, "Test connection");
  await expect(dialog.locator("[data-diagnosis=connected]")).toBeVisible(PATIENT);
  await press(dialog, "Save");

  const story = { ...CAPITAL, prompt: "Tell a long story about a fox." };
  await upload(app, "recipe.json", { ...story, roles: { actor: { temperature: 0 } } });
  await expect(app.locator(".toast")).toContainText("Imported");
  await press(app, "Run");
  await expect(app.locator(".trials .answer").first()).toContainText(/\w+ \w+ \w+/, PATIENT);
  await app.locator(".transport .stop").click();
  await expect(app.locator(".transport .stop")).toHaveCount(0);

  const capped = await apiRun(app, connection, { ...story, roles: { actor: { max_tokens: 3 } } });
  expect(replies(capped)).toMatchObject([{ ending: "length", usage: { completion: 3 } }]);
  const overfed = await apiRun(app, connection, { ...CAPITAL, prompt: "fox ".repeat(6000) });
  expect(overfed.error).toContain("Shorten the prompt");
  await Promise.all([expectParis(app, connection), expectParis(app, connection)]);
});

test("on plain http it answers too, and structured output keeps to the schema", async ({
  page,
  site,
}) => {
  await visitOnPlainHttp(page, site);
  const { connection } = await openFile(page);
  const properties = { city: { enum: ["Paris", "Rome"] } };
  const value = { type: "object", properties, required: ["city"], additionalProperties: false };
  const recipe = { ...CAPITAL, structured_output: true, checks: [{ type: "is-json", value }] };
  expect(await apiRun(page, connection, recipe)).toMatchObject({ error: null, outcome: "passed" });
});

test("where the host isolates the page, the model has threads", async ({ page, host }) => {
  host.headers["cross-origin-opener-policy"] = "same-origin";
  host.headers["cross-origin-embedder-policy"] = "require-corp";
  const session = await page.context().newCDPSession(page);
  await session.send("Emulation.setHardwareConcurrencyOverride", { hardwareConcurrency: 4 });
  await visit(page, host);
  await reload(page);
  const { dialog, connection } = await openFile(page);
  await expect(dialog).toContainText("on 2 processor threads");
  await expectParis(page, connection);
});

test("the build for other browsers answers too", async ({ page, host }) => {
  const asSafari = (text) => `delete WebAssembly.Suspending;\n${text}`;
  host.publish({ "model/builds.js": asSafari });
  await visit(page, host);
  await expectParis(page, (await openFile(page)).connection);
  expect(host.asked.filter((path) => /^model.*wasm$/.test(path))).toEqual([
    "model/vendor/compat.wasm",
  ]);
});
