// An experiment owns its settings, the form owns its own, and each button runs what stands by it.

import {
  byDifficulty,
  finished,
  forms,
  goingOn,
  openCompare,
  prepareComparison,
  runComparison,
  sentence,
  withCases,
} from "./support/compare.js";
import { download, expect, press, ready, test, upload } from "./support/fixtures.js";
import { held, json } from "./support/model.js";

const MIXED = withCases("easy", "told", "taught", "never", "sly");
const button = (page, name) => page.getByRole("button", { name, exact: true }).first();
const exported = async (page, name) => (await download(page, button(page, name))).text;
const task = (page) => page.getByLabel("Task", { exact: true });

async function pauseAt(page, cap) {
  await forms(page).getByLabel("Cap on calls").fill(String(cap));
  await press(page, "Run");
  await expect(page.locator(".remarks")).toContainText(`Paused at the cap of ${cap} call`);
}

async function openSaved(page, section, title) {
  await page.getByRole("link", { name: "Library" }).click();
  await page.getByRole("region", { name: section }).getByText(title, { exact: true }).click();
}

async function openRecording(page) {
  await press(page, "Tasks");
  await page.getByRole("button", { name: /^The recorded comparison/ }).click();
  await expect(page.locator(".results-head").first()).toContainText("Recording");
  await expect(page.locator("main.compare:not([aria-busy])")).toBeVisible();
}

test("Run runs the form and Resume the experiment, each within what it said", async ({
  app,
  model,
}) => {
  await prepareComparison(app, model, MIXED);
  await pauseAt(app, 3);
  await expect(app.locator(".changed")).toHaveCount(0);

  await task(app).fill("Revised Q:{{q}}");
  await app.getByLabel("Repeats of each case").fill("2");
  for (const name of ["Plain retry", "Feedback"])
    await app.getByRole("checkbox", { name }).uncheck();
  await forms(app).getByLabel("Cap on calls").fill("");
  await expect(app.locator(".changed")).toContainText("the prompt, the strategies and the repeats");
  await expect(app.locator(".basis pre")).toHaveText("Q:{{q}}");
  await expect(app.locator(".recipe-foot").getByRole("button")).toHaveText(["Run"]);

  await goingOn(app).getByLabel("Cap on calls").fill("10");
  await expect(goingOn(app)).toContainText(/at most \d+ more calls to tiny. Its cap allows 7 more/);
  await press(app, "Resume");
  await expect(app.locator(".progress")).toContainText("10 requests");
  await expect(app.locator(".remarks")).toContainText("Paused at the cap of 10 calls");
  expect(model.requests.map(({ text }) => text.includes("Revised"))).toEqual(Array(10).fill(false));

  await expect(app.locator(".estimate")).toContainText("10 runs · up to 70 calls");
  await runComparison(app, 10);
  expect(model.requests.slice(10).map(({ text }) => text.includes("Revised"))).toEqual(
    Array(26).fill(true),
  );
  await expect(app.locator(".basis pre")).toHaveText("Revised Q:{{q}}");
  await expect(app.locator(".changed")).toHaveCount(0);
  await app.reload();
  await expect(app.locator("main.compare:not([aria-busy]) .basis")).toBeVisible();
  await expect(app.locator(".changed")).toHaveCount(0);
});

test("caps, prices and baseline stay with their experiment, in any tab and in its file", async ({
  app,
  model,
  site,
  browser,
}) => {
  await prepareComparison(app, model, MIXED);
  await pauseAt(app, 12);
  await app.getByLabel("Baseline").selectOption("Feedback");
  await app.getByText("Prices", { exact: true }).click();
  await app.getByLabel("Sent to tiny").fill("0.5");
  await app.getByLabel("Written by tiny").fill("2");
  await expect(app.locator(".basis")).toContainText("0.5 for a million tokens sent, 2 for");

  const other = await app.context().newPage();
  await other.goto(site.url);
  await openCompare(other);
  await openRecording(other);
  await expect(forms(other).getByLabel("Cap on calls")).toHaveValue("");
  await expect(other.locator(".changed")).toHaveCount(0);
  await app.reload();
  await press(app, "Resume");
  await expect(app.locator(".remarks")).toContainText("Paused at the cap of 12 calls");
  const file = await exported(app, "Everything (JSON)");
  expect(model.requests).toHaveLength(12);
  expect(JSON.parse(file)).toMatchObject({
    pace: { maxCalls: 12 },
    prices: { tiny: [0.5, 2] },
    baseline: 1,
  });

  const fresh = await browser.newPage();
  await fresh.goto(site.url);
  await ready(fresh);
  await upload(fresh, "a.experiment.json", file);
  await expect(goingOn(fresh).getByLabel("Cap on calls")).toHaveValue("12");
  await expect(fresh.getByLabel("Baseline")).toHaveValue("1");
  await expect(fresh.getByLabel("Sent to tiny")).toHaveValue("0.5");
  await fresh.close();
});

