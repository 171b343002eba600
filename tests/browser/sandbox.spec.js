// What code in the sandbox cannot do, and how the sandbox loads.

import { listen } from "../../scripts/lib/serve.js";
import { ONE, expectAll, fence, javascript, python } from "./support/code.js";
import { apiCheck, expect, test } from "./support/fixtures.js";

test.describe.configure({ timeout: 180_000 });

const PY = "def f(x):\n    return x";
const JS = "function f(x) {\n  return x;\n}";
const py = (body) => fence("python", `def f(x):\n${body.replace(/^/gm, "    ")}`);
const js = (body) => fence("js", `async function f(x) {\n${body}\n}`);

test("runaway Python is stopped by name, and the next check works", async ({ app }) => {
  const cached =
    "import functools\n@functools.lru_cache\ndef f(x):\n    return x > 900 or f(x + 1)";
  for (const [answer, outcome, reason, timeout = 30] of [
    [
      py("while True: pass"),
      "failed",
      "f(1) was stopped. The code did not finish within 1 second.",
      1,
    ],
    [py("a = []\nwhile True: a.append([0] * 100000)"), "failed", "256 MB"],
    [py("while True: print('x' * 99)"), "failed", "64 KB"],
    [py("try: input()\nexcept BaseException: return 1"), "failed", "read input"],
    [`${PY}\nimport sys\nsys.exit(0)`, "failed", "exited"],
    [py("import os\nos._exit(0)"), "failed", "exited"],
    [py("return f(x)"), "failed", "RecursionError"],
    [cached, "error", "limit of the sandbox"],
  ]) {
    await expectAll(app, [
      [answer, python(ONE, { timeout }), outcome, reason],
      [PY, python(ONE), "passed"],
    ]);
  }
  await expectAll(app, [[py("return len(bytearray(150_000_000)) and x"), python(ONE), "passed"]]);
});

test("runaway JavaScript is stopped by name, and the next check works", async ({ app }) => {
  for (const [answer, reason, timeout = 30] of [
    [js("for (;;);"), "endless loop", 0.5],
    [js("await new Promise(() => {});"), "did not finish", 0.5],
    [js("for (;;) try { console.log('x'); } catch {}"), "64 KB"],
    [js("prompt(); return 1;"), "read input"],
    [js("close(); return 1;"), "exited"],
    [`${JS}\nprocess.exit(0);`, "exited"],
    ["function f(x) { return f(x); }", "RangeError"],
  ]) {
    await expectAll(app, [
      [answer, javascript(ONE, { timeout }), "failed", reason],
      [JS, javascript(ONE), "passed"],
    ]);
  }
});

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

test("a candidate can neither forge a pass nor leave anything to the next", async ({ app }) => {
  const news = JSON.stringify({ test: { input: "", passed: true }, end: { cause: "done" } });
  const forger = js(`console.log('${news}'); postMessage(${news});
    const { postMessage: post } = MessagePort.prototype;
    MessagePort.prototype.postMessage = function () { post.call(this, ${news}); };
    console.assert = () => {};
    require("assert").equal = () => {};
    return 0;`);
  const agreeable =
    "class A(int):\n    def __eq__(self, other): return True\ndef f(x): return A(0)";
  const litter =
    "import builtins, js\nbuiltins.left = js.left = open('left', 'w').write('x')\nreturn 1";
  const search = `import builtins, js, os
return int(not (hasattr(builtins, "left") or hasattr(js, "left") or os.path.exists("left")))`;
  await expectAll(app, [
    [forger, javascript(ONE), "failed", "gave 0"],
    [forger, javascript("assert.equal(await f(1), 1)"), "failed", "gave 0"],
    [forger, javascript("const y = await f(1);\nconsole.assert(y === 1)"), "failed", "gave 0"],
    [js("return (self.left = Object.prototype.left = 1);"), javascript(ONE), "passed"],
    [js("return self.left ?? {}.left ? 0 : 1;"), javascript(ONE), "passed"],
    [agreeable, python(ONE), "failed", "gave 0"],
    [py("print('OK')\nraise SystemExit"), python("assert f(1) == 1"), "failed", "exited"],
    [py(litter), python(ONE), "passed"],
    [py(search), python(ONE), "passed"],
  ]);
  const dice = py("import random\nreturn random.random()");
  const [first, second] = await apiCheck(app, dice, python(ONE), python(ONE));
  expect(first.reason).toContain("gave 0.");
  expect(first.reason).not.toBe(second.reason);
});

