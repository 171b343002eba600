// Markup stays text, a key stays with its server, and no other origin is asked for anything.

import {
  finished,
  openCompare,
  prepareComparison,
  runComparison,
  withCases,
} from "./support/compare.js";
import {
  RECIPE,
  apiRun,
  connect,
  download,
  expect,
  prepare,
  press,
  ready,
  runToEnd,
  skipToEnd,
  upload,
} from "./support/fixtures.js";
import { DONE, delta, finish, json, stream } from "./support/model.js";
import { breakDown, test as panicking } from "./support/panic.js";
import { linkIn, linkTo, test } from "./support/share.js";
import { attendees, goTo, lessons, saved, solvedExercise } from "./support/work.js";

const KEY = "sk-test-0123456789abcdef";

/** It leaves an attribute, a title and a text area, and is short enough for an excerpt to show. */
const marked = (source) => `"'></title></textarea><u injected>${source}`;
const button = (page, name) => page.getByRole("button", { name, exact: true }).first();

/** `scope` shows the markup from each of `sources` as text, and its page has none as an element. */
async function expectText(scope, ...sources) {
  for (const source of sources) await expect(scope).toContainText(marked(source));
  await expect(scope.page().locator("[injected]")).toHaveCount(0);
}

test("markup stays text in a run, its talk, its link and its embed", async ({
  app,
  model,
  site,
}) => {
  const [title, prompt, reply, lesson] = ["title", "prompt", "reply", "lesson"].map(marked);
  const markdown = "![a](icon.svg) [b](javascript:void(0))";
  const thinking = stream(
    delta({ reasoning: marked("thought"), content: `${reply} ${markdown}` }),
    finish(),
    DONE,
  );
  const checks = [{ type: "contains", value: marked("check") }];
  const recipe = { title, prompt, checks, description: marked("about"), stop: { max_trials: 2 } };
  model.script(thinking, lesson, marked("check"));
  await connect(app, { ...model.connection, model: marked("model") });
  await upload(app, marked("file").replaceAll("/", ""), recipe);
  await expect(app.locator(".toast")).toContainText("<u injected>file");
  await expectText(app.locator("body"), "model");
  await press(app, "Dismiss");
  await runToEnd(app);
  await expectText(app.locator(".stage"), "reply", "lesson", "check", "model");
  await expect(app.locator(".stage").locator("img, a[href^=javascript]")).toHaveCount(0);

  await press(app, "Share");
  await app.locator("dialog .segmented button").last().click();
  await app.getByText("Embed in a slide").click();
  const frame = await app.getByLabel("HTML", { exact: true }).inputValue();
  await app.keyboard.press("Escape");

  await press(app, "Present");
  await expect(app.locator(".present")).toBeFocused();
  await app.keyboard.press("Home");
  for (const source of ["prompt", "reply", "check", "lesson"]) {
    await expect(async () => {
      const text = await app.locator("main.present").textContent();
      if (!text.includes(marked(source))) await app.keyboard.press("PageDown");
      expect(text).toContain(marked(source));
    }).toPass({ intervals: [50] });
    await expectText(app.locator("main.present"));
  }

  await app.goto(`${site.url}examples/index.json`);
  await app.setContent(frame);
  await expect(app.locator("iframe")).toHaveAttribute("title", title);
  const embed = app.frameLocator("iframe");
  await embed.getByLabel("Position in the run").press("End");
  await expectText(embed.locator(".stage"), "reply", "lesson", "check");
  await expect(embed.locator("[injected]")).toHaveCount(0);
});

