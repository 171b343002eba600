// The prompt on a trial's card and on a slide, and a lesson's way there.

import {
  expect,
  openExample,
  prepare,
  press,
  runToEnd,
  skipToEnd,
  test,
  trial,
} from "./support/fixtures.js";
import { faultsOf } from "./support/inspect.js";

const added = (place) => place.locator(".pieces .added b");
const lesson = (place) => place.locator(".added[data-piece=lessons] span");
const seek = (page, position) => page.getByLabel("Position in the run").fill(`${position}`);

test("a card names what the loop added to its prompt, and folds the rest", async ({
  app,
  model,
}) => {
  model.script("no", "Say <b>more</b>.", "never", "Agree.", "yes");
  await prepare(app, model, { system: "Be brief." });
  await runToEnd(app);
  await expect(trial(app, 1).locator(".pieces li")).toHaveText([
    "system message Be brief.",
    "task Say yes.",
  ]);
  await expect(added(trial(app, 2))).toHaveText([
    "earlier attempt",
    "remark",
    "lesson 1, added to the prompt",
  ]);
  await expect(lesson(trial(app, 2))).toHaveText("Say <b>more</b>.");
  await expect(added(trial(app, 3))).toHaveText([
    "earlier attempt",
    "lesson 2, added to the prompt",
  ]);
  await expect(trial(app, 3).locator(".as-before")).toHaveText(
    "As in trial 2: system message, remark, lesson 1",
  );

  const whereabouts = trial(app, 1).locator(".whereabouts");
  await expect(whereabouts).toHaveText("Lesson 1 went into the prompt of trial 2");
  await seek(app, 4);
  await expect(whereabouts).toHaveText("Lesson 1 went into memory");
  await seek(app, 3);
  await expect(whereabouts).toHaveCount(0);
});

test("plain retry says that nothing was added", async ({ app, model }) => {
  model.script("no", "yes");
  await prepare(app, model, { strategy: "retry" });
  await runToEnd(app);
  await expect(trial(app, 2).locator(".pieces li")).toHaveText([
    "Nothing was added. The prompt is the same as in trial 1.",
    "task Say yes.",
  ]);
  expect(model.requests[1].text).toBe(model.requests[0].text);
});

test("every agent's card shows the lesson that it was sent", async ({ app }) => {
  const examples = await (
    await app.request.get(new URL("examples/index.json", app.url()).href)
  ).json();
  for (const id of ["two-hops", "household", "researcher", "planner"]) {
    await openExample(app, examples.find((example) => example.id === id).title);
    await skipToEnd(app);
    const written = await trial(app, 1).locator("> .reflector > .lesson").last().textContent();
    await expect(lesson(trial(app, 2).locator("> .briefing"))).toHaveText(written);
  }
});

for (const [width, height, memory] of [
  [1280, 720, ".notes li:last-child"],
  [360, 740, ".node.memory"],
]) {
  test.describe(`at ${width} px`, () => {
    test.use({ viewport: { width, height } });

    test("a solved run ends on the lesson and the change that it made", async ({ app }) => {
      await skipToEnd(app);
      for (const it of [lesson(trial(app, 2)), trial(app, 2).locator("ins")]) {
        await expect(it).toBeInViewport({ ratio: 1 });
      }
      expect(await faultsOf(app)).toEqual([]);
    });

    test("a new trial's lesson is in sight with its answer", async ({ app }) => {
      for (const position of [4, 5]) {
        await seek(app, position);
        await expect(app.locator("[data-doing] > .part").last()).toBeInViewport({ ratio: 0.9 });
      }
      await expect(lesson(trial(app, 2))).toBeInViewport({ ratio: 1 });
    });

    test("a lesson travels into memory and into the next prompt", async ({ app }) => {
      await app.emulateMedia({ reducedMotion: "no-preference" });
      const flying = app.locator(".flight p");
      const isAt = async (position, place) => {
        const distance = async () => {
          await seek(app, Math.round(position * 100 - 1) / 100);
          await seek(app, position);
          const [a, b] = [await flying.boundingBox(), await place.boundingBox()];
          const apart = (at, size) => a[at] + a[size] / 2 - b[at] - b[size] / 2;
          return Math.hypot(apart("x", "width"), apart("y", "height"));
        };
        await expect.poll(distance, `at step ${position}`).toBeLessThan(20);
        await expect(flying).toContainText("lesson 1Specify the status");
      };
      await isAt(3.03, trial(app, 1).locator(".lesson"));
      await isAt(3.72, app.locator(memory));
      await isAt(4.02, app.locator(memory));
      await isAt(4.38, trial(app, 2).locator("[data-piece=lessons]"));
      await expect(lesson(trial(app, 2))).toHaveCSS("color", "rgba(0, 0, 0, 0)");

      await app.emulateMedia({ reducedMotion: "reduce" });
      await expect(flying).toBeHidden();
      await expect(lesson(trial(app, 2))).toHaveCSS("color", "rgb(26, 31, 46)");
    });

    test("a slide has the failure, the lesson and the change on one screen", async ({ app }) => {
      await seek(app, 5);
      await press(app, "Present");
      const subject = app.getByRole("region", { name: "This step" });
      await expect(app.locator(".context")).toContainText(/Before, in trial 1.*it must be "open"/);
      await expect(lesson(subject)).toContainText('status as "shipped"');
      await expect(subject.locator("ins")).toHaveText("shipped");
      for (const it of [lesson(subject), subject.locator("ins")]) {
        await expect(it).toBeInViewport({ ratio: 1 });
      }
      const size = await lesson(subject).evaluate((it) => getComputedStyle(it).fontSize);
      expect(parseFloat(size)).toBeGreaterThanOrEqual(width > 1000 ? 24 : 15);
      expect(await faultsOf(app)).toEqual([]);
    });
  });
}
