// The person in the loop: playing a role, hints, hand-over and forks.

import {
  RECIPE,
  connect,
  download,
  expect,
  prepare,
  press,
  ready,
  runToEnd,
  skipToEnd,
  test,
  trial,
  upload,
} from "./support/fixtures.js";
import { held } from "./support/model.js";

async function say(page, label, text, button = "Send") {
  await page.locator(".turn").getByLabel(label).fill(text);
  await press(page, button);
}

const branch = (page, name) => page.getByRole("region", { name, exact: true });

test("playing actor and reflector needs no model, and outlasts a reload", async ({ app }) => {
  await upload(app, "recipe.json", RECIPE);
  await press(app, "Dismiss");
  await app.getByText("You in the loop").click();
  await app.getByLabel("I play the actor").check();
  await app.getByLabel("I play the reflector").check();
  await press(app, "Run");
  await press(app, "Send");
  await expect(app.locator(".turn")).toContainText("Write something first.");
  await say(app, "Your answer", "no");
  await say(app, "What caused", "Say the word.");
  await expect(trial(app, 2).locator(".turn")).toContainText("- Say the word.");

  await app.reload();
  await ready(app);
  await press(app, "Continue");
  await app.getByLabel("Your answer").fill("yes");
  await app.keyboard.press("Control+Enter");
  await expect(app.locator(".caption")).toHaveText("Passed at trial 2.");
  await expect(app.locator("[data-figure=calls] dd")).toHaveText("0");
  await expect(trial(app, 1).getByText("by a person")).toHaveCount(2);
});

test("a human check takes a yes or no, or a score for each criterion", async ({ app, model }) => {
  model.script("first", "second");
  const checks = [{ type: "human" }, { type: "human", value: ["short", "kind"], scale: "binary" }];
  await prepare(app, model, { strategy: "refine", checks });
  await press(app, "Run");
  await say(app, "What should be better?", "Too dull.", "Fail");
  await app.locator(".turn").getByLabel("short").check();
  await press(app, "Send");
  await expect(trial(app, 1).locator(".criteria li")).toHaveText(["short1", "kind0"]);
  await press(app, "Pass");
  await app.locator(".turn").getByLabel("short").check();
  await app.locator(".turn").getByLabel("kind").check();
  await press(app, "Send");
  await expect(app.locator(".caption")).toHaveText("Passed at trial 2.");
  expect(model.requests[1].text).toContain("Too dull.");
});

test("a hint between trials reaches the actor, and Stop ends the wait", async ({ app, model }) => {
  model.script("no", "never");
  await prepare(app, model, { strategy: "retry", ask_for_hints: true });
  await press(app, "Run");
  await say(app, "A hint", "Three letters.", "Go on");
  await trial(app, 2).locator(".turn").waitFor();
  expect(model.requests[1].text).toContain("- Three letters.");
  await press(app, "Stop");
  await expect(app.locator(".caption")).toHaveText("The run was stopped by hand.");
  await expect(app.locator(".turn")).toHaveCount(0);
});

test("the same failure twice hands the run over", async ({ app, model }) => {
  model.script("no", "no");
  await prepare(app, model, { strategy: "retry", stop: { repeats: 2 } });
  await press(app, "Run");
  await expect(trial(app, 2).locator("[data-pitfall=repeat]")).toContainText("trial 1");
  await press(app, "I'll answer myself");
  await say(app, "Your answer", "yes");
  await expect(app.locator(".caption")).toHaveText("Passed at trial 3.");
});

test("a teacher rewrites the reflection of a live run and sees both branches", async ({
  app,
  model,
}) => {
  const slow = held("Still n");
  model.script("no", "Be firmer.", slow, "yes");
  await prepare(app, model);
  await press(app, "Run");
  await trial(app, 2).getByText("Still n").waitFor();
  await press(app, "Pause");
  await press(app, "Rewrite this lesson");
  await expect(app.getByRole("dialog").getByLabel("Lesson")).toHaveValue("Be firmer.");
  await app.getByRole("dialog").getByLabel("Lesson").fill("Use the word yes.");
  await press(app, "Continue from here");
  await slow.aborted;
  await skipToEnd(app);

  expect(model.requests).toHaveLength(4);
  expect(model.requests[3].text).toContain("Use the word yes.");
  expect(model.requests[3].text).not.toContain("Be firmer.");
  await expect(branch(app, "Original").locator(".lesson")).toHaveText("Be firmer.");
  await expect(branch(app, "With the rewritten lesson")).toContainText("Passed at trial 2.");

  const { text } = await download(app, app.getByRole("button", { name: "Export run" }));
  await press(app, "New");
  await upload(app, "fork.run.json", text);
  await expect(branch(app, "Original").locator(".lesson")).toHaveText("Be firmer.");
});

test("a recording is forked at an attempt with no model, and at a lesson with one", async ({
  app,
  model,
}) => {
  await skipToEnd(app);
  const passing = await app
    .locator(".trial")
    .last()
    .locator(".answer")
    .evaluate((box) => {
      const copy = box.cloneNode(true);
      copy.querySelectorAll("del").forEach((gone) => gone.remove());
      return copy.textContent;
    });
  await press(app, "Rewrite this attempt");
  await app.getByRole("dialog").getByLabel("Attempt").fill(passing);
  await press(app, "Continue from here");
  await expect(branch(app, "With the rewritten attempt")).toContainText(
    "Passed at the first trial.",
  );
  await expect(app.locator(".source")).not.toContainText("Recording");
  await expect(branch(app, "Original").locator(".lesson").first()).toBeVisible();

  await app.evaluate(() => [localStorage, sessionStorage].forEach((store) => store.clear()));
  await app.reload();
  await ready(app);
  await skipToEnd(app);
  model.script(passing);
  await press(app, "Rewrite this lesson");
  await app.getByRole("dialog").getByLabel("Lesson").fill("Mind the status.");
  await press(app, "Continue from here");
  await app.getByLabel("Base URL").fill(model.connection.baseUrl);
  await app.getByRole("dialog").getByLabel("Model", { exact: true }).fill("tiny");
  await press(app, "Save and run");
  await expect(branch(app, "With the rewritten lesson")).toContainText("Passed at trial 2.");
  expect(model.requests.map(({ text }) => text.includes("Mind the status."))).toEqual([true]);
});

test("a hint is added to a finished run", async ({ app, model }) => {
  model.script("no", "nope", "yes");
  await upload(app, "recipe.json", { ...RECIPE, strategy: "retry", stop: { max_trials: 2 } });
  await connect(app, model.connection);
  await runToEnd(app);
  await press(app, "Add a hint here");
  await app.getByRole("dialog").getByLabel("Hint").fill("Agree.");
  await press(app, "Continue from here");
  await expect(branch(app, "With the hint")).toContainText("Passed at trial 2.");
  await expect(branch(app, "Original")).toContainText("No pass in 2 trials.");
  expect(model.requests[2].text).toContain("- Agree.");
});
