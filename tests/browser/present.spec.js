// Present, as a lecturer with a clicker uses it.

import {
  RECIPE,
  connect,
  expect,
  openExample,
  prepare,
  press,
  runToEnd,
  test,
  upload,
} from "./support/fixtures.js";
import { held, json } from "./support/model.js";

test.use({ contextOptions: { reducedMotion: "no-preference" } });

test.use({ viewport: { width: 1280, height: 720 } });

const screen = (page) => page.locator("main.present");
const headline = (page) => screen(page).getByRole("heading", { level: 1 });
const subject = (page) => page.getByRole("region", { name: "This step" });
const frames = (page) =>
  page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  );

async function present(page) {
  await press(page, "Present");
  await expect(screen(page)).toBeFocused();
}

async function click(page, key, caption) {
  await page.keyboard.press(key);
  await expect(headline(page)).toHaveText(caption);
  await frames(page);
}

test("each press of a clicker is one step, and Escape leaves at that step", async ({ app }) => {
  await present(app);
  await expect.poll(() => app.evaluate(() => Boolean(document.fullscreenElement))).toBe(true);
  await expect(headline(app)).toHaveText("Order note to JSON");
  await expect(subject(app)).toContainText("Order #731 left the warehouse");
  await click(app, "PageDown", "Trial 1: the actor has answered.");
  await expect(app.locator(".gist")).toContainText('"left warehouse"');
  await click(app, "ArrowRight", "Trial 1 failed on one point.");
  await expect(app.locator(".gist")).toContainText('it must be "open"');
  await click(app, "Space", "The reflector has written a lesson from trial 1.");
  await expect(app.locator(".node.active")).toContainText("Reflector");
  await click(app, "ArrowDown", "The next attempt will read the lesson.");
  await click(app, "PageUp", "The reflector has written a lesson from trial 1.");
  await click(app, "b", /written a lesson/);
  await expect(screen(app)).toHaveClass(/blank/);
  await click(app, "PageDown", /written a lesson/);
  await expect(screen(app)).not.toHaveClass(/blank/);
  await click(app, "End", "Passed at trial 2.");
  await expect(app.locator(".source")).toHaveText(/^Recording · smollm3:3b · \d{4}-\d\d-\d\d/);
  await click(app, "ArrowLeft", "Trial 2 passes the visible checks.");

  await app.keyboard.press("Escape");
  await expect(app.locator(".caption")).toHaveText("Trial 2 passes the visible checks.");
  await expect(app.getByRole("button", { name: "Present" })).toBeFocused();
  await expect.poll(() => app.evaluate(() => Boolean(document.fullscreenElement))).toBe(false);

  await present(app);
  await expect(headline(app)).toHaveText("Trial 2 passes the visible checks.");
  await app.waitForFunction(() => document.fullscreenElement);
  await app.evaluate(() => document.exitFullscreen());
  await expect(screen(app)).toHaveCount(0);
});

test("predict first keeps the verdict out of the page until the next press", async ({ app }) => {
  const isHidden = async () => {
    await expect(app.locator(".failure, .verdicts, .so-far, .scoreboard .bad")).toHaveCount(0);
    expect(await app.locator("body").textContent()).not.toMatch(/must be|failed|\d%/i);
  };
  await present(app);
  await press(app, "Predict first");
  await click(app, "Space", "Trial 1: the actor has answered.");
  await click(app, "PageDown", "Trial 1: will this answer pass?");
  await expect(subject(app)).toContainText("left warehouse");
  await isHidden();

  await app.keyboard.down("PageDown");
  await app.keyboard.down("PageDown");
  await app.keyboard.up("PageDown");
  await expect(headline(app)).toHaveText("Trial 1 failed on one point.");
  await expect(app.locator(".failure")).toHaveText('"left warehouse"');
  await click(app, "PageUp", "Trial 1: will this answer pass?");
  await isHidden();

  await click(app, "End", "Passed at trial 2.");
  await click(app, "PageUp", "Will the answer pass the hidden checks?");
  await expect(screen(app)).not.toContainText("Right order and status");
  await click(app, "PageDown", "Passed at trial 2.");
  await expect(subject(app)).toContainText("Right order and status");
});

