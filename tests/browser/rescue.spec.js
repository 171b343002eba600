// After a panic: what the page says, and the file of saved work that it offers.

import KOREAN from "../../public/locales/ko/rescue.json" with { type: "json" };
import { prepareComparison, runComparison, withCases } from "./support/compare.js";
import { download, expect, prepare, press, ready, runToEnd, upload } from "./support/fixtures.js";
import { faultsOf } from "./support/inspect.js";
import { breakDown, rescue, test } from "./support/panic.js";
import { dumpStorage } from "./support/storage.js";
import { attendees, goTo, lessons, saved, solvedExercise } from "./support/work.js";

const button = (page, name) => page.getByRole("button", { name, exact: true });
const storesOf = async (page) => (await dumpStorage(page)).databases[0].stores;

test("after a panic all saved work is offered, and comes back whole in another browser", async ({
  app,
  model,
  site,
  visit,
}) => {
  model.script("yes", "no", "교훈\r\n\u2028 🙂", "yes");
  const handIn = await solvedExercise(app, model);
  // JavaScript's own JSON would round this number.
  const schema = "{ type: contains-json, hidden: true, value: { const: 9007199254740993 } }";
  await prepare(app, model);
  await upload(
    app,
    "big.yaml",
    `# Mine\nprompt: Say yes.\nmemory: { kind: notebook }\nchecks: [{ type: contains, value: "yes" }, ${schema}]`,
  );
  await expect(app.locator(".toast")).toContainText("Imported big.yaml");
  await runToEnd(app);
  await upload(app, "ada.hand-in.json", handIn("Ada"));
  await expect(attendees(app)).toHaveCount(1);
  await prepareComparison(app, model, withCases("easy", "taught"));
  await runComparison(app, 6);
  await app.getByLabel("Task", { exact: true }).fill("Not yet run: {{q}}");
  await goTo(app, "Library");
  await press(app, "Add a lesson");
  await lessons(app).last().fill("By hand.");

  await breakDown(app);
  await expect(rescue(app)).toContainText("What was saved in this browser is still there.");
  await app.keyboard.press("Escape");
  const file = await download(app, button(app, "Download saved work"));
  await expect(rescue(app).getByRole("status")).toContainText("Downloaded.");
  expect(await faultsOf(app)).toEqual([]);
  const { drafts, setup, experiments, ...rest } = await storesOf(app);
  expect(Object.values(rest).filter((rows) => rows.length === 0)).toEqual([]);
  expect(file.text).toContain("9007199254740993");

  const other = await visit(site.url);
  for (const name of [file.name, "again.txt"]) {
    await upload(other, name, file.text);
    await expect(other.locator(".toast p")).toHaveText(`Imported ${name}.`);
    // The table numbers its rows when it is opened.
    await other.evaluate(() => (location.hash = "#/class"));
    await expect(attendees(other)).toHaveCount(1);
    await goTo(other, "Playground");
    const back = await storesOf(other);
    expect(back).toMatchObject(rest);
    // The forms of Compare come as a recipe, beside those of this browser.
    expect(back.drafts).toEqual([
      ...drafts,
      [expect.anything(), expect.stringContaining("Not yet")],
    ]);
    expect(JSON.parse(back.drafts.at(-1)[1]).document.cases).toEqual(JSON.parse(setup[0][1]));
    const progress = ([[id, text]]) => [id, JSON.parse(text).finished, JSON.parse(text).spent];
    expect(progress(back.experiments)).toEqual(progress(experiments));
  }

  await Promise.all([app.waitForEvent("load"), press(rescue(app), "Reload")]);
  await expect(app.locator(".source")).toContainText("Recording");
  await goTo(app, "Library");
  await expect(saved(app, "Runs")).toHaveCount(1);
});

