// Today's build opens, whole, all that earlier builds wrote into tests/fixtures/stored/.

import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";

import { root } from "../../scripts/lib/shell.js";
import { byDifficulty, finished, goingOn, sentence } from "./support/compare.js";
import {
  download,
  expect,
  press,
  ready,
  skipToEnd,
  test,
  trial,
  upload,
} from "./support/fixtures.js";
import { share, textIn } from "./support/share.js";
import { restoreStorage } from "./support/storage.js";

const STORED = join(root, "tests", "fixtures", "stored");
const CODES = readdirSync(join(root, "public", "locales", "en"))
  .flatMap((name) =>
    Object.keys(JSON.parse(readFileSync(join(root, "public", "locales", "en", name)))),
  )
  .map((code) => code.replace(/\.other$/, ""));

const exported = async (page, name, within = page) =>
  (await download(page, within.getByRole("button", { name, exact: true }).first())).text;
const rows = (page, section) => page.getByRole("region", { name: section }).getByRole("listitem");
const row = (page, section, title) =>
  rows(page, section).filter({ has: page.getByText(title, { exact: true }) });
const openLibrary = (page) => page.getByRole("link", { name: "Library" }).click();

/** A later build may add keys and raise the version, but may lose or change nothing. */
function expectWhole(now, then) {
  expect(JSON.parse(now)).toMatchObject({ ...JSON.parse(then), version: expect.any(Number) });
}

async function take(page, name, text) {
  await upload(page, name, text);
  await expect(page.locator(".toast")).toContainText(`Imported ${name}`);
  await press(page, "Dismiss");
}

/** An attempt is drawn with what it took out of the one before. */
function keptText(element) {
  const copy = element.cloneNode(true);
  copy.querySelectorAll("del").forEach((removed) => removed.remove());
  return copy.textContent;
}

async function expectRunShown(page, text) {
  await expect(page.locator(".field.title")).toContainText(JSON.parse(text).recipe.title);
  await expectRunOnStage(page, text);
}

async function expectRunOnStage(page, text) {
  const { events, fork } = JSON.parse(text);
  await expect(page.locator(".result").first()).toBeVisible();
  for (const { path, type, attempt, lesson } of events) {
    const said = { attempted: attempt?.answer, reflected: lesson }[type];
    const [, number] = /^trial\/(\d+)\/\w+$/.exec(path) ?? [];
    const place = fork ? page.locator("main") : trial(page, number);
    if (said && number) await expect.poll(() => place.evaluate(keptText)).toContain(said);
  }
  expectWhole(await exported(page, "Export run"), text);
}

/** A later build may add columns at the end. */
async function expectClassTable(page, table) {
  const [now, then] = [await exported(page, "Export CSV"), table].map((it) => it.split("\r\n"));
  expect(now.map((line, at) => line.slice(0, then[at]?.length))).toEqual(then);
}

async function expectRecipeShown(page, text) {
  await press(page, "File");
  expect(await exported(page, "Export this recipe")).toBe(text);
}

