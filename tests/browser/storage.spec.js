// The bin, storage that is full, and asking the browser to keep what is stored.

import { prepareComparison, runComparison, withCases } from "./support/compare.js";
import {
  apiRun,
  download,
  expect,
  openRecipe,
  prepare,
  press,
  ready,
  runToEnd,
  test,
  upload,
} from "./support/fixtures.js";
import { held } from "./support/model.js";
import { dumpStorage } from "./support/storage.js";
import { goTo, lessons, saved } from "./support/work.js";

const task = (page) => page.getByLabel("Task", { exact: true });
const warning = (page) => page.locator(".storage-warning");
const bin = (row) => row.getByRole("button", { name: "Delete", exact: true });
/** Random, so that it does not compress. */
const noise = (words) => Array.from({ length: words }, () => Math.random().toString(36)).join(" ");

/** Until `room()`, the page's database refuses what is `tooBig`, as a full one does. */
async function fill(page, tooBig = 0) {
  await page.evaluate((limit) => {
    window.limit = limit;
    const commit = IDBTransaction.prototype.commit;
    for (const name of ["put", "add"]) {
      const write = IDBObjectStore.prototype[name];
      IDBObjectStore.prototype[name] = function (text, key) {
        this.transaction.isRefused ||= text.length > window.limit;
        return write.call(this, text, key);
      };
    }
    IDBTransaction.prototype.commit = function () {
      return this.isRefused ? this.abort() : commit.call(this);
    };
  }, tooBig);
  return () => page.evaluate("window.limit = Infinity");
}

async function emptyBin(page) {
  await press(page, "Empty the bin");
  await page.getByRole("dialog").getByRole("button", { name: "Delete for good" }).click();
  await expect(saved(page, "Bin")).toHaveCount(0);
}

test("what did not fit is saved once there is room, also of a run that has left the stage", async ({
  app,
  model,
}) => {
  const second = held("");
  model.script("no", "the lesson", second);
  await prepare(app, model, { memory: { kind: "notebook" } });
  const room = await fill(app);
  await task(app).fill("Say yes, please.");
  await press(app, "Run");
  await second.arrival;
  await second.release("yes");
  await app.locator(".transport .stop").waitFor({ state: "detached" });
  await press(app, "New");
  await expect(warning(app)).toContainText("storage is full");

  await room();
  await expect(warning(app)).toBeEmpty({ timeout: 40_000 });
  await goTo(app, "Library");
  await app.reload();
  await expect(saved(app, "Runs")).toHaveText([/2 trials.*Passed/]);
  await expect(lessons(app)).toHaveValue("the lesson");
  await saved(app, "Recipes").getByText("Agree").click();
  await expect(task(app)).toHaveValue("Say yes, please.");
  expect(model.requests).toHaveLength(3);
});

for (const count of [1, 250]) {
  test(`the Library opens and exports what waits for room, with cases: ${count}`, async ({
    app,
    model,
  }) => {
    const exported = async (section) =>
      (await download(app, saved(app, section).getByRole("button", { name: "Export" }))).text;
    const cases = Array.from({ length: count }, (_, n) => ({ vars: { who: `Person ${n}` } }));
    const second = held("");
    model.script("no", "the lesson", second);
    await prepare(app, model, { prompt: "Ask {{who}}.", cases });
    await press(app, "Run");
    await second.arrival;
    const room = await fill(app);
    await second.release("yes");
    await app.locator(".transport .stop").waitFor({ state: "detached" });
    await app.getByLabel("who", { exact: true }).fill("Latecomer");
    await press(app, "New");

    await goTo(app, "Library");
    await expect(saved(app, "Runs")).toHaveText([/2 trials.*Passed/]);
    expect(JSON.parse(await exported("Runs")).events.at(-1).type).toBe("finished");
    expect(await exported("Recipes")).toContain("Latecomer");
    await saved(app, "Recipes").getByText("Agree").click();
    await expect(app.getByLabel("who", { exact: true })).toHaveValue("Latecomer");
    await app.getByLabel("Title").fill("Later still");

    await room();
    await expect(warning(app)).toBeEmpty({ timeout: 40_000 });
    await goTo(app, "Library");
    await app.reload();
    await expect(saved(app, "Recipes")).toHaveText([/Later still/]);
    expect((await exported("Recipes")).match(/Latecomer|Person \d+/g)).toEqual([
      "Latecomer",
      ...cases.slice(1).map(({ vars }) => vars.who),
    ]);
  });
}

test("the warning stays while anything is unsaved, whatever else is saved", async ({
  app,
  model,
}) => {
  model.script(`yes ${noise(1000)}`);
  await prepare(app, model);
  await fill(app, 8000);
  await runToEnd(app);
  await app.getByLabel("Title").fill("Small enough");
  await goTo(app, "Library");
  await expect(saved(app, "Recipes")).toHaveText([/Small enough/]);
  await expect(warning(app)).toContainText("storage is full");
  // Deleting the run for good leaves nothing to save.
  await bin(saved(app, "Runs")).click();
  await emptyBin(app);
  await expect(warning(app)).toBeEmpty();
  await expect(saved(app, "Runs")).toHaveCount(0);
});