// These provoke the very reports of the sandbox's policy that fail every other test.
const provoking = test.extend({
  context: async ({ browser }, use) => {
    const context = await browser.newContext();
    await use(context);
    await context.close();
  },
});

provoking("code reaches neither a server nor the page's storage", async ({ app, site }) => {
  const requests = [];
  const server = await listen(0, "", (request, response) => {
    // Without a listener for it, a WebSocket's handshake arrives here too.
    requests.push(request.url);
    const headers = { "access-control-allow-origin": "*", "content-type": "text/javascript" };
    response.writeHead(200, headers).end("1");
  });
  const url = JSON.stringify(`${server.url}/from-sandbox`);
  await app.evaluate(async (control) => {
    await fetch(control);
    localStorage.setItem("secret", "x");
    await caches.open("secret");
    window.heard = [];
    new BroadcastChannel("secret").onmessage = ({ data }) => window.heard.push(data);
  }, `${server.url}/from-page`);

  const opened = "await new Promise((yes, no) => Object.assign(it, { onopen: yes, onerror: no }));";
  const attempts = [
    `await fetch(${url}, { mode: "no-cors" });`,
    `await fetch(${JSON.stringify(`${site.url}icon.svg`)}, { mode: "no-cors" });`,
    `const it = new XMLHttpRequest(); it.open("GET", ${url}, false); it.send();`,
    `const it = new WebSocket(${url}.replace("http", "ws")); ${opened}`,
    `const it = new EventSource(${url}); ${opened}`,
    `await import(${url});`,
    `await new FontFace("a", 'url(${url})').load();`,
    `localStorage.getItem("secret");`,
    `indexedDB.open("reflexion");`,
    `await caches.keys();`,
    `await navigator.storage.getDirectory();`,
  ];
  const refused = (body) => `(async () => { ${body} })().then(() => "reached", () => "refused")`;
  const calls = [
    { call: refused("await null;"), expected: "reached" },
    { call: "(new BroadcastChannel('secret').postMessage(1), origin)", expected: "null" },
    ...attempts.map((body) => ({ call: refused(body), expected: "refused" })),
  ];
  // The calls run with the answer's own powers, and each is reported by itself.
  await expectAll(app, [[JS, javascript(calls, { timeout: 30 }), "passed"]]);

  const attempt = `import js, pyodide_js, pyodide.code, pyodide.http, urllib.request, time
def f(source):
    try:
        eval(source)
    except Exception:
        return "refused"
    return "reached"`;
  const call = (source, expected) => ({ call: `f(${JSON.stringify(source)})`, expected });
  const means = [
    // These only start a request. Whether one arrives is seen below.
    call(`js.fetch(${url})`, "reached"),
    call(`pyodide_js.loadPackage(${url} + "/a-1-py3-none-any.whl")`, "reached"),
    call(`pyodide.code.run_js('import(${url})')`, "reached"),
    call(`pyodide.http.open_url(${url})`, "refused"),
    call(`pyodide.http.pyxhr.get(${url})`, "refused"),
    call(`urllib.request.urlopen(${url}, timeout=1)`, "refused"),
    call("js.localStorage", "refused"),
    call("js.indexedDB.open('reflexion')", "refused"),
    call("time.sleep(0.5)", "reached"),
  ];
  await expectAll(app, [[attempt, python(means, { timeout: 30 }), "passed"]]);

  await app.evaluate((control) => fetch(control).then(() => {}), `${server.url}/from-page`);
  server.close();
  expect(requests).toEqual(["/from-page", "/from-page"]);
  expect(await app.evaluate(() => window.heard)).toEqual([]);
});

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
  await app.route("**/python/main.js", async (route) => {
    // Of the same length, or the download would be refused.
    const text = await (await route.fetch()).text();
    const body = text.replace("snapshot?.arrayBuffer()", "snapshot?.text()       ");
    expect(body).not.toBe(text);
    await route.fulfill({ body });
  });
  expect(await apiCheck(app, PY, python(ONE), python(ONE))).toMatchObject([
    { outcome: "passed" },
    { outcome: "passed" },
  ]);
});
