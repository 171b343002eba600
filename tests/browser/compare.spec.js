// Compare: from a file of cases to results, and out again.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";

import {
  byDifficulty,
  finished,
  forms,
  goingOn,
  gridRows,
  openCompare,
  prepareComparison,
  runComparison,
  sentence,
  withCases,
} from "./support/compare.js";
import { download, expect, press, ready, test, trial, upload } from "./support/fixtures.js";
import { held, json } from "./support/model.js";

const MIXED = withCases("easy", "told", "taught", "never", "sly");
const button = (page, name) => page.getByRole("button", { name, exact: true }).first();

test("a file is imported, run, reloaded midway and finished without repeating a saved call", async ({
  app,
  model,
}) => {
  await prepareComparison(app, model, withCases("easy"));
  const kinds = ["easy", "told", "taught", "never", "sly"];
  const rows = Array.from({ length: 20 }, (_, n) => `${kinds[n % 5]} №${n};x`);
  const text = `\ufeffMy cases;\r\n\r\n Q ;Remark\r\n${rows.join("\r\n")}\r\n;\r\n`;
  await upload(app, "cases.csv", Buffer.from(text, "utf16le"));
  await expect(app.getByRole("dialog")).toContainText("20 cases");
  await expect(app.getByRole("dialog").getByRole("cell", { name: "told №1" })).toBeVisible();
  await press(app, "Use with this task");
  await expect(app.locator(".estimate")).toContainText("60 runs · up to 220 calls");

  // After 40 replies, four requests are left hanging.
  const hanging = [];
  model.answer = (request) => {
    if (model.requests.length <= 40) return byDifficulty(request);
    hanging.push(held(""));
    return hanging.at(-1);
  };
  await press(app, "Run");
  await expect.poll(() => hanging.length).toBe(4);
  await expect(app.locator(".progress")).toContainText("44 requests · 400 tokens");
  await expect(app.locator(".verdict")).toContainText("It has not finished");

  await app.reload();
  await expect(button(app, "Resume")).toBeVisible();
  await expect(app.locator(".drop")).toContainText("20 cases");
  expect(model.requests).toHaveLength(44);
  model.answer = byDifficulty;
  await press(app, "Resume");
  await finished(app, 60);

  // An unbroken experiment takes 24 requests for each five cases.
  expect(model.requests).toHaveLength(4 * 24 + hanging.length);
  await expect(sentence(app)).toHaveText(
    "Reflexion solved 8 more of 20 than plain retry, for 1.2× the tokens; that is unlikely to be noise (p = 0.016, corrected for 2 comparisons).",
  );
  const table = app.getByRole("group", { name: "Against plain retry" });
  await expect(table.getByRole("row", { name: "Feedback" })).toContainText("8 of 20");
  await expect(table.getByRole("row", { name: "Reflexion" })).toContainText("12 of 20");
});

test("it opens on the real recording, whose cells open in the Playground", async ({ app }) => {
  const folder = new URL("../../public/sets/", import.meta.url);
  const [recording, provenance, set] = [
    "recording.json",
    "provenance.json",
    "constrained-writing/recipe.json",
  ].map((name) => readFileSync(new URL(name, folder), "utf8"));
  expect(createHash("sha256").update(recording).digest("hex")).toBe(JSON.parse(provenance).sha256);
  const { recipe, created } = JSON.parse(recording);
  expect(recipe).toMatchObject(JSON.parse(set));

  await openCompare(app);
  await expect(app.locator(".results-head").first()).toContainText(
    `Recording · smollm3:3b · ${created.slice(0, 10)}`,
  );
  await finished(app, 3 * recipe.cases.length);
  await expect(sentence(app)).toContainText(`of ${recipe.cases.length}`);
  await app.getByRole("button", { name: /^Case 2, Reflexion/ }).click();
  await expect(app.locator(".source")).toContainText("From a recorded comparison");
  await expect(trial(app, 1)).toBeVisible();
  await expect(app.locator(".stale")).toHaveCount(0);
  await press(app, "Back to the comparison");
  await expect(app.getByRole("button", { name: /^Case 2, Reflexion/ })).toBeInViewport();
  await expect(app.locator(".drop")).toContainText(`${recipe.cases.length} cases`);
});

