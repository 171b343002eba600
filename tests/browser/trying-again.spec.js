// What the page fetches when the site's server is away, and once it is back.

import { readdirSync } from "node:fs";

import { dist, serve } from "../../scripts/lib/serve.js";
import { forms, gridRows, openCompare } from "./support/compare.js";
import {
  RECIPE,
  expect,
  openRecipe,
  press,
  ready,
  skipToEnd,
  test,
  upload,
} from "./support/fixtures.js";

const alertOf = (page, path) => page.getByRole("alert").filter({ hasText: path });

test("a recording that does not come is named, and can be asked for again", async ({ app }) => {
  await app.context().route("**/sets/recording.json*", (route) => route.abort());
  await openCompare(app);
  await expect(alertOf(app, "sets/recording.json")).toContainText("Could not load");
  await app.context().unrouteAll();
  await press(app, "Try again");
  await expect(gridRows(app).first()).toBeVisible();
  await expect(alertOf(app, "sets/recording.json")).toHaveCount(0);
});

test("a task set that does not come is named, and can be asked for again", async ({ app }) => {
  await openCompare(app);
  await app.context().route("**/sets/game-of-24/recipe.json*", (route) => route.abort());
  await press(app, "Tasks");
  await app.getByRole("button", { name: /^Game of 24/ }).click();
  await expect(alertOf(app, "sets/game-of-24/recipe.json")).toContainText("Could not load");
  await app.context().unrouteAll();
  await press(app, "Try again");
  await expect(forms(app).locator(".field.title")).toContainText("Game of 24");
});

const LATER = "**/*_later.wasm";
const NO_CODE = "This part of the page could not be loaded.";
const LATE = "This part of the page is loading.";
const follow = (name) => (page) => page.getByRole("link", { name, exact: true }).click();
/** How to reach each view from the opening screen, and what shows that it is there. */
const VIEWS = {
  Compare: [follow("Compare"), "main.compare"],
  Learn: [follow("Learn"), "main.learn"],
  Library: [follow("Library"), "main.library"],
  "the class table": [(page) => page.evaluate(() => (location.hash = "#/class")), "main.class"],
  Present: [(page) => press(page, "Present"), ".present"],
  Connect: [(page) => press(page, "Connect a model"), "dialog.connect"],
  Share: [(page) => press(page, "Share"), "dialog.share"],
  Recipe: [(page) => press(page, "Recipe"), ".recipe-forms"],
  Examples: [(page) => press(page, "Examples"), "dialog.gallery"],
  "a prompt": [
    (page) => skipToEnd(page).then(() => press(page, "see the whole prompt")),
    ".prompt-dialog",
  ],
};
/** The same for what opens from the recipe's forms, which are in the second module themselves. */
const inForms = (open) => (page) => openRecipe(page).then(() => open(page));
const FORMS = {
  YAML: [inForms((page) => press(page, "YAML")), ".yaml"],
  "a check's form": [
    inForms((page) => page.locator(".check-title").first().click()),
    ".check-form",
  ],
};

test.describe("with the page's second module", () => {
  test.skip(
    !readdirSync(dist).some((name) => name.endsWith("_later.wasm")),
    "only a release build has one",
  );

  test("away, the recording and its plain retry still play", async ({ page, site }) => {
    await page.route(LATER, (route) => route.abort());
    await page.goto(site.url);
    await page.getByLabel("Speed").selectOption("8");
    await press(page, "Watch the run");
    await expect(page.locator(".result")).toContainText("Passed");
    await expect(page.locator(".versus-sentence")).toBeVisible();
    await expect(alertOf(page, NO_CODE)).toHaveCount(0);
  });

  test("late, the page says that it waits, and goes on working", async ({ page, site }) => {
    let arrive;
    const arrived = new Promise((resolve) => (arrive = resolve));
    await page.route(LATER, (route) => arrived.then(() => route.fallback()));
    await page.goto(site.url);
    await follow("Library")(page);
    await expect(page.locator("main")).toHaveText(LATE);
    await follow("Playground")(page);
    await press(page, "Present");
    await expect(page.getByRole("dialog")).toContainText(LATE);
    await press(page, "Close");
    await page.getByLabel("Position in the run").press("End");
    await expect(page.locator(".result")).toContainText("Passed");
    await follow("Library")(page);
    await expect(page.locator("main")).toHaveText(LATE);
    arrive();
    await expect(page.locator(".library")).toContainText("Nothing yet");
    await expect(page.locator(".library")).toBeFocused();
  });

  test("late, Run says that it waits, and then goes ahead", async ({ page, site }) => {
    let arrive;
    const arrived = new Promise((resolve) => (arrive = resolve));
    await page.route(LATER, (route) => arrived.then(() => route.fallback()));
    await page.goto(site.url);
    await press(page, "Run it yourself");
    await expect(page.locator(".toast")).toContainText("Loading…");
    arrive();
    await expect(page.getByLabel("Base URL")).toBeVisible();
    await expect(page.locator(".toast")).toHaveCount(0);
  });

  test("away, a dropped file is not ignored", async ({ page, site }) => {
    await page.route(LATER, (route) => route.abort());
    await page.goto(site.url);
    await upload(page, "recipe.json", RECIPE);
    await expect(page.locator(".toast")).toContainText(NO_CODE);
  });

  for (const [name, [open, shown]] of Object.entries(VIEWS)) {
    test(`away, ${name} says so, and opens on a second try`, async ({ page, site }) => {
      await page.route(LATER, (route) => route.abort());
      await page.goto(site.url);
      await ready(page);
      await open(page);
      await expect(alertOf(page, NO_CODE)).toBeVisible();
      await page.unrouteAll();
      await press(page, "Try again");
      await expect(page.locator(shown).first()).toBeVisible();
      await expect(alertOf(page, NO_CODE)).toHaveCount(0);
    });
  }
});

for (const [name, [open, shown]] of Object.entries({ ...VIEWS, ...FORMS })) {
  test(`${name} opens after the server has stopped`, async ({ page }) => {
    const site = await serve();
    await page.goto(site.url);
    await follow("Library")(page);
    await expect(page.locator(".library")).toContainText("Nothing yet");
    await follow("Playground")(page);
    site.close();
    await open(page);
    await expect(page.locator(shown).first()).toBeVisible();
    await expect(page.getByText(/Loading…|is loading/)).toHaveCount(0);
  });
}

test("a file is not blamed when the part that reads it does not come", async ({ app }) => {
  await app.context().route("**/importer_bg.wasm*", (route) => route.abort());
  await upload(app, "recipe.txt", RECIPE);
  await expect(app.locator(".toast")).toContainText("or reads files, could not be loaded");
});
