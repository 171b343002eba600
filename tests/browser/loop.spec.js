// The loop, live, as a person runs it.

import {
  connect,
  expect,
  prepare,
  press,
  runToEnd,
  skipToEnd,
  test,
  trial,
} from "./support/fixtures.js";
import { DONE, delta, finish, held, json, stream } from "./support/model.js";

test("a typed prompt and schema fail, reflect, carry the lesson and pass", async ({
  app,
  model,
}) => {
  const lesson = "The id was in quotes. Write it as a bare integer.";
  model.script('Here: {"id": "7"}', lesson, 'Here: {"id": 7}');
  await press(app, "New");
  await app.getByLabel("Task", { exact: true }).pressSequentially("Give order 7 as JSON.");
  await press(app, "Add a check");
  await press(app, "JSON Schema");
  await app
    .getByRole("textbox", { name: "JSON Schema" })
    .pressSequentially('{"type": "object", "properties": {"id": {"type": "integer"}}}');
  await connect(app, model.connection);
  await press(app, "Run");

  await expect(trial(app, 1).locator(".verdicts .bad")).toContainText(
    'id is the text "7"; it must be an integer.',
  );
  await expect(trial(app, 1).locator(".failure")).toHaveText('"7"');
  await expect(trial(app, 1).locator(".lesson")).toHaveText(lesson);
  await expect(app.locator(".notes")).toContainText(lesson);
  await expect(app.locator(".caption")).toHaveText("Passed at trial 2.");
  await expect(trial(app, 2).locator("del")).toHaveText(['"', '"']);
  await expect(app.locator(".figures dd")).toHaveText(["1→0", "100%", "3", "30", "2/3"]);

  const [first, reflection, second] = model.requests;
  expect(first.text).toBe("Give order 7 as JSON.");
  expect(reflection.text).toContain("it must be an integer");
  expect(second.text).toContain(lesson);
  expect(second.text).not.toContain("it must be an integer");

  await trial(app, 2).getByRole("button", { name: "see the whole prompt" }).click();
  await expect(app.locator(".sent [data-part=lessons]")).toHaveText(`- ${lesson}`);
  expect(await app.locator(".sent").textContent()).toBe(second.text);
});

test("Run asks for a model and then goes on", async ({ app, model }) => {
  model.script("no JSON", "lesson", "still none");
  await press(app, "Run it yourself");
  await app.getByLabel("Base URL").fill(model.connection.baseUrl);
  await press(app, "List models");
  await app.getByLabel("The server's models").selectOption("large");
  await press(app, "Save and run");
  await expect(trial(app, 1)).toContainText("no JSON");
  expect(model.requests[0].body.model).toBe("large");
});

test("text streams in, and Stop aborts the request", async ({ app, model }) => {
  const slow = held("Half an ans");
  model.script("no", "lesson", slow, "yes");
  await prepare(app, model);
  await press(app, "Run");
  await expect(trial(app, 2).locator(".arriving")).toHaveText("Half an ans");
  await expect(app.locator(".node.active")).toContainText("Actor");
  await press(app, "Stop");
  await slow.aborted;
  await expect(app.locator(".caption")).toHaveText("The run was stopped by hand.");
  await expect(trial(app, 2)).toContainText("Half an ans");

  await press(app, "Continue");
  await expect(app.locator(".caption")).toHaveText("Passed at trial 2.");
  expect(model.requests).toHaveLength(4);
});

test("pausing playback does not pause the engine", async ({ app, model }) => {
  const slow = held("n");
  model.script(slow, "lesson", "yes");
  await prepare(app, model);
  await press(app, "Run");
  await expect(trial(app, 1).locator(".arriving")).toHaveText("n");
  await press(app, "Pause");
  await slow.release("o");
  await expect(app.locator(".segment")).toHaveCount(7);
  await expect(app.locator(".trial")).toHaveCount(1);
  await press(app, "Play");
  await expect(app.locator(".caption")).toHaveText("Passed at trial 2.");
});

test("a rate limit counts down in sight", async ({ app, model }) => {
  model.script(json(429, { error: { message: "Slow down" } }, { "retry-after": "4" }), "yes");
  await prepare(app, model);
  await press(app, "Run");
  await expect(trial(app, 1)).toContainText(/Slow down.*Trying again in [234] s \(retry 1 of 6\)/);
  await expect(app.locator(".caption")).toHaveText("Passed at the first trial.");
  await expect(app.locator("[data-figure=calls] dd")).toHaveText("1");
});

test("an error is no failure, and the run can try again", async ({ app, model }) => {
  model.script("no", json(402, { error: { message: "Balance is 0" } }), "lesson", "yes");
  await prepare(app, model);
  await runToEnd(app);
  await expect(app.locator(".result")).toContainText(/Error.*out of credit.*Balance is 0/);
  await press(app, "Try again");
  await expect(app.locator(".caption")).toHaveText("Passed at trial 2.");
  expect(model.requests).toHaveLength(4);
});

test("a cut-off reply, reasoning and unknown usage are each shown as such", async ({
  app,
  model,
}) => {
  const thought = delta({ reasoning_content: "Let me think." });
  model.script(stream(thought, delta({ content: "yes, and" }), finish("length"), DONE), "yes");
  await prepare(app, model);
  await runToEnd(app);
  await expect(trial(app, 1).locator(".badge")).toHaveText("Incomplete");
  await expect(trial(app, 1).locator(".verdicts")).toHaveCount(0);
  await trial(app, 1).getByText("The model's reasoning").click();
  await expect(trial(app, 1).getByText("Let me think.")).toBeVisible();
  await expect(app.locator("[data-figure=tokens]")).toContainText(/estimated.*≈\d+/);
});

test("a false pass is called one", async ({ app, model }) => {
  model.script("yes");
  const checks = [
    { type: "contains", value: "yes" },
    { type: "contains", value: "please", hidden: true },
  ];
  await prepare(app, model, { checks });
  await runToEnd(app);
  await expect(app.locator(".result .badge")).toHaveText("False pass");
  await expect(trial(app, 1).locator(".part.finish")).toContainText("please");
});

test("markup in a recipe, a reply and an error stays text", async ({ app, model }) => {
  const markup = '<img src=x onerror="alert(1)"><b id="injected">hi</b>';
  model.script(markup, markup, json(400, { error: { message: markup } }));
  await prepare(app, model, { title: markup, prompt: markup });
  await runToEnd(app);
  await expect(trial(app, 1).locator(".answer")).toHaveText(markup);
  await expect(app.locator(".result")).toContainText("<img src=x");
  await expect(app.locator("#injected")).toHaveCount(0);
  await app.getByRole("link", { name: "Library" }).click();
  await expect(app.locator(".entry strong")).toHaveText([markup, markup]);
});

test("a very long reply is drawn in part until it is asked for", async ({ app, model }) => {
  model.script("word ".repeat(20_000) + "yes");
  await prepare(app, model);
  await press(app, "Run");
  await expect(trial(app, 1)).toBeVisible();
  await skipToEnd(app);
  await press(app, "Show all 100003 characters");
  await expect(trial(app, 1).locator(".answer")).toContainText("word yes");
});
