// Saving, reloading, and files.

import {
  RECIPE,
  apiRun,
  download,
  expect,
  openRecipe,
  prepare,
  press,
  ready,
  runToEnd,
  test,
  trial,
  upload,
} from "./support/fixtures.js";
import { held } from "./support/model.js";

const task = (page) => page.getByLabel("Task", { exact: true });
const rows = (page, section) => page.getByRole("region", { name: section }).getByRole("listitem");
const openLibrary = (page) => page.getByRole("link", { name: "Library" }).click();

test("a reload in mid-run loses no finished step, and the run goes on", async ({ app, model }) => {
  const cutShort = held("ye");
  model.script("no", "the lesson", cutShort, "yes");
  await prepare(app, model);
  await press(app, "Run");
  await cutShort.arrival;
  await app.reload();

  await expect(app.locator(".result")).toContainText("Unfinished");
  await expect(trial(app, 1).locator(".lesson")).toHaveText("the lesson");
  expect(model.requests).toHaveLength(3);
  await press(app, "Continue");
  await expect(app.locator(".caption")).toHaveText("Passed at trial 2.");
  expect(model.requests).toHaveLength(4);
  expect(model.requests[3].body).toEqual(model.requests[2].body);
  await openLibrary(app);
  await expect(rows(app, "Runs")).toHaveText([/Agree.*2 trials.*Passed/]);
});

test("drafts are kept as they are typed, and two tabs lose nothing", async ({
  app,
  context,
  site,
}) => {
  await openRecipe(app);
  await task(app).fill("First words");
  await openLibrary(app);
  await expect(rows(app, "Recipes")).toHaveCount(1);
  await app.getByRole("link", { name: "Playground" }).click();

  const tab = await context.newPage();
  await tab.goto(site.url);
  await expect(task(tab)).toHaveValue("First words");
  await tab.getByLabel("Title").fill("From the second tab");
  await openLibrary(tab);
  await expect(rows(tab, "Recipes")).toContainText(["From the second tab"]);
  await app.getByLabel("Title").fill("From the first tab");
  await openLibrary(app);
  await expect(rows(app, "Recipes")).toContainText(["From the first tab", "From the second tab"]);
});

test("a run and a recipe go through files to another browser", async ({
  app,
  model,
  browser,
  site,
}) => {
  model.script("no", "교훈 🙂", "yes");
  await prepare(app, model);
  await runToEnd(app);
  const run = await download(app, app.getByRole("button", { name: "Export run" }));
  await task(app).fill("Say: yes #1\n  please");
  await press(app, "File");
  const recipe = await download(app, app.getByRole("button", { name: "Export this recipe" }));
  expect([run.name, recipe.name]).toEqual(["agree.run.json", "agree.yaml"]);

  const other = await browser.newPage();
  await other.goto(site.url);
  await ready(other);
  await upload(other, run.name, run.text);
  await expect(trial(other, 1).locator(".lesson")).toHaveText("교훈 🙂");
  await expect(other.locator(".stale")).toHaveCount(0);
  await upload(
    other,
    recipe.name,
    Buffer.from(`\ufeff${recipe.text.replaceAll("\n", "\r\n")}`, "utf16le"),
  );
  await expect(task(other)).toHaveValue("Say: yes #1\n  please");
  await openLibrary(other);
  expect(
    (await download(other, rows(other, "Runs").getByRole("button", { name: "Export" }))).text,
  ).toBe(run.text);
  expect(model.requests).toHaveLength(3);
  await other.close();
});

test("an imported run never replaces a saved one", async ({ app, model }) => {
  model.script("yes");
  const { record } = await apiRun(app, model.connection);
  const retitled = { ...record, recipe: { ...record.recipe, title: "Retitled" } };
  await openLibrary(app);
  for (const [name, content] of Object.entries({
    first: record,
    again: record,
    changed: retitled,
  })) {
    await upload(app, name, content);
    await expect(app.locator(".toast")).toContainText(`Imported ${name}`);
  }
  await openLibrary(app);
  await expect(rows(app, "Runs").locator("strong")).toHaveText(["Retitled", "Agree"]);
});