test("markup stays text in Compare, its report, its charts and the Library", async ({
  app,
  model,
}) => {
  const refusal = json(400, { error: { message: marked("error") } });
  model.answer = ({ text }) => (text.includes("Q:broken") ? refusal : marked("reply"));
  model.connection.model = marked("model");
  const recipe = {
    ...withCases("a"),
    title: marked("title"),
    prompt: `${marked("prompt")} Q:{{q}}`,
  };
  await prepareComparison(app, model, recipe);
  await upload(
    app,
    "<u injected>file.csv",
    `q,<u injected>column\nbroken,1\n"${marked("case").replaceAll('"', '""')}",2`,
  );
  await expectText(app.getByRole("dialog"), "case");
  await expect(app.getByRole("dialog")).toContainText("<u injected>column");
  await press(app, "Use with this task");
  await runComparison(app, 6);
  await expectText(app.locator("main"), "title", "case", "error", "model");
  const report = await download(app, button(app, "Report (HTML)"));
  const chart = await download(app, button(app, "Tokens chart (SVG)"));
  await goTo(app, "Library");
  await expectText(saved(app, "Comparisons"), "title", "model");

  // A page of its own has no policy to fall back on.
  await app.goto("about:blank");
  await app.setContent(report.text + chart.text);
  await expect(app).toHaveTitle(new RegExp(marked("title")));
  await expectText(app.locator("body"), "title", "prompt", "model");
});

test("markup stays text in an exercise's link and in the class table", async ({
  app,
  model,
  site,
}) => {
  model.script(`yes ${marked("reply")}`);
  model.connection.model = marked("model");
  const exercise = { instructions: marked("brief") };
  const handIn = await solvedExercise(app, model, { title: marked("title"), exercise });
  await expectText(app.getByRole("region", { name: "Exercise" }), "brief");
  await app.goto(linkTo(site, handIn(marked("name"))));
  await expectText(app.locator("main"), "name", "title", "reply", "model");
  await upload(app, "<u injected>file.hand-in.json", "{");
  await expect(app.locator(".intake")).toContainText("<u injected>file.hand-in.json was left out");
  await expectText(attendees(app), "name");
  await press(app, marked("name"));
  await expectText(app.getByRole("region", { name: "Exercise" }), "name");
});

panicking(
  "an echoed key is in nothing that Compare, the notebook or a rescue gives",
  async ({ app, model }) => {
    const halves = [KEY.slice(0, 10), KEY.slice(10)];
    const inPieces = (field) => halves.map((half) => delta({ [field]: half }));
    const echo = stream(...inPieces("reasoning"), ...inPieces("content"), finish(), DONE);
    model.answer = ({ text }) =>
      text.includes("Q:broken") ? json(400, { error: { message: `Bad ${KEY}` } }) : echo;
    model.connection.apiKey = KEY;
    await prepare(app, model, { memory: { kind: "notebook" }, stop: { max_trials: 2 } });
    await runToEnd(app);
    await prepareComparison(app, model, withCases("a", "broken"));
    await press(app, "tiny");
    await app.getByLabel("Remember the key").check();
    await press(app, "Save");
    await runComparison(app, 6);
    expect(model.requests.at(-1).headers.authorization).toBe(`Bearer ${KEY}`);

    const given = { page: await app.content() };
    const take = async (name) => (given[name] = (await download(app, button(app, name))).text);
    for (const name of ["Report (HTML)", "Runs (CSV)", "Everything (JSON)"]) await take(name);
    await goTo(app, "Library");
    await expect(lessons(app)).toHaveCount(1);
    await take("Export as Markdown");
    await breakDown(app);
    await take("Download saved work");
    for (const [name, text] of Object.entries(given)) {
      if (!name.startsWith("Report")) expect(text, name).toMatch(/\[key\\?\]/);
      expect(text, name).not.toContain(KEY);
      expect(text, name).not.toContain(new URL(model.origin).host);
    }
  },
);

