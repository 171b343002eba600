// The languages of the interface and of the prompts. The catalogues here are the English one with a
// mark on each entry, so that no test depends on a translator's choice of words.

import { readFileSync } from "node:fs";

import { serve } from "../../scripts/lib/serve.js";
import {
  RECIPE,
  apiCheck,
  apiRun,
  download,
  expect,
  openRecipe,
  prepare,
  ready,
  runToEnd,
  skipToEnd,
  test,
} from "./support/fixtures.js";
import { faultsOf } from "./support/inspect.js";
import { held } from "./support/model.js";

const NAMES = { en: "English", ko: "한국어", ja: "日本語", nl: "Nederlands" };
const TRANSLATIONS = /\/locales\/(ko|ja|nl)\/([a-z]+\.json)/;

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
const prompt = (tag, name) => read(`crates/core/prompts/${tag}/${name}.txt`).trim();

function markTranslations(context) {
  return context.route(TRANSLATIONS, (route) => {
    const [, tag, file] = route.request().url().match(TRANSLATIONS);
    const entries = Object.entries(JSON.parse(read(`public/locales/en/${file}`)));
    return route.fulfill({
      json: Object.fromEntries(entries.map(([code, text]) => [code, `${tag}»${text}`])),
    });
  });
}

async function pick(page, tag) {
  await page.locator("[popovertarget=page-menu]").click();
  await page.getByRole("button", { name: NAMES[tag] }).click();
}

async function choose(page, tag) {
  await pick(page, tag);
  await expect(page.locator("html")).toHaveAttribute("lang", tag);
}

const button = (page, name) => page.getByRole("button", { name, exact: true }).first();

/** Types each syllable through its stages, as an input method does. `between` runs at each. */
async function compose(page, syllables, between = async () => {}) {
  const cdp = await page.context().newCDPSession(page);
  await page.evaluate(() => {
    const field = document.activeElement;
    field.compositions = 0;
    field.addEventListener("compositionstart", (field.count ??= () => field.compositions++));
  });
  for (const stages of syllables) {
    for (const text of stages) {
      const end = text.length;
      await cdp.send("Input.imeSetComposition", { text, selectionStart: end, selectionEnd: end });
      await between();
      await page.evaluate(() => new Promise(requestAnimationFrame));
    }
    // One that was broken off would have started anew, or in another element.
    const started = await page.evaluate(() => document.activeElement.compositions);
    expect(started).toBe(syllables.indexOf(stages) + 1);
    await cdp.send("Input.insertText", { text: stages.at(-1) });
  }
}
const HANGUL = [
  ["ㅎ", "하", "한"],
  ["ㄱ", "그", "글"],
];
const KANJI = [["n", "に", "にほ", "にほん", "日本"]];