test("a damaged or newer file is refused and changes nothing", async ({ app, model }) => {
  await openRecipe(app);
  model.script("yes");
  const { record } = await apiRun(app, model.connection);
  await task(app).fill("My work");
  for (const [name, content, cause] of [
    ["cut.json", JSON.stringify(record).slice(0, 300), "This run is damaged. Line 1, column 300"],
    ["gap.json", { ...record, events: record.events.slice(1) }, "Event 0 is missing"],
    ["newer.json", { ...record, version: 2 }, "This run is version 2, from a newer"],
    [
      "newer.yaml",
      { ...RECIPE, version: 2, unheard_of: true },
      "This recipe is version 2, from a newer",
    ],
    [
      "no-recipe.yaml",
      "title: hi\nchekcs: []",
      "Line 2, chekcs: There is no key “chekcs” here. Did you mean “checks”?",
    ],
    ["empty.yaml", "", "This file is empty"],
    ["notes.docx", Buffer.from("PK\x03\x04\0\0"), "zip archive"],
  ]) {
    await upload(app, name, content);
    await expect(app.getByRole("alert").filter({ hasText: name })).toContainText(cause);
  }
  await expect(task(app)).toHaveValue("My work");
  await openLibrary(app);
  await expect(rows(app, "Recipes")).toHaveCount(1);
  await expect(rows(app, "Runs")).toHaveCount(0);
});

test("a deletion can be undone", async ({ app, model }) => {
  model.script("yes");
  await prepare(app, model);
  await runToEnd(app);
  await openLibrary(app);
  for (const section of ["Recipes", "Runs"]) {
    await rows(app, section).getByRole("button", { name: "Delete" }).click();
    await expect(rows(app, section)).toHaveCount(0);
    await press(app, "Undo");
    await expect(rows(app, section)).toHaveCount(1);
  }
  await rows(app, "Runs").getByText("Agree").click();
  await expect(app.locator(".caption")).toHaveText("Passed at the first trial.");
});

test("without storage the page warns and works on", async ({ page, site, model }) => {
  await page.addInitScript(() => {
    for (const name of ["indexedDB", "localStorage"]) {
      const get = () => {
        throw new DOMException("Blocked", "SecurityError");
      };
      Object.defineProperty(window, name, { get });
    }
  });
  await page.goto(site.url);
  model.script("no", "lesson", "yes");
  await prepare(page, model);
  await runToEnd(page);
  await expect(page.locator(".storage-warning")).toContainText("storage is unavailable");
  await expect(page.locator(".caption")).toHaveText("Passed at trial 2.");
  expect(
    JSON.parse(
      (await download(page, page.getByRole("button", { name: "Export run" }))).text,
    ).events.at(-1).type,
  ).toBe("finished");
});

test("with storage full the page warns and works on", async ({ page, site, model, context }) => {
  await page.goto(site.url);
  const devtools = await context.newCDPSession(page);
  await devtools.send("Storage.overrideQuotaForOrigin", {
    origin: new URL(site.url).origin,
    quotaSize: 200_000,
  });
  // Random, so that it does not compress.
  model.script(
    `yes ${Array.from({ length: 60_000 }, () => Math.random().toString(36).slice(2)).join(" ")}`,
  );
  await prepare(page, model);
  await runToEnd(page);
  await expect(page.locator(".storage-warning")).toContainText("storage is full");
  await expect(page.locator(".caption")).toHaveText("Passed at the first trial.");
});

test("a newer database is left alone", async ({ page, site }) => {
  await page.goto(`${site.url}icon.svg`);
  await page.evaluate(() =>
    new Promise((resolve) => (indexedDB.open("reflexion-playground", 99).onsuccess = resolve)).then(
      () => {},
    ),
  );
  await page.goto(site.url);
  await openRecipe(page);
  await task(page).fill("Edited");
  await expect(page.locator(".storage-warning")).toContainText("A newer Reflexion Playground");
  expect(await page.evaluate(() => indexedDB.databases())).toEqual([
    { name: "reflexion-playground", version: 99 },
  ]);
});