test("the grid filters, errors run again, and the baseline and prices can change", async ({
  app,
  model,
}) => {
  await prepareComparison(app, model, withCases("easy", "taught", "never", "sly", "broken"));
  await runComparison(app, 15);
  await expect(app.locator(".remarks")).toContainText(/3 runs ended in an error.*No such luck/);
  const failures = app.getByRole("region", { name: "Why it fails" });
  await expect(failures).toContainText("8 runs failed");
  await expect(failures).not.toContainText("broken");
  for (const [filter, rows] of [
    ["Different 1", [/taught/]],
    ["Recovered 1", [/taught/]],
    ["False pass 1", [/sly/]],
    ["Errors 1", [/broken/]],
  ]) {
    await press(app, filter);
    await expect(gridRows(app)).toHaveText(rows);
  }

  const before = model.requests.length;
  model.answer = () => "GOOD TRUE";
  await press(app, "Run the errors again");
  await expect(button(app, "Errors 0")).toBeVisible();
  await finished(app, 15);
  expect(model.requests).toHaveLength(before + 1);

  await app.getByLabel("Baseline").selectOption("Feedback");
  await expect(sentence(app)).toContainText("Reflexion solved 1 more of 5 than feedback");
  await app.getByText("Prices", { exact: true }).click();
  await app.getByLabel("Sent to tiny").fill("100000");
  await app.getByLabel("Written by tiny").fill("1000000");
  // Eleven calls of 7 tokens in and 3 out.
  await expect(app.getByRole("row", { name: "Reflexion" }).first()).toContainText("40.70");
});

test("a cap, a spent quota, Pause and Stop all leave it ready to resume", async ({
  app,
  model,
}) => {
  await prepareComparison(app, model, MIXED);
  await app.getByText("Pace", { exact: true }).click();
  await app.getByLabel("Requests at once").fill("1");
  await app.getByLabel("Cap on calls").fill("3");
  await press(app, "Run");
  await expect(app.locator(".remarks")).toContainText("Paused at the cap of 3 calls");
  await goingOn(app).getByLabel("Cap on calls").fill("lots");
  await expect(goingOn(app)).toContainText("whole number");
  await expect(button(app, "Resume")).toBeDisabled();
  expect(model.requests).toHaveLength(3);
  await goingOn(app).getByLabel("Cap on calls").fill("");

  model.script(json(429, { error: { code: "insufficient_quota", message: "Pay up." } }));
  await press(app, "Resume");
  await expect(app.locator(".remarks")).toContainText(/a quota is used up.*Pay up/);

  const [kept, aborted] = [held(""), held("")];
  model.script(kept, aborted);
  await press(app, "Resume");
  await kept.arrival;
  await press(app, "Pause");
  await expect(app.getByText("Waiting for the last replies")).toBeVisible();
  await kept.release("bad");
  await press(app, "Resume");
  await aborted.arrival;
  await press(app, "Stop");
  await aborted.aborted;

  await press(app, "Resume");
  await finished(app, 15);
  expect(model.requests).toHaveLength(24 + 2);
  await expect(button(app, "Errors 0")).toBeVisible();
});

test("a cap holds across a reload with calls under way, and comes back with its experiment", async ({
  app,
  model,
}) => {
  await prepareComparison(app, model, MIXED);
  const turns = [held(""), held("")];
  model.script(...turns);
  await app.getByLabel("Cap on calls").fill("2");
  await press(app, "Run");
  await Promise.all(turns.map((turn) => turn.arrival));
  await app.reload();
  await press(app, "Resume");
  await expect(app.locator(".remarks")).toContainText("Paused at the cap of 2 calls");
  expect(model.requests).toHaveLength(2);

  await forms(app).getByLabel("Cap on calls").fill("");
  await app.getByLabel("Task", { exact: true }).fill("Not yet run: {{q}}");
  await app.getByRole("link", { name: "Library" }).click();
  await app
    .getByRole("region", { name: "Comparisons" })
    .getByRole("button", { name: /^Agree/ })
    .click();
  await expect(goingOn(app).getByLabel("Cap on calls")).toHaveValue("2");
  await expect(app.getByLabel("Task", { exact: true })).toHaveValue("Not yet run: {{q}}");
});