test.describe("with marked translations", () => {
  test.beforeEach(({ context }) => markTranslations(context));

  test.describe("in a Flemish browser", () => {
    test.use({ locale: "nl-BE" });

    test("the page opens in Dutch, until another language is chosen", async ({ app }) => {
      await expect(app.locator("html")).toHaveAttribute("lang", "nl");
      await expect(app.getByRole("link", { name: "nl»Library" })).toBeVisible();
      await choose(app, "en");
      await app.reload();
      await expect(app.getByRole("link", { name: "Library", exact: true })).toBeVisible();
      await choose(app, "ko");
      await app.reload();
      await expect(app.getByRole("link", { name: "ko»Library" })).toBeVisible();
      await expect(app.locator(".caption")).toHaveCSS("word-break", "keep-all");
    });
  });

  test("a language that cannot be fetched gives a notice and English", async ({ app }) => {
    await choose(app, "nl");
    const wifi = (route) => route.fulfill({ contentType: "text/html", body: "<h1>Sign in</h1>" });
    for (const fault of [(route) => route.abort(), wifi]) {
      await app.route("**/locales/ja/ui.json*", fault);
      await pick(app, "ja");
      await expect(app.getByRole("alert").getByText("日本語 could not be loaded")).toBeVisible();
      await expect(app.locator("html")).toHaveAttribute("lang", "en");
      await expect(app.getByRole("link", { name: "Library", exact: true })).toBeVisible();
      await app.unroute("**/locales/ja/ui.json*");
    }
    await choose(app, "ja");
    await expect(app.locator(".toast")).toHaveCount(0);
  });

  test("switching loses nothing, and a run goes on through it", async ({ app, model }) => {
    const reply = held("y");
    model.script(reply);
    await prepare(app, model);
    await button(app, "Run").click();
    await reply.arrival;
    await app.getByText("Actor: prompt and model").click();
    await app.locator(".check .entry").click();
    await app.getByText("Try it on some text").click();
    await app.locator(".check textarea").last().fill("an answer to try");
    await app.locator(".recipe-forms").evaluate((forms) => (forms.scrollTop = 120));

    await app.locator("[popovertarget=page-menu]").press("Enter");
    await app.getByRole("button", { name: NAMES.ko }).press("Enter");
    await expect(app.locator(".caption")).toContainText("ko»");
    await expect(app.locator("[popovertarget=page-menu]")).toBeFocused();
    await expect(app.locator(".check textarea").last()).toHaveValue("an answer to try");
    await expect(app.locator("details[open] > summary")).toHaveText([
      "ko»Try it on some text",
      "ko»Actor: prompt and model",
    ]);
    await expect(app.locator(".recipe-forms")).toHaveJSProperty("scrollTop", 120);
    await reply.release("es");
    await skipToEnd(app);
    await expect(app.locator(".result")).toContainText("ko»Passed");
    expect(model.requests).toHaveLength(1);
  });

  test("Compare's results and its report follow the interface", async ({ app }) => {
    await app.getByRole("link", { name: "Compare" }).click();
    await expect(app.locator("main:not([aria-busy]) .sentence")).toBeVisible();
    await choose(app, "ja");
    await expect(app.locator(".sentence")).toContainText("ja»");
    await expect(app.getByLabel("ja»Baseline").locator("option").first()).toContainText("ja»");
    const { text } = await download(app, app.locator(".tools .actions button").first());
    expect(text).toContain('<html lang="ja">');
    expect(text).toContain("ja»");
  });

  test("results say so if the worker cannot fetch the interface's language", async ({ app }) => {
    await choose(app, "ja");
    await app.route("**/locales/ja/**", (route) => route.abort());
    await app.getByRole("link", { name: "ja»Compare" }).click();
    await expect(app.locator(".remarks")).toContainText("so these results are in English");
    await expect(app.locator(".sentence")).not.toContainText("ja»");
  });

  test("the interface's language reaches neither a model nor a program", async ({ app, model }) => {
    const changes = { checks: [{ type: "contains-any", value: ["yes", "aye", "ja"] }] };
    const sitting = async (run) => {
      model.requests.length = 0;
      model.script("no", "Agree.", "yes");
      await run();
      return JSON.stringify(model.requests.map(({ body }) => body));
    };
    const refusal = () =>
      app.evaluate(() => window.reflexion.run({ promt: 1 }).catch((error) => error.message));
    const results = async () => [
      await refusal(),
      await apiCheck(app, "yes", ...RECIPE.checks, { type: "is-json" }),
      (await apiRun(app, model.connection)).error,
    ];
    await prepare(app, model, changes);
    const [sent, given] = [await sitting(() => runToEnd(app)), await results()];
    expect(sent).toContain("That answer failed its checks.");

    await choose(app, "ko");
    const again = async () => {
      await button(app, "ko»Run").click();
      await expect.poll(() => model.requests.length).toBe(3);
      await skipToEnd(app);
    };
    expect(await sitting(again)).toBe(sent);
    await expect(app.locator(".verdicts .bad").first()).toContainText("ko»");
    expect(await results()).toEqual(given);
  });

  test("the prompt language reaches the model, and not the interface", async ({ app, model }) => {
    await prepare(app, model);
    await app.getByLabel("Prompt language").selectOption("nl");
    await app.getByText("Actor: prompt and model").click();
    await expect(app.getByLabel("Actor's prompt")).toHaveValue(prompt("nl", "actor"));
    model.script("no", "Zeg yes.", "yes");
    await runToEnd(app);
    const [, reflector, second] = model.requests.map(({ text }) => text);
    expect(reflector).toContain(prompt("nl", "reflector").split("\n")[0]);
    expect(reflector).toContain("- nl»");
    expect(second).toContain(prompt("nl", "notice-failed"));
    await expect(app.locator(".stage")).not.toContainText("nl»");
    await expect(app.locator(".stale")).toHaveCount(0);
  });

  test("a run does not start without the words of its language", async ({ app, model }) => {
    await prepare(app, model);
    await app.route("**/locales/ko/**", (route) => route.abort());
    await app.getByLabel("Prompt language").selectOption("ko");
    const notice = "The default prompts in 한국어 could not be loaded";
    await expect(app.locator(".toast")).toContainText(notice);
    await button(app, "Dismiss").click();
    await button(app, "Run").click();
    await expect(app.locator(".toast")).toContainText(notice);
    await expect(apiRun(app, model.connection, { language: "ko" })).rejects.toThrow(notice);
    const comparison = app.evaluate(
      ([recipe, to]) => window.reflexion.compare(recipe, to),
      [{ ...RECIPE, language: "ko" }, model.connection],
    );
    await expect(comparison).rejects.toThrow(notice);
    expect(model.requests).toEqual([]);

    await app.unroute("**/locales/ko/**");
    model.script("no", "Agree.", "yes");
    await runToEnd(app);
    expect(model.requests[1].text).toContain(prompt("ko", "reflector").split("\n")[0]);
    expect(model.requests[1].text).toContain("- ko»");
  });

  test("an input method is not interrupted in the forms", async ({ app }) => {
    await openRecipe(app);
    await app.getByText("Actor: prompt and model").click();
    await button(app, "YAML").click();
    const fields = [".title textarea", ".prompt textarea", "details[open] textarea >> nth=1"];
    for (const field of [...fields, "details[open] input >> nth=0"].map((it) => app.locator(it))) {
      await field.fill("");
      await field.focus();
      await compose(app, [...HANGUL, ...KANJI]);
      await expect(field).toHaveValue(/^한글日本$|[^ㅎ하ㄱ그]한글日本$/);
    }
    await expect(app.getByLabel("The recipe as YAML")).toHaveValue(/title: 한글日本/);
  });

  test("nor in the YAML, nor in a schema's fields", async ({ app }) => {
    await openRecipe(app);
    await app.locator(".check .entry").first().click();
    const name = app.locator(".check input[type=text]").first();
    await name.fill("");
    await compose(app, [...HANGUL, ...KANJI]);
    await expect(name).toHaveValue("한글日本");

    await button(app, "YAML").click();
    const yaml = app.getByLabel("The recipe as YAML");
    await expect(yaml).toHaveValue(/한글日本/);
    await yaml.fill("checks: [{ type: is-json }]\nprompt: a");
    // Each stage is read, and reaches the forms, while it is still being composed.
    const echoed = async () => {
      const typed = (await yaml.inputValue()).split("prompt: ")[1];
      await expect(app.locator(".prompt textarea")).toHaveValue(typed);
    };
    await compose(app, [...HANGUL, ...KANJI], echoed);
    await expect(yaml).toHaveValue(/prompt: a한글日本$/);
  });

  test("nor in a person's turn, even as a language arrives", async ({ app, model }) => {
    const checks = [{ type: "equals", value: "한글日本" }];
    await prepare(app, model, { checks, roles: { actor: { human: true } } });
    await button(app, "Run").click();
    const field = app.locator(".turn textarea");
    await field.focus();
    await compose(app, HANGUL, () => app.keyboard.press("Shift"));

    let arrive;
    const arrived = new Promise((resolve) => (arrive = resolve));
    await app.route("**/locales/ja/ui.json*", (route) => arrived.then(() => route.fallback()));
    await pick(app, "ja");
    await field.press("End");
    const fetched = app.waitForResponse("**/locales/ja/ui.json*");
    await compose(app, KANJI, async () => (arrive(), void (await (await fetched).finished())));
    await expect(app.locator("html")).toHaveAttribute("lang", "ja");
    await expect(app.locator(".turn .primary")).toContainText("ja»");
    await expect(field).toHaveValue("한글日本");
    await expect(field).toBeFocused();
    await app.locator(".turn .primary").click();
    await skipToEnd(app);
    await expect(app.locator(".result")).toContainText("ja»Passed");
  });

  test("keys that are pressed during a composition do nothing", async ({ app, model }) => {
    await prepare(app, model, { roles: { actor: { human: true } } });
    const cdp = await app.context().newCDPSession(app);
    const enter = (windowsVirtualKeyCode, modifiers) =>
      cdp.send("Input.dispatchKeyEvent", {
        type: "rawKeyDown",
        key: "Enter",
        windowsVirtualKeyCode,
        modifiers,
      });
    const CONTROL = 2;
    const pressKeys = async () => {
      await compose(app, KANJI, async () => {
        await enter(13, 0);
        await enter(13, CONTROL);
      });
      // As Safari sends the key that ended it.
      await enter(229, CONTROL);
    };

    await app.locator(".prompt textarea").focus();
    await pressKeys();
    await expect(app.locator(".turn")).toHaveCount(0);
    await enter(13, CONTROL);
    const field = app.locator(".turn textarea");
    await field.fill("yes");
    await pressKeys();
    await compose(app, HANGUL);
    await expect(field).toHaveValue("yes日本한글");
    await enter(13, CONTROL);
    await skipToEnd(app);
    await expect(app.locator(".stage article")).toHaveCount(1);
    await expect(app.locator(".stage article")).toContainText("yes日本한글");
  });
});