test("a key stays behind when work goes on at another base URL", async ({
  app,
  model,
  otherModel,
}) => {
  const moveTo = async (baseUrl) => {
    await app.locator("button.connection").click();
    await app.getByLabel("Base URL").fill(baseUrl);
    await press(app, "Save");
  };
  model.answer = () => json(400, { error: { message: "Not here." } });
  otherModel.answer = () => "yes GOOD TRUE";
  model.connection.apiKey = KEY;
  await prepare(app, model);
  await runToEnd(app);
  await prepareComparison(app, model, withCases("a"));
  await press(app, "tiny");
  await app.getByLabel("Remember the key").check();
  await press(app, "Save");
  await runComparison(app, 3);
  expect(model.all.map(({ headers }) => headers.authorization)).toEqual([
    `Bearer ${KEY}`,
    `Bearer ${KEY}`,
  ]);

  // The API is given its connection, and takes nothing from the page's.
  await apiRun(app, otherModel.connection);
  await moveTo(otherModel.connection.baseUrl);
  await press(app, "Run the errors again");
  await expect(button(app, "Errors 0")).toBeVisible();
  await finished(app, 3);
  await app.reload();
  await goTo(app, "Playground");
  await app.locator(".result .primary").click();
  await expect(app.locator(".caption")).toContainText("Passed");
  expect(otherModel.requests).toHaveLength(3);

  // Another path of the same host may be another's server.
  await moveTo(`${model.origin}/other/v1`);
  await runToEnd(app);
  expect(model.all.map(({ url }) => url)).toContain("/other/v1/chat/completions");
  expect(JSON.stringify([otherModel.all, model.all.slice(2)])).not.toContain(KEY);
});

test("no view asks another origin for anything, even with a model connected", async ({
  page,
  context,
  site,
  model,
}) => {
  const asked = [];
  const isForeign = (url) => url.protocol.startsWith("http") && !url.href.startsWith(site.url);
  await context.route(isForeign, (route) => (asked.push(route.request().url()), route.abort()));
  await page.goto(site.url);
  await connect(page, { ...model.connection, apiKey: KEY });
  await page.reload();
  await ready(page);
  await press(page, "Present");
  await expect(page.locator(".present")).toBeFocused();
  await page.keyboard.press("End");
  await page.keyboard.press("Escape");
  await press(page, "Share");
  await page.locator("dialog .segmented button").last().click();
  const run = await linkIn(page);
  await page.keyboard.press("Escape");

  await press(page, "tiny");
  const provider = page.getByLabel("Provider");
  for (const label of await provider.locator("option").allTextContents()) {
    await provider.selectOption({ label });
  }
  await page.keyboard.press("Escape");

  const address = `${model.origin}/named`;
  await page.goto(
    linkTo(site, {
      title: "Points elsewhere",
      description: `![a](${address})`,
      prompt: address,
      actor: "react",
      sources: { kind: "wikipedia" },
      checks: [{ type: "is-json", value: { $ref: address } }],
    }),
  );
  await expect(page.locator(".check", { hasText: "named" })).toBeVisible();
  await openCompare(page);
  await goTo(page, "Learn");
  const chapters = page.locator("main a[href^='#/learn/']");
  await expect(chapters.first()).toBeVisible();
  const hashes = new Set(await chapters.evaluateAll((links) => links.map((link) => link.hash)));
  expect(hashes.size).toBe(9);
  for (const hash of hashes) {
    await page.goto(site.url + hash);
    await expect(page.locator(`[data-goal^="${hash.split("/").at(-1)}."]`).first()).toBeVisible();
  }
  await goTo(page, "Library");
  await press(page, "Class table");
  await expect(page.getByText("No hand-ins yet.")).toBeVisible();
  await page.goto(run.replace("/open/", "/embed/"));
  await page.locator(".embed").getByLabel("Position in the run").press("End");
  await expect(page.locator(".result")).toBeVisible();
  expect(asked).toEqual([]);

  // A request from a worker would have been seen.
  await apiRun(page, model.connection, { stop: { seconds: 0.5 } });
  expect(asked).toContain(`${model.connection.baseUrl}/chat/completions`);
});

test("a run in an embed is not saved, and that is no warning", async ({ page, site, model }) => {
  model.script("no", "lesson", "yes");
  await page.goto(linkTo(site, RECIPE).replace("/open/", "/embed/"));
  await press(page, "Run");
  await page.getByLabel("Base URL").fill(model.connection.baseUrl);
  await page.getByRole("dialog").getByLabel("Model", { exact: true }).fill("tiny");
  await page.getByRole("dialog").locator(".primary").click();
  await expect.poll(() => model.requests.length).toBe(3);
  await skipToEnd(page);
  await expect(page.locator(".storage-warning .note")).toHaveCount(0);
});
