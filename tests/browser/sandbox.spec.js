// What code in the sandbox cannot do, and how the sandbox loads.

import { listen } from "../../scripts/lib/serve.js";
import { ONE, expectAll, javascript, python } from "./support/code.js";
import {
  PY,
  allowsNoForgery,
  js,
  reachesNothing,
  stopsRunawayJavaScript,
  stopsRunawayPython,
} from "./support/confinement.js";
import { apiCheck, expect, test } from "./support/fixtures.js";

test.describe.configure({ timeout: 180_000 });

test("runaway Python is stopped by name, and the next check works", ({ app }) =>
  stopsRunawayPython(app));

test("runaway JavaScript is stopped by name, and the next check works", ({ app }) =>
  stopsRunawayJavaScript(app));

test("the page and its other checks go on during an endless loop", async ({ app }) => {
  const order = await app.evaluate(
    async ([answer, check]) => {
      const order = [];
      await Promise.all([
        window.reflexion.check(answer, [check]).then(() => order.push("loop")),
        new Promise((resolve) => setTimeout(resolve, 1000))
          .then(() => window.reflexion.check("1", [{ type: "is-json" }]))
          .then(() => order.push("other")),
      ]);
      return order;
    },
    [js("for (;;);"), javascript(ONE, { timeout: 4 })],
  );
  expect(order).toEqual(["other", "loop"]);
});

test("a candidate can neither forge a pass nor leave anything to the next", ({ app }) =>
  allowsNoForgery(app));

// These provoke the very reports of the sandbox's policy that fail every other test.
const provoking = test.extend({
  context: async ({ browser }, use) => {
    const context = await browser.newContext();
    await use(context);
    await context.close();
  },
});

provoking("code reaches neither a server nor the page's storage", ({ app, site }) =>
  reachesNothing(app, site, listen),
);

test("the sandbox loads on demand, outside the deadline and the queue, and again after a failure", async ({
  app,
}) => {
  const loaded = await app.evaluate(() => performance.getEntries().map((entry) => entry.name));
  expect(loaded.filter((name) => name.includes("sandbox"))).toEqual([]);
  await expect(app.locator("iframe")).toHaveCount(0);

  const negated = { ...python(ONE), type: "not-python-tests" };
  for (const [file, cause] of [
    ["sandbox/index.html", "its page did not open"],
    ["pyodide.asm.wasm", "pyodide.asm.wasm"],
  ]) {
    await app.route(`**/${file}`, (route) => route.abort());
    await expectAll(app, [[PY, negated, "error", cause]]);
    await app.unrouteAll();
  }

  const held = new Promise((resolve) => app.route("**/pyodide.asm.wasm", resolve));
  const waiting = apiCheck(app, PY, python(ONE, { timeout: 1 }));
  const download = await held;
  await expectAll(app, [
    ["1", { type: "is-json" }, "passed"],
    [js("for (;;);"), javascript(ONE, { timeout: 1 }), "failed", "endless loop"],
  ]);
  await download.continue();
  expect(await waiting).toMatchObject([{ outcome: "passed" }]);
});

// The page reaches these through the engine and the views. Here they are called as it calls them.
test("the sandbox reports its download, parses assertions, and can be cancelled", async ({
  page,
  site,
}) => {
  await page.goto(`${site.url}sandbox/index.html`);
  const run = (language, order, abortAfter) =>
    page.evaluate(
      async ([language, order, abortAfter]) => {
        const signal = AbortSignal.timeout(abortAfter ?? 120_000);
        const progress = (...bytes) => (window.progress ??= []).push(bytes);
        const text = await window.sandbox.run(language, progress, JSON.stringify(order), signal);
        return JSON.parse(text).end;
      },
      [language, order, abortAfter],
    );
  const usable = async (language, ...items) =>
    (await run(language, { kind: "usable", items })).statements;

  expect(
    await usable(
      "python",
      'assert f("a") == 1  # one',
      "assert f( 'a' )==1",
      "assert that it works",
      "assert result == f(2)",
      "assert f(3) == 3; import os",
      "assert (f(4) == 4, 'always true')",
      "self.assertEqual(f(input()),\n [5])",
    ),
  ).toEqual(["assert f('a') == 1", "assert f(input()) == [5]"]);
  expect(
    await usable(
      "javascript",
      'assert.equal(f("a"), 1) // one',
      "assert.equal( f('a'), 1 );",
      "assert.equal(result, f(2))",
      "assert.equal(f(3)",
      "assert.wrong(f(4))",
      "assert.throws(() => f({ a: prompt() }), TypeError)",
    ),
  ).toEqual(['assert.equal(f("a"), 1);', "assert.throws(() => f({ a: prompt() }), TypeError);"]);

  const progress = await page.evaluate(() => window.progress);
  const total = progress[0][1];
  expect(total).toBeGreaterThan(10_000_000);
  expect([progress[0], ...progress.slice(-2)]).toEqual([[0, total], [total, total], []]);

  const order = { kind: "calls", seconds: 600, setups: [""], items: ["1"] };
  await run("javascript", { ...order, programs: ["for (;;);"] }, 1000);
  expect(await run("javascript", { ...order, programs: [""] })).toEqual({ cause: "done" });
});

test("Python starts cold when its snapshot cannot be restored", async ({ app }) => {
  await app.route("**/sandbox/python.js", async (route) => {
    // Of the same length, or the download would be refused.
    const text = await (await route.fetch()).text();
    const body = text.replace(
      "_makeSnapshot:wantsSnapshot,_loadSnapshot:snapshot",
      "_makeSnapshot:!snapshot,_loadSnapshot:snapshot&&[]",
    );
    expect(body).not.toBe(text);
    await route.fulfill({ body });
  });
  expect(await apiCheck(app, PY, python(ONE), python(ONE))).toMatchObject([
    { outcome: "passed" },
    { outcome: "passed" },
  ]);
});
