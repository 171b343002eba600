// Two tabs at once lose nothing. A draft that both edit is in library.spec.js, Learn's progress in
// learn.spec.js, and an experiment that both run in compare.spec.js.

import { openCompare, prepareComparison, withCases } from "./support/compare.js";
import { expect, prepare, press, ready, test, trial, upload } from "./support/fixtures.js";
import { held } from "./support/model.js";
import { attendees, goTo, lessons, saved, solvedExercise } from "./support/work.js";

const task = (page) => page.getByLabel("Task", { exact: true });
const caption = (page) => page.locator(".caption");
const remove = (row) => row.getByRole("button", { name: "Delete" }).click();

async function secondTab(first, url) {
  const tab = await first.context().newPage();
  await tab.goto(url);
  await ready(tab);
  return tab;
}

/** Starts a run, and leaves its second attempt under way. */
async function runHalfway(page, model) {
  const attempt = held("");
  model.script("no", "the lesson", attempt);
  await prepare(page, model);
  await press(page, "Run");
  await attempt.arrival;
  return attempt;
}

async function expectPassed(page, answer) {
  // The run may not have begun yet, and End goes only as far as it has come.
  await expect(async () => {
    await page.getByLabel("Position in the run").press("End");
    await expect(caption(page)).toHaveText("Passed at trial 2.", { timeout: 500 });
  }).toPass({ timeout: 20_000 });
  await expect(trial(page, 1).locator(".lesson")).toHaveText("the lesson");
  await expect(trial(page, 2).locator(".answer")).toHaveText(answer);
  await expect(page.locator(".storage-warning")).toBeEmpty();
}

test("a run that both tabs go on with becomes two whole runs", async ({ app, model, site }) => {
  const attempt = await runHalfway(app, model);
  const other = await secondTab(app, site.url);
  model.script("yes, second");
  await press(other, "Continue");
  await expectPassed(other, "yes, second");
  await attempt.release("yes, first");
  await expectPassed(app, "yes, first");

  await Promise.all([app.reload(), other.reload()]);
  await expectPassed(app, "yes, first");
  await expectPassed(other, "yes, second");
  await goTo(app, "Library");
  await expect(saved(app, "Runs")).toHaveText([/Passed/, /Passed/]);
});

test("a live run and an open draft outlast their deletion in the other tab", async ({
  app,
  model,
  site,
}) => {
  const attempt = await runHalfway(app, model);
  const other = await secondTab(app, `${site.url}#/library`);
  for (const section of ["Runs", "Recipes"]) {
    await remove(saved(other, section));
    await expect(saved(other, section)).toHaveCount(0);
  }
  await attempt.release("yes");
  await expectPassed(app, "yes");
  await app.getByLabel("Title").fill("Still mine");
  await goTo(app, "Library");
  await expect(saved(app, "Recipes")).toHaveText([/Still mine/]);

  await other.reload();
  await saved(other, "Runs").getByText("Agree").click();
  await expectPassed(other, "yes");
});

test("a lesson that one tab rewords survives the other's rewording and deletion", async ({
  app,
  site,
}) => {
  const texts = (page) => lessons(page).evaluateAll((all) => all.map((it) => it.value).sort());
  await goTo(app, "Library");
  for (const text of ["One", "Two"]) {
    await press(app, "Add a lesson");
    await lessons(app).last().fill(text);
  }
  const other = await secondTab(app, `${site.url}#/library`);
  await expect(lessons(other)).toHaveCount(2);
  await lessons(other).nth(0).fill("One, second tab");
  await lessons(other).nth(1).fill("Two, second tab");
  await other.reload();
  await expect.poll(() => texts(other)).toEqual(["One, second tab", "Two, second tab"]);

  await lessons(app).nth(0).fill("One, first");
  await lessons(app).nth(0).fill("One, first tab");
  await remove(app.locator(".notebook li").nth(1));
  await expect(app.locator(".toast")).toContainText("Undo");
  const all = ["One, first tab", "One, second tab", "Two, second tab"];
  expect(await texts(app)).toEqual(all);
  await other.reload();
  await expect.poll(() => texts(other)).toEqual(all);
});

test("Compare's forms become a recipe when the other tab saves over them", async ({
  app,
  model,
  site,
}) => {
  await prepareComparison(app, model, withCases("a", "b", "c"));
  const other = await secondTab(app, site.url);
  await openCompare(other);
  await upload(other, "other.json", { ...withCases("d", "e"), title: "Other" });
  await expect(other.locator(".drop")).toContainText("2 cases");
  await task(other).fill("Second tab: {{q}}");
  await goTo(other, "Library");
  await expect(saved(other, "Comparisons")).toHaveCount(0);
  await expect(other.getByRole("region", { name: "Recipes" })).toBeVisible();

  await task(app).fill("First: {{q}}");
  await task(app).fill("First tab: {{q}}");
  await goTo(app, "Library");
  await expect(saved(app, "Recipes")).toHaveText([/Other.*2 cases/]);
  await saved(app, "Recipes").getByText("Other").click();
  await expect(task(app)).toHaveValue("Second tab: {{q}}");
  await other.reload();
  await openCompare(other);
  await expect(task(other)).toHaveValue("First tab: {{q}}");
  await expect(other.locator(".drop")).toContainText("3 cases");
});

test("hand-ins of both tabs make one table, and clearing it spares those not yet seen", async ({
  app,
  model,
  site,
}) => {
  model.script("yes");
  const handIn = await solvedExercise(app, model);
  const other = await secondTab(app, `${site.url}#/class`);
  await upload(app, "ada.hand-in.json", handIn("Ada"));
  await expect(attendees(app)).toHaveText([/^Ada/]);
  await upload(other, "bo.hand-in.json", handIn("Bo"));
  await expect(attendees(other)).toHaveText([/^Ada/, /^Bo/]);
  await press(app, "Clear this table");
  await expect(attendees(app)).toHaveText([/^Bo/]);
});
