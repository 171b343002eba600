// What the stage says of a run, and its buttons.

import { expect, prepare, press, runToEnd, skipToEnd, test, trial } from "./support/fixtures.js";
import { held } from "./support/model.js";

const wants = (value, keys) => ({ type: "contains", value, ...keys });
const score = (page) => page.locator("[data-figure=score]");

test("the chart, the cards and the large score agree, and that score is the answer's", async ({
  app,
  model,
}) => {
  model.script("Fair.", '{"score": 0.8}', "Worse.", '{"score": 0.33}', "Poor.", '{"score": 0.4}');
  const checks = [{ type: "llm-rubric", value: "Kind" }, wants(".", { weight: 0 })];
  await prepare(app, model, { strategy: "refine", checks });
  await runToEnd(app);
  const hints = await app.locator(".trial .evaluator .part-head .hint").allTextContents();
  const cards = hints.map((text) => text.replace("score ", ""));
  expect(cards).toEqual(["80%", "33%", "40%"]);
  await app.locator(".chart").waitFor();
  expect((await app.locator(".chart b").allTextContents()).filter(Boolean)).toEqual(cards);
  await expect(app.locator(".chart-key")).toHaveCount(0);
  await expect(app.locator(".result p")).toContainText("Trial 1");
  await expect(score(app)).toHaveText("score, trial 180%");
});

for (const strategy of ["reflexion", "tree-search"]) {
  test(`a false pass under ${strategy} is nowhere a pass or 100%`, async ({ app, model }) => {
    model.script("yes", '{"score": 1}');
    const checks = [{ type: "llm-rubric", value: "Kind" }, wants("please", { hidden: true })];
    await prepare(app, model, { strategy, checks });
    await runToEnd(app);
    const tellsNoPass = async (view) => {
      await expect(view).toContainText("False pass");
      await expect(view).not.toContainText(/100%|1\.00/);
      await expect(view.locator(":is(.badge, .parcel, .tree-node).good, .solved")).toHaveCount(0);
      await expect(view.locator(":is(.chart, .scoreboard) .good")).toHaveCount(0);
    };
    await expect(trial(app, 1).locator(".trial-head .badge")).toHaveText("False pass");
    await expect(score(app)).toHaveText("False pass");
    await tellsNoPass(app.locator(".overview"));
    await tellsNoPass(app.locator(strategy === "reflexion" ? ".result" : ".scene"));
    await expect(trial(app, 1)).not.toContainText("100%");

    await press(app, "Back");
    await expect(trial(app, 1).locator(".trial-head .quiet")).toHaveText("Visible checks pass");

    await press(app, "Present");
    await expect(app.locator(".present")).toBeFocused();
    await app.keyboard.press("End");
    await tellsNoPass(app.locator(".present"));
    await app.keyboard.press("Escape");
    await app.getByRole("link", { name: "Library" }).click();
    await tellsNoPass(app.locator("main"));
  });
}

for (const [timezoneId, day] of [
  ["Pacific/Kiritimati", "2026-03-02"],
  ["Pacific/Pago_Pago", "2026-02-28"],
]) {
  test.describe(() => {
    test.use({ timezoneId });
    test(`a run has the reader's date in ${timezoneId}`, async ({ app, model }) => {
      await app.clock.setFixedTime("2026-03-01T10:30:00Z");
      model.script("yes");
      await prepare(app, model);
      await runToEnd(app);
      await expect(app.locator(".source")).toContainText(day);
      await app.getByRole("link", { name: "Library" }).click();
      await expect(app.locator("main")).toContainText(day);
    });
  });
}

test("Stop ends a hidden code check, and the run can go on from there", async ({ app, model }) => {
  model.script("```js\nfunction f() { for (;;); } // yes\n```");
  const tests = [{ call: "f()", expected: 1 }];
  const endless = { type: "javascript-tests", value: tests, timeout: 60, hidden: true };
  await prepare(app, model, { checks: [wants("yes"), endless] });
  await press(app, "Run");
  await expect(app.locator(".caption")).toHaveText("The loop has stopped.", { timeout: 20_000 });
  await press(app, "Stop");
  await skipToEnd(app, 10_000);
  await expect(app.locator(".caption")).toHaveText("The run was stopped by hand.");
  await expect(app.locator(".result .badge")).toHaveText("Incomplete");

  await press(app, "Continue");
  await expect(app.locator(".caption")).toHaveText("The loop has stopped.", { timeout: 20_000 });
  await press(app, "Stop");
  await skipToEnd(app, 10_000);
  expect(model.requests).toHaveLength(1);
});

/** A double click whose second click comes once the first has had its effect. */
async function doubleClick(page, button, changed) {
  await button.click();
  await changed.waitFor();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
}

test("a double click is one press of a button that turns into its opposite", async ({
  app,
  model,
}) => {
  const [first, second] = [held("y"), held("y")];
  model.script(first, second);
  await prepare(app, model);
  const bar = (name) => app.locator(".toolbar").getByRole("button", { name, exact: true });
  await doubleClick(app, bar("Run"), bar("Stop"));
  await first.release("es");
  await skipToEnd(app);
  await expect(app.locator(".result .badge")).toHaveText("Passed");

  const play = app.locator(".transport .play");
  await doubleClick(app, play, play.getByText("Pause"));
  await expect(play).toHaveText("Pause");

  await bar("Run").click();
  await second.arrival;
  await doubleClick(app, bar("Stop"), bar("Run"));
  await skipToEnd(app);
  await expect(app.locator(".caption")).toHaveText("The run was stopped by hand.");
  expect(model.requests).toHaveLength(2);
});

test("a button that stays as it is takes both clicks", async ({ app }) => {
  await skipToEnd(app);
  const position = app.getByLabel("Position in the run");
  const end = Number(await position.inputValue());
  await app.getByRole("button", { name: "Back", exact: true }).dblclick();
  await expect(position).toHaveValue(`${end - 2}`);
});

test("a long run keeps the trial in hand in sight, on a short timeline", async ({ app, model }) => {
  model.answer = () => `No, ${model.requests.length} times no.`;
  await prepare(app, model, { stop: { max_trials: 14 } });
  await runToEnd(app, 60_000);
  await expect(app.locator(".trial")).toHaveCount(14);
  await expect(app.locator(".segment")).toHaveCount(28);
  const position = app.getByLabel("Position in the run");
  await position.press("Home");
  await position.press("End");
  await expect(trial(app, 14).locator(".evaluator")).toBeInViewport();
  for (let step = 0; step < 4; step++) await position.press("ArrowLeft");
  await expect(trial(app, 14)).toHaveCount(0);
  await expect(trial(app, 13).locator(".reflector")).toBeInViewport();
  await trial(app, 1).scrollIntoViewIfNeeded();
  await expect(trial(app, 1).getByText("No, 1 times no.")).toBeInViewport();
});
