// What the sandbox holds code to, in any browser.

import { ONE, expectAll, fence, javascript, python } from "./code.js";
import { apiCheck, expect } from "./fixtures.js";

export const PY = "def f(x):\n    return x";
const JS = "function f(x) {\n  return x;\n}";
const py = (body) => fence("python", `def f(x):\n${body.replace(/^/gm, "    ")}`);
export const js = (body) => fence("js", `async function f(x) {\n${body}\n}`);

export async function stopsRunawayPython(app) {
  const cached =
    "import functools, sys\nsys.setrecursionlimit(10**6)\n@functools.lru_cache\ndef f(x):\n    return x > 10**5 or f(x + 1)";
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
}

export async function stopsRunawayJavaScript(app) {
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
}

export async function allowsNoForgery(app) {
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
}

export async function reachesNothing(app, site, listen) {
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
    await window.caches?.open("secret");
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
}