for (const [title, part] of [
  ["Korean currency", ".tests"],
  ["A report, refined", ".criteria"],
  ["household", ".room"],
  ["tree search", ".tree-node"],
]) {
  test(`“${title}” can be read from the back at every step`, async ({ app }) => {
    await app.emulateMedia({ reducedMotion: "reduce" });
    await openExample(app, title);
    await present(app);
    let seen = false;
    for (let presses = 0; !(await app.locator(".ending").count()); presses += 1) {
      expect(presses).toBeLessThan(150);
      await app.keyboard.press("Shift+PageDown");
      await frames(app);
      const facts = await screen(app).evaluate((main) => {
        const [line, leaf] = [".headline", ".subject"].map((it) => main.querySelector(it));
        return {
          caption: line.textContent,
          fits: [line, leaf].every((it) => it.scrollWidth <= it.clientWidth + 1),
          size: parseFloat(getComputedStyle(leaf).fontSize),
          text: leaf.innerText.trim(),
        };
      });
      expect(facts.fits, facts.caption).toBe(true);
      expect(facts.size, facts.caption).toBeGreaterThanOrEqual(22);
      expect(facts.text, facts.caption).not.toBe("");
      seen ||= await app.locator(part).first().isVisible();
    }
    expect(seen).toBe(true);
  });
}

test("a long answer is turned page by page before the next step", async ({ app, model }) => {
  const lines = Array.from({ length: 30 }, (_, at) => `Line ${at + 1}`);
  model.script(`${lines.join("\n")}\nyes`);
  await prepare(app, model);
  await runToEnd(app);
  await present(app);
  await click(app, "PageDown", "Trial 1: the actor has answered.");
  const more = app.locator(".more-below");
  await expect(more).toBeVisible();
  for (let page = 0; await more.isVisible(); page += 1) {
    expect(page).toBeLessThan(4);
    await click(app, "PageDown", "Trial 1: the actor has answered.");
  }
  const below = await subject(app).evaluate(
    (it) => it.scrollHeight - it.scrollTop - it.clientHeight,
  );
  expect(below).toBeLessThan(13);
  await click(app, "PageDown", "Trial 1 passes every check.");
  await expect(subject(app).locator(".verdicts")).toBeInViewport({ ratio: 1 });
});

test("a live run waits for the presses, and shows no key even if the server echoes it", async ({
  app,
  model,
}) => {
  const apiKey = "sk-only-for-this-test-0123456789";
  const slow = held("Let me th");
  model.script(slow, json(401, { error: { message: `Bad key ${apiKey}` } }));
  await prepare(app, model);
  await connect(app, { ...model.connection, apiKey });
  model.turns.unshift("yes");
  await runToEnd(app);
  await present(app);
  await press(app, "Run live");
  await slow.arrival;
  await expect(headline(app)).toHaveText(RECIPE.title);
  await expect(app.locator(".source")).toContainText("Live");
  await click(app, "PageDown", "Trial 1: the actor tries the task.");
  await expect(subject(app)).toContainText("Let me th");
  await click(app, "PageDown", "Trial 1: the actor tries the task.");
  await slow.release("ink.");
  await expect(app.getByRole("button", { name: "Run live" })).toBeVisible();
  await expect(headline(app)).toHaveText("Trial 1: the actor has answered.");
  await click(app, "PageDown", "Trial 1 failed on one point.");
  await click(app, "End", /An error stopped the run/);
  await expect(subject(app)).toContainText("Bad key");
  expect(await app.content()).not.toContain(apiKey);
  await expect(app.locator("input:visible")).toHaveCount(0);
});

test("the presenter can play a role, and typing moves no step", async ({ app }) => {
  await upload(app, "recipe.json", {
    ...RECIPE,
    strategy: "retry",
    roles: { actor: { human: true } },
  });
  await expect(app.locator(".field.title")).toContainText(RECIPE.title);
  await press(app, "Run");
  await app.getByLabel("Your answer").waitFor();
  await present(app);
  await click(app, "PageDown", "Trial 1: your turn as the actor.");
  await expect(app.getByLabel("Your answer")).toBeFocused();
  await app.keyboard.type("yes, probably.");
  await click(app, "Control+Enter", "Trial 1: the actor has answered.");
  await expect(subject(app)).toContainText("yes, probably.");
  await expect(screen(app)).toBeFocused();
  await click(app, "PageDown", "Trial 1 passes every check.");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 740 }, hasTouch: true });

  test("a tap goes on, and a tap at the left edge goes back", async ({ app }) => {
    await present(app);
    await app.touchscreen.tap(250, 400);
    await expect(headline(app)).toHaveText("Trial 1: the actor has answered.");
    await app.touchscreen.tap(250, 400);
    await expect(headline(app)).toHaveText("Trial 1 failed on one point.");
    await app.touchscreen.tap(30, 400);
    await expect(headline(app)).toHaveText("Trial 1: the actor has answered.");
    await expect(app.locator(".source")).toBeInViewport({ ratio: 1 });
    await app.getByRole("button", { name: "Leave the presentation" }).tap();
    await expect(app.locator(".caption")).toHaveText("Trial 1: the actor has answered.");
  });
});
