// Every moving part on Safari's engine, which is every browser's on an iPhone.

import { By, Key } from "selenium-webdriver";

import { hasWebKit } from "../../scripts/lib/tools.js";
import { ONE, expectAll, fence, javascript, python } from "./support/code.js";
import {
  allowsNoForgery,
  reachesNothing,
  stopsRunawayJavaScript,
  stopsRunawayPython,
} from "./support/confinement.js";
import { GOOD_PROMPT, cafe, expect, openRoom, ready, startRelay } from "./support/live.js";
import { startModel } from "./support/model.js";
import { linkTo } from "./support/share.js";
import { pythonCheck } from "./support/smoke.js";
import { test } from "./support/webkit.js";

test.skip(!hasWebKit(), "needs WebKitWebDriver, xvfb-run and openssl on PATH");
test.describe.configure({ timeout: 240_000 });

const EXERCISE = {
  title: "Identity",
  prompt: "Write f(x), which gives x.",
  checks: [python(ONE), python([{ call: "f(2)", expected: 2 }], { hidden: true })],
  exercise: { instructions: "Make it pass.", locked: ["checks"] },
};

async function retype(app, label, text) {
  const field = await app.field(label);
  await field.clear();
  await field.sendKeys(text);
}

for (const scheme of ["http", "https"]) {
  test.describe(scheme, () => {
    test.use({ scheme });

    test("code is checked, and reaches nothing", async ({ app, site, listen }) => {
      await pythonCheck(app);
      const throws = fence("js", "function f(x) {\n  const y = null;\n  return y.z;\n}");
      await expectAll(app, [
        [fence("js", "const f = (x) => x;"), javascript(ONE), "passed"],
        [fence("js", "const f = (x) => 7;"), javascript("assert.equal(f(1), 1)"), "failed", "7"],
        [throws, javascript(ONE), "failed", "line 4 of the answer: return y.z"],
        ["four", { type: "javascript", value: "output.length === 4" }, "passed"],
      ]);
      await reachesNothing(app, site, listen);
    });

    test("an exercise is solved by a model, saved and handed in", async ({ app, site, listen }) => {
      const model = await startModel(listen);
      model.script("def f(x): return 0", "Give back the argument.", "def f(x): return x");
      await app.driver.get(linkTo(site, EXERCISE));
      await app.shows("main", "Identity");
      await (await app.find(By.css("button.connection"))).click();
      await retype(app, "Base URL", model.connection.baseUrl);
      await retype(app, "Model", model.connection.model);
      await app.press("Save");

      await app.press("Share");
      const link = await (await app.field("Link")).getAttribute("value");
      await app.driver.actions().sendKeys(Key.ESCAPE).perform();
      await app.driver.get(link);
      await app.press("Solve with the model");
      await app.shows("main", "Goal met");
      expect(model.requests[2].text).toContain("Give back the argument.");
      model.close();

      await app.driver.navigate().refresh();
      await app.ready();
      await app.shows(".lesson", "Give back the argument.");
      await app.press("Hand in");
      await (await app.field("Your name")).sendKeys("Ada", Key.ENTER);
      const handIn = await (await app.field("Link")).getAttribute("value");
      await app.driver.actions().sendKeys(Key.ESCAPE).perform();

      // The teacher's browser has no part in the attendee's.
      await app.evaluate(() => (localStorage.clear(), sessionStorage.clear()));
      await app.driver.get("about:blank");
      await app.driver.get(handIn);
      await app.shows(".class-sheet tbody tr", "Ada");
      await app.shows(".class-sheet tbody tr", "Goal met");
    });
  });
}

test("the answer's faults are told from the check's, in this engine's words", async ({ app }) => {
  const script = (value) => ({ type: "javascript", value });
  const code = "const f = (x) => x;";
  await expectAll(app, [
    [code, javascript("assert(f(1));\nassert.equal(f(1), wanted)"), "error", "(line 2)"],
    [code, javascript("assert.isTrue(f(1))"), "error", "assert.isTrue"],
    [code, javascript("assert(g(1))"), "failed", "ReferenceError"],
    ["const f = (x) => wanted;", javascript(ONE), "failed", "line 1 of the answer"],
    ["Sure!", script("JSON.parse(output).a === 1"), "failed", "SyntaxError"],
    ["{}", script("JSON.parse(output).every(Boolean)"), "failed", "TypeError"],
    ["abc", script("output.trim().contains('a')"), "error", "not a function"],
    ["abc", script("context.vars.word.trim() === output"), "error", "no word"],
  ]);
});

test("runaway code is stopped, and no pass is forged", async ({ app }) => {
  await stopsRunawayJavaScript(app);
  await stopsRunawayPython(app);
  await allowsNoForgery(app);
});

test("a phone joins a room over plain http, and outlasts a restart of the relay", async ({
  app,
  page,
}) => {
  const [relay, model] = [await startRelay(), await startModel()];
  try {
    model.answer = cafe;
    await page.goto(relay.url);
    await ready(page);
    const link = await openRoom(page, model.connection);
    await app.driver.get(link.replace("127.0.0.1", "[::ffff:7f00:1]"));
    await (await app.find(By.css(".phone input"))).sendKeys("Ada", Key.ENTER);
    const field = await app.find(By.css(".phone textarea"));
    relay.stop();
    await app.shows(".trouble", "relay");
    await field.sendKeys(GOOD_PROMPT);
    await app.press("Run");
    await relay.start();
    await app.shows(".outcome", "all three orders");
    expect(model.requests).toHaveLength(3);
    expect(await app.evaluate(() => isSecureContext)).toBe(false);
  } finally {
    relay.close();
    model.close();
  }
});
