// Every view and dialog, for people who use a phone, a keyboard or a screen reader.

import { openCompare, prepareComparison, withCases } from "./support/compare.js";
import {
  chooseExample,
  expect,
  openRecipe,
  press,
  skipToEnd,
  test,
  trial,
} from "./support/fixtures.js";
import { faultsOf } from "./support/inspect.js";

const CHAPTERS = 9;
const link = (page, name) => page.getByRole("link", { name, exact: true }).click();

/** Opens Compare's pane of that name, where a narrow screen shows one at a time. */
async function pane(page, name) {
  const tab = page.locator(".pane-tabs").getByRole("button", { name, exact: true });
  if (await tab.isVisible()) await tab.click();
}

/** Each tour calls `look(name)` at its stops, and `dialog(name)` to look at one and close it. */
const TOURS = {
  async "the Playground and its dialogs"({ page, look, dialog }) {
    await look("opening");
    await skipToEnd(page);
    await look("finished");
    await trial(page, 2).getByRole("button", { name: "see the whole prompt" }).click();
    await dialog("prompt");
    await press(page, "Rewrite this attempt");
    await look("rewriting");
    await page.getByRole("dialog").getByLabel("Attempt").fill('{"id": 731, "status": "shipped"}');
    await press(page, "Continue from here");
    await page.locator(".branches").waitFor();
    await skipToEnd(page);
    await look("fork");
    await press(page, "Connect a model");
    await dialog("connection");
    await press(page, "Language and settings");
    await look("menu");
    await press(page, "Prepare for offline");
    await dialog("offline");
    await openRecipe(page);
    await page.getByText("You in the loop").click();
    await page.getByLabel("I play the actor").check();
    await page.getByLabel("I play the reflector").check();
    await press(page, "Run");
    await page.getByLabel("Your answer").waitFor();
    await look("the person's turn");
    await openRecipe(page);
    await page.locator(".check .entry").first().click();
    await page.getByLabel("Trials, at most").fill("0");
    await press(page, "YAML");
    await expect(page.getByLabel("The recipe as YAML")).toBeEnabled();
    await look("forms");
  },

  async "the examples, on the stage and presented"({ page, look, dialog }) {
    for (const title of ["Korean currency", "A report, refined", "household", "tree search"]) {
      await chooseExample(page, title);
      await skipToEnd(page);
      await look(title);
      if (title === "Korean currency") {
        await press(page, "see the program that ran");
        await dialog("program");
      }
      await press(page, "Present");
      await expect(page.locator(".present")).toBeFocused();
      await page.keyboard.press("Shift+PageDown");
      await page.keyboard.press("Shift+PageDown");
      await look(`${title}, presented`);
      await page.keyboard.press("Escape");
    }
  },

  async Present({ page, look }) {
    await press(page, "Present");
    await press(page, "Predict first");
    for (const slide of ["task", "attempt", "question", "verdict", "reflection", "memory"]) {
      await look(slide);
      await page.keyboard.press("Shift+PageDown");
    }
    await page.keyboard.press("End");
    await look("ending");
  },

  async "Compare and the Library"({ page, model, look, dialog }) {
    await openCompare(page);
    await page.locator(".sentence").waitFor();
    await look("recorded comparison");
    await pane(page, "Setup");
    await press(page, "Paste");
    await page.getByLabel("Rows from").fill("note,__expected\nRoom 1,is-json");
    await page.getByRole("cell", { name: "Room 1", exact: true }).waitFor();
    await dialog("cases");
    await prepareComparison(page, model, withCases("easy"));
    await look("setup");
    await page.locator("main .primary", { hasText: /^Run$/ }).click();
    await expect(page.locator(".progress")).toContainText(/(\d+) of \1 runs/);
    await link(page, "Library");
    await press(page, "Add a lesson");
    await look("library");
    const saved = page.getByRole("region", { name: "Comparisons" });
    await saved.getByRole("button", { name: "Delete" }).click();
    await look("bin");
    await press(page, "Empty the bin");
    await dialog("deleting");
  },

  async Learn({ page, look }) {
    await link(page, "Learn");
    const chapters = page.locator('main li a[href^="#/learn/"]');
    await expect(chapters).toHaveCount(CHAPTERS);
    await look("contents");
    for (const hash of await chapters.evaluateAll((all) => all.map((it) => it.hash))) {
      await page.evaluate((to) => (location.hash = to), hash);
      await page
        .locator(`[data-goal^="${hash.split("/").pop()}."]`)
        .first()
        .waitFor();
      await look(hash);
    }
  },
};