test("a file of hand-ins alone is no hand-in, and a damaged line holds back no other", async ({
  app,
  model,
  site,
  visit,
}) => {
  model.script("yes");
  const handIn = await solvedExercise(app, model);
  const teacher = await visit(site.url);
  for (const [at, name] of ["Ada", "Bo"].entries()) {
    await upload(app, `${name}.hand-in.json`, handIn(name));
    await expect(attendees(app)).toHaveCount(at + 1);
  }
  await goTo(app, "Library");
  await saved(app, "Recipes").getByRole("button", { name: "Delete" }).click();
  await expect(saved(app, "Recipes")).toHaveCount(0);
  await breakDown(app);
  const { name, text } = await download(app, button(app, "Download saved work"));

  const [header, first, second] = text.split("\n");
  await upload(teacher, name, [header, first.slice(0, 200), second].join("\n"));
  await expect(teacher.locator(".toast")).toContainText(
    `Part of ${name} was not imported. Line 2:`,
  );
  await press(teacher, "Class table");
  await expect(attendees(teacher)).toHaveCount(1);
});

test.describe("in a Korean browser", () => {
  test.use({ locale: "ko" });

  test("a panic in an event handler is told in Korean, and another script's error is not", async ({
    page,
    site,
  }) => {
    await page.goto(`${site.url}#/library`);
    await ready(page);
    const thrown = page.waitForEvent("pageerror");
    await page.evaluate(() => reportError(new TypeError("From an extension")));
    await thrown;
    await page.locator(".notebook button").first().click();
    await expect(page.locator(".notebook li")).toHaveCount(1);
    await expect(rescue(page)).toHaveCount(0);

    // The page expects that text always makes a blob.
    await page.evaluate(() => {
      window.Blob = undefined;
    });
    await page.locator(".notebook .library-head button").last().click();
    await rescue(page).locator(".primary").click();
    await expect(rescue(page).getByRole("heading")).toHaveText(KOREAN["rescue.title"]);
    await expect(rescue(page).getByRole("status")).toHaveText(KOREAN["rescue.empty"]);
  });
});

test("a recipe that is stored in parts comes back with all its cases and comments", async ({
  app,
  site,
  visit,
}) => {
  const cases = Array.from({ length: 250 }, (_, n) => `  - vars: { n: ${n} }\n`).join("");
  const text = `# Mine\ntitle: Many\nprompt: Say {{n}}.\nchecks: [{ type: is-json }]\ncases:\n${cases}`;
  await upload(app, "many.yaml", text);
  await expect(app.locator(".toast")).toContainText("Imported many.yaml");
  await app.getByLabel("Title").fill("Edited");
  await goTo(app, "Library");
  await expect(saved(app, "Recipes")).toHaveText([/Edited.*250 cases/]);
  await breakDown(app);
  const file = await download(app, button(app, "Download saved work"));

  const other = await visit(site.url);
  await upload(other, file.name, file.text);
  const back = await download(other, button(saved(other, "Recipes"), "Export"));
  expect(back.text).toBe(text.replace("Many", "Edited"));
});

test("progress in Learn comes back in another browser", async ({ app, site, visit }) => {
  const watch = (page) => page.locator('[data-goal="loop.watch"]');
  await app.goto(`${site.url}#/learn/loop`);
  await watch(app).getByLabel("Position in the run").press("End");
  await expect(watch(app).locator("> header")).toContainText("Done");
  await app.evaluate(() =>
    localStorage.setItem("reflexion.learn.v1.reflector.stars.date.2", "done"),
  );
  await goTo(app, "Library");
  await press(app, "Add a lesson");
  await breakDown(app);
  const file = await download(app, button(app, "Download saved work"));
  expect(file.text).toMatch(/\{"learn":\[.*"loop.watch".*\]\}/);

  const other = await visit(site.url);
  await upload(other, file.name, file.text);
  await expect(other.locator(".toast")).toContainText(`Imported ${file.name}`);
  await other.goto(`${site.url}#/learn/loop`);
  await expect(watch(other).locator("> header")).toContainText("Done");
  await other.goto(`${site.url}#/learn/reflector`);
  const level = other.getByRole("button", { name: /^Level 2/ });
  await expect(level.getByRole("img")).toHaveAccessibleName("2 of 3 stars");
});