test("what is typed in the form outlasts another comparison, is exported, and comes back", async ({
  app,
  model,
}) => {
  await prepareComparison(app, model, { ...MIXED, compare: { prompts: ["Other Q:{{q}}"] } });
  await app.getByLabel("Prompt 2").fill("Typed Q:{{q}}");
  await app.getByLabel("Repeats of each case").fill("3");
  await openRecording(app);
  await expect(app.getByLabel("Prompt 2")).toHaveValue("Typed Q:{{q}}");
  const file = await download(app, forms(app).getByRole("button", { name: /^Export/ }));

  await press(app, "Copy this setup to the form");
  await expect(app.getByLabel("Prompt 2")).toHaveCount(0);
  await expect(app.getByLabel("Repeats of each case")).toHaveValue("");
  await openSaved(app, "Recipes", "Agree");
  await expect(task(app)).toHaveValue("Q:{{q}}");
  await openCompare(app);
  for (const bringBack of [
    () => upload(app, file.name, file.text),
    async () => {
      await press(app, "Tasks");
      await app.getByRole("button", { name: /^The Playground's recipe/ }).click();
    },
  ]) {
    await bringBack();
    await expect(app.getByLabel("Prompt 2")).toHaveValue("Typed Q:{{q}}");
    await expect(app.locator(".estimate")).toContainText(/90 runs.*2 prompts/);
    await press(app, "New");
    await expect(app.getByLabel("Prompt 2")).toHaveCount(0);
  }
});

test("an experiment's models and repeats are in sight, and do not stay for the next task", async ({
  app,
  model,
}) => {
  const compare = { models: ["one", "two"], repeats: 2 };
  await prepareComparison(app, model, { ...withCases("easy"), title: "Theirs", compare });
  await runComparison(app, 12);
  const file = await exported(app, "Everything (JSON)");
  await openRecording(app);
  await app.reload();
  await ready(app);
  await upload(app, "a.experiment.json", file);
  await expect(app.getByLabel("Models to compare")).toBeVisible();
  await expect(app.getByLabel("Models to compare")).toHaveValue("one\ntwo");
  await app.getByLabel("Cap on all tokens").fill("900");
  // Reading the Library waits for the write before it.
  await app.getByRole("link", { name: "Library" }).click();
  await expect(app.getByRole("region", { name: "Comparisons" })).toContainText("Theirs");
  await app.reload();
  await openCompare(app);

  await upload(app, "next.json", MIXED);
  await expect(app.locator(".estimate")).toHaveText(/^15 runs · up to 55 calls$/);
  await expect(app.getByLabel("Cap on all tokens")).toHaveValue("900");
});

test("a second tab follows a running experiment, and exports it as it stands", async ({
  app,
  model,
  site,
}) => {
  await prepareComparison(app, model, withCases("easy 1", "easy 2", "easy 3"));
  const turns = [held(""), held(""), held("")];
  model.script(...turns);
  await press(app, "Run");
  await Promise.all(turns.map((turn) => turn.arrival));
  const other = await app.context().newPage();
  await other.goto(`${site.url}#/compare`);
  await expect(other.locator(".remarks")).toContainText("Another tab is running this comparison");
  await expect(button(other, "Resume")).toHaveCount(0);
  await expect(other.getByLabel("Baseline")).toBeDisabled();

  await turns[0].release("GOOD TRUE");
  await expect(other.locator(".progress")).toContainText("3 of 9 runs");
  // A hidden tab does not look, but what it exports is fresh all the same.
  await other.evaluate(() =>
    Object.defineProperty(document, "hidden", { get: () => !window.seen }),
  );
  await turns[1].release("GOOD TRUE");
  await expect(app.locator(".progress")).toContainText("6 of 9 runs");
  expect(await exported(other, "Report (HTML)")).toMatch(/6 of 9 runs.*It has not finished/s);

  await turns[2].release("GOOD TRUE");
  await other.evaluate(() => (window.seen = true));
  await finished(other, 9);
  await expect(other.locator(".remarks")).toBeHidden();
  await expect(sentence(other)).toHaveText(await sentence(app).innerText());
});

test("the form shows the settings and the models of every strategy that is ticked", async ({
  app,
  model,
}) => {
  await prepareComparison(app, model, {
    ...withCases("taught"),
    roles: { reflector: { model: "large" } },
    compare: { strategies: ["feedback", "blind-reflection"] },
  });
  await expect(app.locator(".estimate")).toContainText("the connected one, large");
  await expect(app.getByLabel("Lessons kept")).toBeVisible();
  await expect(forms(app)).not.toContainText("has no reflector");
});

test("a refusal goes once the form has changed", async ({ app, model }) => {
  await prepareComparison(app, model, { ...MIXED, compare: { prompts: ["{{nope}}"] } });
  await press(app, "Run");
  await expect(app.locator(".recipe-foot")).toContainText("Prompt 2:");
  await app.getByLabel("Prompt 2").fill("Again Q:{{q}}");
  await expect(app.locator(".recipe-foot")).not.toContainText("Prompt 2:");
});

async function fillStorage(page, isFull) {
  for (const worker of page.workers()) {
    await worker.evaluate((refuses) => {
      self.realPut ??= IDBObjectStore.prototype.put;
      const refuse = () => {
        throw new DOMException("", "QuotaExceededError");
      };
      IDBObjectStore.prototype.put = refuses ? refuse : self.realPut;
    }, isFull);
  }
}

for (const moment of ["before it starts", "midway"]) {
  test(`replies that storage refused ${moment} are written once there is room`, async ({
    app,
    model,
    site,
  }) => {
    await prepareComparison(app, model, MIXED);
    const warning = app.locator(".storage-warning");
    if (moment === "midway") {
      await pauseAt(app, 3);
      await fillStorage(app, true);
      await goingOn(app).getByLabel("Cap on calls").fill("20");
      await press(app, "Resume");
      await expect(app.locator(".remarks")).toContainText("Paused at the cap of 20 calls");
      const other = await app.context().newPage();
      await other.goto(`${site.url}#/compare`);
      await expect(other.locator(".remarks")).toContainText("could not save yet");
      await expect(button(other, "Resume")).toHaveCount(0);
      await other.close();
    } else {
      await fillStorage(app, true);
      await pauseAt(app, 20);
    }
    await expect(warning).toContainText("storage is full");
    // Neither another comparison nor a write that works ends the matter.
    await openRecording(app);
    await task(app).fill("Saved by the page");
    await app.getByRole("link", { name: "Library" }).click();
    await expect(app.getByRole("region", { name: "Comparisons" })).toBeVisible();
    await expect(warning).toContainText("storage is full");

    await fillStorage(app, false);
    await expect(warning).toHaveText("");
    await app.reload();
    await openSaved(app, "Comparisons", "Agree");
    await expect(app.locator(".progress")).toContainText("20 requests");
    await goingOn(app).getByLabel("Cap on calls").fill("");
    await press(app, "Resume");
    await finished(app, 15);
    expect(model.requests).toHaveLength(24);
  });
}

test("a retry counts against the cap", async ({ app, model }) => {
  let count = 0;
  const busy = json(503, { error: { message: "Busy." } }, { "retry-after": "0" });
  model.answer = (request) => (count++ % 2 === 0 ? busy : byDifficulty(request));
  await prepareComparison(app, model, MIXED);
  await pauseAt(app, 9);
  await expect(app.locator(".progress")).toContainText("9 requests");
  expect(model.requests).toHaveLength(9);
});