test("with the browser's own quota spent, emptying the bin makes room", async ({
  page,
  site,
  model,
  context,
}) => {
  await page.goto(site.url);
  const devtools = await context.newCDPSession(page);
  const origin = new URL(site.url).origin;
  await devtools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1_400_000 });
  model.script("yes");
  await ready(page);
  const { record } = await apiRun(page, model.connection);
  for (const title of ["First", "Second"]) {
    const recipe = { ...record.recipe, title, system: noise(60_000) };
    await upload(page, `${title}.run.json`, { ...record, id: title, recipe });
    await expect(page.locator(".toast")).toContainText(`Imported ${title}`);
  }
  await expect(warning(page)).toContainText("storage is full");
  await goTo(page, "Library");
  await expect(saved(page, "Runs")).toHaveText([/First/]);
  await bin(saved(page, "Runs")).click();
  await emptyBin(page);
  await expect(warning(page)).toBeEmpty({ timeout: 40_000 });
  await page.reload();
  await expect(saved(page, "Runs")).toHaveText([/Second/]);
});

test("all that is deleted waits in the bin, through a reload, until it is emptied", async ({
  app,
  model,
}) => {
  model.script("no", "the lesson", "yes");
  await prepare(app, model, { memory: { kind: "notebook" } });
  await runToEnd(app);
  await prepareComparison(app, model, withCases("easy"));
  await runComparison(app, 3);
  await goTo(app, "Library");
  const sections = ["Runs", "Comparisons", "Recipes", "Notebook"];
  const deleteAll = async () => {
    for (const section of sections) {
      await bin(saved(app, section)).click();
      await expect(saved(app, section)).toHaveCount(0);
    }
  };
  await deleteAll();
  await app.reload();
  await expect(saved(app, "Bin")).toHaveText([/the lesson/, /Recipe/, /Comparison/, /Run/]);
  for (const section of sections.toReversed()) {
    await expect(saved(app, section)).toHaveCount(0);
    await press(app, "Restore");
    await expect(saved(app, section)).toHaveCount(1);
  }
  await expect(lessons(app)).toHaveValue("the lesson");

  await deleteAll();
  await emptyBin(app);
  const { databases } = await dumpStorage(app);
  const left = Object.entries(databases[0].stores).filter(([, rows]) => rows.length > 0);
  expect(left.map(([store]) => store)).toEqual(["setup"]);
});

test("the open recipe is the same one again once it is restored", async ({ app, model }) => {
  await prepare(app, model);
  await goTo(app, "Library");
  await bin(saved(app, "Recipes")).click();
  await press(app, "Restore");
  await goTo(app, "Playground");
  await app.getByLabel("Title").fill("Back");
  await goTo(app, "Library");
  await expect(saved(app, "Recipes")).toHaveText([/Back/]);
});

test("a double click deletes one item", async ({ app, model }) => {
  model.script("yes", "yes", "yes");
  await prepare(app, model);
  for (let run = 0; run < 3; run++) await runToEnd(app);
  await goTo(app, "Library");
  await expect(saved(app, "Runs")).toHaveCount(3);
  await bin(saved(app, "Runs").first()).dblclick({ delay: 120 });
  await expect(saved(app, "Bin")).toHaveCount(1);
  await expect(saved(app, "Runs")).toHaveCount(2);
});

test("a long notebook draws its latest lessons, and finds the others", async ({ app }) => {
  const notes = Array.from({ length: 120 }, (_, n) => ({
    note: { id: `note-${1000 + n}`, text: `Lesson ${n}.`, task: "" },
  }));
  const lines = [{ format: "reflexion-library", version: 1 }, ...notes];
  await upload(app, "many.library.jsonl", lines.map((line) => JSON.stringify(line)).join("\n"));
  await expect(lessons(app)).toHaveCount(50);
  await expect(lessons(app).last()).toHaveValue("Lesson 119.");
  await press(app, "Show older lessons");
  await expect(lessons(app)).toHaveCount(100);
  await app.getByLabel("Find a lesson").fill("lesson 7.");
  await expect(lessons(app)).toHaveCount(1);
  await lessons(app).fill("Reworded.");
  await app.reload();
  await app.getByLabel("Find a lesson").fill("reworded");
  await expect(lessons(app)).toHaveValue("Reworded.");
});

test("the browser is asked to keep the site's data once there is work, and not before", async ({
  page,
  site,
}) => {
  await page.addInitScript(() => {
    window.asked = 0;
    navigator.storage.persist = async () => ++window.asked > 0;
  });
  await page.goto(`${site.url}#/compare`);
  await ready(page);
  await expect(page.locator(".sentence")).toBeVisible();
  await goTo(page, "Playground");
  expect(await page.evaluate("asked")).toBe(0);
  await openRecipe(page);
  await task(page).pressSequentially("Mine");
  await expect.poll(() => page.evaluate("asked")).toBe(1);
});