for (const [width, height, schemes] of [
  [1280, 720, ["light", "dark"]],
  [360, 740, ["light"]],
]) {
  test.describe(`at ${width} px, ${schemes.join(" and ")}, nothing overflows, moves or fails axe in`, () => {
    test.use({ viewport: { width, height } });
    for (const [name, tour] of Object.entries(TOURS)) {
      test(name, async ({ app: page, model }) => {
        test.slow();
        const look = async (view) => {
          for (const colorScheme of schemes) {
            await page.emulateMedia({ colorScheme });
            expect.soft(await faultsOf(page), `${view}, ${colorScheme}`).toEqual([]);
          }
          expect.soft(await page.evaluate(() => document.getAnimations().length), view).toBe(0);
        };
        const dialog = async (view) => {
          await expect(page.locator("dialog :focus, dialog:focus"), view).toHaveCount(1);
          await look(view);
          await page.keyboard.press("Escape");
          await expect(page.locator("dialog")).toHaveCount(0);
          await expect(page.locator("button:focus"), view).toHaveCount(1);
        };
        await tour({ page, model, look, dialog });
      });
    }
  });
}

/** Presses Tab until `target` has the focus, which must then be in sight. */
async function tabTo(page, target, key = "Tab") {
  await target.waitFor();
  for (let presses = 0; !(await target.evaluate((it) => it.matches(":focus"))); presses += 1) {
    expect(presses, `${target} is out of the keyboard's reach`).toBeLessThan(120);
    await page.keyboard.press(key);
  }
  await expect(target).toBeInViewport();
}

test("the page can be used by keyboard alone", async ({ app, model }) => {
  const { keyboard } = app;
  const button = (name) => app.getByRole("button", { name, exact: true }).first();
  const use = async (target, key) => {
    await tabTo(app, target, key);
    await expect(target).not.toHaveCSS("outline-style", "none");
    await keyboard.press("Enter");
  };
  const type = async (field, text) => {
    await tabTo(app, field);
    await keyboard.press("Control+a");
    await keyboard.insertText(text);
  };

  await keyboard.press("Tab");
  await expect(button("Skip to the content")).toBeFocused();
  await use(button("Skip to the content"));
  await expect(app.locator(".stage")).toBeFocused();
  await keyboard.press("ArrowRight");
  const announced = app.locator(".stage [aria-live=polite]").first();
  await expect(announced).toHaveText("Trial 1: the actor has answered.");
  await keyboard.press("ArrowRight");
  await expect(announced).toHaveText("Trial 1 failed on one point.");

  await use(button("Present"));
  await use(button("Predict first"));
  await expect(button("Predict first")).toHaveAttribute("aria-pressed", "true");
  await use(button("Leave the presentation"));
  await expect(button("Present")).toBeFocused();

  await use(button("Connect a model"), "Shift+Tab");
  await type(app.getByLabel("Base URL"), model.connection.baseUrl);
  await type(app.getByRole("dialog").getByLabel("Model", { exact: true }), "tiny");
  await use(button("Save"));
  await expect(app.locator("button.connection")).toBeFocused();

  model.script('{"id": 731, "status": "shipped"}');
  await use(app.locator(".toolbar").getByRole("button", { name: "Run it yourself" }));
  await expect(announced).toHaveText("Passed at the first trial.");

  for (const name of ["Compare", "Learn", "Library"]) {
    await use(app.getByRole("link", { name, exact: true }), "Shift+Tab");
    await expect(app).toHaveTitle(`${name} · Reflexion Playground`);
    await expect(app.locator("main:focus-within")).toHaveCount(1);
  }
  await use(button("Add a lesson"));
  await type(app.locator(".notebook textarea"), "Mind the status.");
  await expect(button("Export as Markdown")).toBeVisible();
});

test("on a phone, a branch's name stays in sight while its cards scroll", async ({ app }) => {
  await app.setViewportSize({ width: 360, height: 740 });
  await skipToEnd(app);
  await press(app, "Rewrite this attempt");
  await app.getByRole("dialog").getByLabel("Attempt").fill('{"id": 731, "status": "shipped"}');
  await press(app, "Continue from here");
  await app.locator(".branches").waitFor();
  await skipToEnd(app);
  const original = app.getByRole("region", { name: "Original" });
  await original.locator(".lesson").last().scrollIntoViewIfNeeded();
  const isOnTop = await original.getByRole("heading", { name: "Original" }).evaluate((name) => {
    const { x, y, height } = name.getBoundingClientRect();
    return document.elementFromPoint(x + 20, y + height / 2) === name;
  });
  expect(isOnTop).toBe(true);
});

test("a card of code that is alone in its row fills it", async ({ app }) => {
  await app.setViewportSize({ width: 1280, height: 720 });
  await chooseExample(app, "Korean currency");
  await skipToEnd(app);
  const [first, second, last] = await Promise.all(
    [0, 1, -1].map((at) => app.locator(".trial").nth(at).boundingBox()),
  );
  expect(second.x).toBeGreaterThan(first.x);
  expect(last.x + last.width).toBeCloseTo(second.x + second.width, 0);
});