test("two tabs never mix one's task with the other's cases", async ({ app, model, site }) => {
  await prepareComparison(app, model, MIXED);
  const other = await app.context().newPage();
  await other.goto(site.url);
  await openCompare(other);
  await upload(other, "other.json", { ...withCases("a", "b"), title: "Other" });
  await expect(other.locator(".drop")).toContainText("2 cases");
  await app.getByLabel("Repeats of each case").fill("2");
  // Reading the Library waits for the write before it.
  await app.getByRole("link", { name: "Library" }).click();
  await expect(app.getByRole("region", { name: "Comparisons" })).toBeVisible();
  await app.reload();
  await openCompare(app);
  await expect(app.locator(".estimate")).toContainText("30 runs");
});

test("one 429 holds the other workers", async ({ app, model }) => {
  await prepareComparison(app, model, withCases(...Array(12).fill("easy")));
  const others = [held(""), held(""), held("")];
  model.script(...others, json(429, { error: { message: "Slow down." } }, { "retry-after": "50" }));
  await press(app, "Run");
  await expect(app.locator(".remarks")).toContainText("All requests to it wait");
  await Promise.all(others.map((turn) => turn.release("GOOD TRUE")));
  await expect(app.locator(".progress")).toContainText("9 of 36 runs");
  expect(model.requests).toHaveLength(4);
});

test("it needs no timer or frame of the page to go on, and a second tab cannot run it too", async ({
  app,
  model,
  site,
}) => {
  await prepareComparison(app, model, MIXED);
  const first = held("");
  model.script(first);
  await press(app, "Run");
  await first.arrival;

  const other = await app.context().newPage();
  await other.goto(`${site.url}#/compare`);
  await expect(other.locator(".remarks")).toContainText("Another tab is running");
  await expect(button(other, "Resume")).toHaveCount(0);

  // A hidden tab gets no frames, and its timers may be a minute late.
  await app.evaluate(() => {
    window.requestAnimationFrame = () => 0;
    window.setTimeout = () => 0;
  });
  await first.release("GOOD TRUE");
  await finished(app, 15);
  await finished(other, 15);
  expect(model.requests).toHaveLength(24);
});

test("results go out as text that stays text, and the JSON comes back", async ({
  app,
  model,
  browser,
  site,
}) => {
  const evil = '=cmd|"<img src=x onerror=alert(1)>" 한글';
  await prepareComparison(app, model, { ...withCases("taught", evil), title: "<b>Mine</b>" });
  await runComparison(app, 6);
  await expect(gridRows(app).last()).toContainText(evil);
  const said = await sentence(app).innerText();
  const [report, table, archive, chart] = [
    await download(app, button(app, "Report (HTML)")),
    await download(app, button(app, "Runs (CSV)")),
    await download(app, button(app, "Everything (JSON)")),
    await download(app, button(app, "Tokens chart (SVG)")),
  ];
  expect(table.text).toMatch(/^\ufeffcase,repeat,strategy/);
  expect(table.text.split("\r\n")).toHaveLength(8);
  expect(table.text).toContain(`"'${evil.replaceAll('"', '""')}"`);
  const points = await app.evaluate(
    (svg) =>
      new DOMParser().parseFromString(svg, "image/svg+xml").querySelectorAll("g > title").length,
    chart.text,
  );
  expect(points).toBe(9);

  const page = await browser.newPage();
  await page.setContent(report.text);
  await expect(sentence(page)).toHaveText(said);
  await expect(page.locator("h1")).toHaveText("<b>Mine</b>");
  await expect(page.locator("img, script, b")).toHaveCount(0);

  await page.goto(site.url);
  await ready(page);
  await upload(page, "cut.json", archive.text.slice(0, -40));
  await expect(page.locator(".toast")).toContainText("This experiment is damaged");
  await upload(page, archive.name, archive.text);
  await expect(sentence(page)).toHaveText(said);
  expect((await download(page, button(page, "Everything (JSON)"))).text).toBe(archive.text);
  await page.getByRole("link", { name: "Library" }).click();
  const saved = page.getByRole("region", { name: "Comparisons" });
  await saved.getByRole("button", { name: "Delete" }).click();
  await expect(saved).toContainText("Nothing yet");
  await page.close();
});