test("English needs no text that is fetched", async ({ page, site }) => {
  const asked = [];
  await page.route(/\/(locales|prompts)\//, (route) => {
    asked.push(route.request().url());
    return route.abort();
  });
  await page.goto(site.url);
  await page.getByLabel("Speed").selectOption("8");
  await button(page, "Watch the run").click();
  await expect(page.locator(".result")).toContainText("Passed");
  await page.getByRole("link", { name: "Library" }).click();
  await expect(page.locator(".library")).toContainText("Nothing yet");
  expect(asked).toEqual([]);
});

test.describe("in a Dutch browser", () => {
  test.use({ locale: "nl" });

  test("text that cannot be fetched is never shown as a code", async ({ page, site }) => {
    await page.route("**/locales/**", (route) => route.abort());
    await page.goto(`${site.url}#/library`);
    await expect(page.locator(".toast")).toContainText("Nederlands could not be loaded");
    await expect(page.locator(".library")).toContainText("Nothing yet");
    await expect(page.locator(".library")).not.toContainText(/[a-z]\.[a-z]/);
  });
});

for (const tag of Object.keys(NAMES)) {
  test(`in ${tag}, the header fits 360 px and axe finds nothing serious`, async ({
    page,
    site,
  }) => {
    await page.setViewportSize({ width: 360, height: 740 });
    await page.goto(site.url);
    await ready(page);
    await choose(page, tag);
    await page.locator("[popovertarget=page-menu]").click();
    for (const part of ["html", ".top", ".top nav", "#page-menu"]) {
      const spare = await page.locator(part).evaluate((it) => it.clientWidth - it.scrollWidth);
      expect(spare, part).toBe(0);
    }
    expect(await faultsOf(page)).toEqual([]);
  });
}

test.describe("with the network off", () => {
  test.use({ serviceWorkers: "allow" });

  test("another language, and its prompts, are still there", async ({ page, model }) => {
    const site = await serve();
    await page.goto(site.url);
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    site.close();
    await page.reload();
    await ready(page);
    await prepare(page, model, { language: "ja" });
    model.script("no", "Agree.", "yes");
    await runToEnd(page);
    const [asked, failures] = [model.requests[1].text, prompt("ja", "reflector").split("\n\n")[3]];
    expect(asked).toContain(failures.replace("{{failures}}", "- "));
    expect(asked.match(/^- .*/m)[0]).toMatch(/\p{Script=Hiragana}/u);
    await choose(page, "ko");
    await expect(page.locator(".result")).toContainText(/\p{Script=Hangul}/u);
  });
});