/** The table is worked out from the events, so it shows that they still mean the same. */
async function expectExperimentShown(page, text, table) {
  await expect(page.locator(".field.title")).toContainText(JSON.parse(text).recipe.title);
  await expect(sentence(page)).toBeVisible();
  expectWhole(await exported(page, "Everything (JSON)"), text);
  // The tables of these builds hold an estimate for a refused call, which costs no tokens.
  const refused = /(?<=,error,1,1,)\d+,1(?=,,0,"The server refused)/g;
  expect(await exported(page, "Runs (CSV)")).toBe(table.replace(refused, "0,0"));
}

const storesOf = (dump) =>
  dump.databases.find(({ name }) => name === "reflexion-playground").stores;

async function expectListed(page, stores) {
  await expect(rows(page, "Runs")).toHaveCount(stores.runs.length);
  await expect(rows(page, "Recipes")).toHaveCount(stores.drafts.length);
  await expect(rows(page, "Comparisons")).toHaveCount(stores.plans.length);
  const lessons = page.getByLabel("Lesson", { exact: true });
  await expect(lessons).toHaveCount(stores.notes.length);
  expect((await lessons.evaluateAll((all) => all.map((it) => it.value))).sort()).toEqual(
    stores.notes.map(([, note]) => JSON.parse(note).text).sort(),
  );
}

for (const build of readdirSync(STORED)) {
  const names = readdirSync(join(STORED, build));
  const read = (name) => readFileSync(join(STORED, build, name), "utf8");
  const ending = (end) => names.filter((name) => name.endsWith(end));
  const tableOf = (name) => read(name.replace(/json$/, "csv"));
  const titleOf = (name) => JSON.parse(read(name)).recipe.title;

  test.describe(`from ${build}`, () => {
    test("every message still has its wording", () => {
      const codes = ending(".json").flatMap((name) =>
        [...read(name).matchAll(/"code\\?": ?\\?"([a-z-]+\.[a-z.-]+)/g)].map(([, code]) => code),
      );
      expect(codes.length).toBeGreaterThan(0);
      expect(codes.filter((code) => !CODES.includes(code))).toEqual([]);
    });

    test("runs", async ({ app }) => {
      expect(ending(".run.json")).not.toEqual([]);
      for (const name of ending(".run.json")) {
        await take(app, name, read(name));
        await expectRunShown(app, read(name));
      }
    });

    test("recipes", async ({ app }) => {
      expect(ending(".yaml")).not.toEqual([]);
      for (const name of ending(".yaml")) {
        await take(app, name, read(name));
        await expectRecipeShown(app, read(name));
      }
    });

    for (const name of ending(".experiment.json")) {
      test(name, async ({ app }) => {
        await upload(app, name, read(name));
        await expectExperimentShown(app, read(name), tableOf(name));
      });
    }

    for (const name of ending(".run.link")) {
      test(name, async ({ page, site }) => {
        await page.goto(site.url + read(name));
        await expect(page).toHaveURL(/#\/playground$/);
        await skipToEnd(page);
        await expectRunShown(page, read(name.replace(/link$/, "json")));
      });
    }

    for (const name of ending(".recipe.link")) {
      test(name, async ({ page, site }) => {
        const { title, exercise } = JSON.parse(textIn(read(name)));
        await page.goto(site.url + read(name));
        await expect(page.locator(".field.title")).toContainText(title);
        await expect(page.locator("main")).toContainText(exercise.instructions);
        expect(JSON.parse(textIn(await share(page)))).toMatchObject(JSON.parse(textIn(read(name))));
      });
    }

    for (const name of ending(".hand-in.json")) {
      const table = read(name.replace(/json$/, "csv"));
      test(name, async ({ app }) => {
        await upload(app, name, read(name));
        await expectClassTable(app, table);
        await press(app, JSON.parse(read(name)).name);
        await expectRunOnStage(app, JSON.stringify(JSON.parse(read(name)).run));
      });
      test(`${name} as a link`, async ({ page, site }) => {
        await page.goto(site.url + read(name.replace(/json$/, "link")));
        await expectClassTable(page, table);
      });
      test(`${name} in the saved class table`, async ({ page, site, model }) => {
        await comeBack(page, site, model, "class");
        await expectClassTable(page, table);
      });
    }

    for (const name of ending(".library.jsonl")) {
      test(name, async ({ app }) => {
        await upload(app, name, read(name));
        await expect(app.locator(".toast")).toContainText(`Imported ${name}`);
        await openLibrary(app);
        // Compare's forms come back as one more recipe.
        const stores = storesOf(JSON.parse(read("storage.json")));
        await expectListed(app, { ...stores, drafts: [...stores.drafts, stores.setup] });
      });
    }

    /** Opens the page on that build's storage. Only the model's port differs. */
    async function comeBack(page, site, model, route) {
      const text = read("storage.json").replaceAll(/http:\/\/127\.0\.0\.1:\d+/g, model.origin);
      const dump = JSON.parse(text);
      await restoreStorage(page, site, dump);
      await page.goto(`${site.url}#/${route}`);
      await ready(page);
      return storesOf(dump);
    }

    test("the Library lists and opens all that the browser held", async ({ page, site, model }) => {
      const stores = await comeBack(page, site, model, "library");
      const bin = JSON.parse(JSON.parse(read("storage.json")).local["reflexion.bin"] ?? "[]");
      await expect(rows(page, "Bin")).toHaveCount(bin.length);
      for (let left = bin.length - 1; left >= 0; left--) {
        await press(page, "Restore");
        await expect(rows(page, "Bin")).toHaveCount(left);
      }
      await expectListed(page, stores);

      const runs = new Map();
      for (const each of await rows(page, "Runs").all()) {
        const text = await exported(page, "Export", each);
        runs.set(JSON.parse(text).id, text);
        // Chromium drops the downloads after the tenth in a second.
        await page.waitForTimeout(110);
      }
      for (const [id, head] of stores.runs) {
        const events = stores.events.filter(([[run]]) => run === id);
        const whole = { ...JSON.parse(head), events: events.map(([, it]) => JSON.parse(it)) };
        expectWhole(runs.get(id), JSON.stringify(whole));
      }
      for (const name of ending(".yaml")) {
        const title = /^title: (.*)$/m.exec(read(name))?.[1] ?? JSON.parse(read(name)).title;
        await row(page, "Recipes", title).getByText(title).click();
        await expect(page.locator(".field.title")).toContainText(title);
        await expectRecipeShown(page, read(name));
        await openLibrary(page);
      }
      for (const name of ending(".experiment.json")) {
        await row(page, "Comparisons", titleOf(name)).getByText(titleOf(name)).click();
        await expectExperimentShown(page, read(name), tableOf(name));
        await openLibrary(page);
      }
    });

    test("its unfinished run goes on, with the connection and key", async ({
      page,
      site,
      model,
    }) => {
      await comeBack(page, site, model, "playground");
      await expectRunShown(page, read("unfinished.run.json"));
      model.script("yes");
      await press(page, "Continue");
      await expect(page.locator(".caption")).toHaveText("Passed at trial 2.");
      expect(model.requests).toHaveLength(1);
      expect(model.requests[0].text).toContain("Say the word.");
      expect(model.requests[0].headers.authorization).toBe("Bearer not-a-real-key");
    });

    test("the prices in its form become its experiments' own", async ({ page, site }) => {
      const dump = JSON.parse(read("storage.json"));
      const stored = storesOf(dump).setup.find(([key]) => key === "document");
      const { compare, ...recipe } = JSON.parse(stored[1]);
      const prices = { tiny: { sent: 1, written: 4 } };
      stored[1] = JSON.stringify({ ...recipe, compare: { ...compare, prices } });
      await restoreStorage(page, site, dump);
      await page.goto(`${site.url}#/compare`);
      await expect(page.getByLabel("Written by tiny")).toHaveValue("4");
      await openLibrary(page);
      await row(page, "Comparisons", "Finished").getByText("Finished").click();
      await expect(page.locator(".results-head h2")).toHaveText("Finished");
      await expect(page.getByLabel("Written by tiny")).toHaveValue("4");
    });

    test("its paused experiment goes on, and pays for nothing twice", async ({
      page,
      site,
      model,
    }) => {
      model.answer = byDifficulty;
      await comeBack(page, site, model, "compare");
      await expect(page.locator(".drop")).toContainText("2 cases");
      await expect(goingOn(page).getByLabel("Cap on calls")).toHaveValue("3");
      await goingOn(page).getByLabel("Cap on calls").fill("");
      await press(page, "Resume");
      await finished(page, 6);
      await expect(sentence(page)).toContainText("Reflexion solved 1 more of 2");
      // Unbroken, it takes one request for `easy` and seven for `taught`.
      expect(model.requests).toHaveLength(8 - 3);
    });
  });
}