test("a result that the expected answer steered says so in its sentence", async ({
  app,
  model,
}) => {
  model.answer = ({ text }) => (text.includes("Peru") ? "Lima" : "Sydney");
  await prepareComparison(app, model, {
    ...withCases(),
    checks: [{ type: "equals", value: "{{a}}" }],
    cases: [{ vars: { q: "Peru", a: "Lima" } }, { vars: { q: "Australia", a: "Canberra" } }],
  });
  await press(app, "Memory or reflection?");
  await runComparison(app, 4);
  await expect(sentence(app)).toHaveText(/^With the expected answer steering the loop: Reflexion/);
  await expect(app.getByRole("group", { name: "Beside the paper" })).toContainText(
    "The paper's logs",
  );
});

test("only the rows in sight are drawn", async ({ app, model }) => {
  await prepareComparison(
    app,
    model,
    withCases(...Array.from({ length: 2000 }, (_, n) => `easy ${n}`)),
  );
  await app.getByLabel("Cap on calls").fill("2");
  await press(app, "Run");
  await expect(app.locator(".progress")).toContainText("6 of 6,000 runs");
  await app.locator(".grid").evaluate((grid) => grid.scrollTo(0, grid.scrollHeight));
  await expect(gridRows(app).last()).toContainText("easy 1999");
  expect(await gridRows(app).count()).toBeLessThan(40);
});

test("with storage full it warns, and still runs, opens cells and exports", async ({
  app: page,
  model,
}) => {
  await prepareComparison(page, model, MIXED);
  for (const worker of page.workers()) {
    await worker.evaluate(() => {
      IDBObjectStore.prototype.put = () => {
        throw new DOMException("", "QuotaExceededError");
      };
    });
  }
  await runComparison(page, 15);
  await expect(page.locator(".remarks")).toContainText("storage is full");
  expect(
    JSON.parse((await download(page, button(page, "Everything (JSON)"))).text).runs,
  ).toHaveLength(15);
  await page.getByRole("button", { name: "Case 3, Reflexion: Solved, 2 trials" }).click();
  await expect(trial(page, 1)).toContainText("LESSON");
});

test("window.reflexion.compare counts real requests apart from each strategy's own", async ({
  app,
  model,
}) => {
  model.answer = byDifficulty;
  const compare = (recipe, options) =>
    app.evaluate((all) => window.reflexion.compare(...all), [recipe, model.connection, options]);
  const recipe = JSON.stringify(withCases("taught", "sly", "broken"));
  expect(await compare(recipe, { strategies: ["reflexion", "single"], repeats: 2 })).toEqual({
    calls: 10,
    sentence: expect.stringMatching(/^Reflexion solved 1 more of 2 than a single try/),
    strategies: [
      {
        name: "reflexion",
        runs: 6,
        solved: 2,
        visiblePassed: 4,
        errors: 2,
        calls: 10,
        tokens: 80,
        steered: false,
        p: 1,
      },
      {
        name: "single",
        runs: 6,
        solved: 0,
        visiblePassed: 2,
        errors: 2,
        calls: 6,
        tokens: 40,
        steered: false,
        p: null,
      },
    ],
  });
  expect((await compare(MIXED)).strategies.map(({ tokens }) => tokens)).toEqual([110, 100, 130]);
  const own = { ...withCases("easy"), compare: { strategies: ["single"], repeats: 3 } };
  expect((await compare(own, { repeats: 2 })).strategies).toMatchObject([{ runs: 2 }]);
  await expect(compare(MIXED, { strategies: ["retyr"] })).rejects.toThrow(/retyr.*retry/);
  await expect(compare({ prompt: "p" }, {})).rejects.toThrow(/check/);
  expect(model.requests).toHaveLength(10 + 24 + 2);
});
