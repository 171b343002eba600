// The forms and the YAML view.

import { expect, openRecipe, prepare, press, runToEnd, test } from "./support/fixtures.js";

const task = (page) => page.getByLabel("Task", { exact: true });
const yaml = (page) => page.getByLabel("The recipe as YAML");

test("forms and YAML edit the same recipe", async ({ app }) => {
  await openRecipe(app);
  await press(app, "YAML");
  await app.getByLabel("Strategy").selectOption("feedback");
  await expect(yaml(app)).toHaveValue(/strategy: feedback/);
  await yaml(app).fill(
    "# mine\nprompt: Count to {{n}}.\nchecks: [{type: word-count, value: 3}]\ncases: [{vars: {n: 007}}]\n",
  );
  await expect(task(app)).toHaveValue("Count to {{n}}.");
  await expect(app.getByLabel("n", { exact: true })).toHaveValue("007");
  await expect(app.locator(".check")).toContainText("exactly 3");
  await expect(yaml(app)).toHaveValue(/^# mine/);
});

test("broken YAML names its line, and survives a reload", async ({ app }) => {
  await openRecipe(app);
  await press(app, "YAML");
  const broken = "title: Mine\nprompt: {{note}} please\n";
  await yaml(app).fill(broken);
  await expect(app.locator("#yaml-problems")).toContainText(/Line 2.*needs quotes/);
  await expect(task(app)).toBeDisabled();
  await app.reload();
  await expect(yaml(app)).toHaveValue(broken);
  await press(app, "Go back to the last YAML that could be read");
  await expect(yaml(app)).toHaveValue(/Order note to JSON/);
  await expect(task(app)).toBeEnabled();
});

test("mistakes show beside their fields, and Run waits for them", async ({ app, model }) => {
  await prepare(app, model, {
    checks: [{ type: "regex", value: "yes" }],
    cases: [{ vars: { name: "Ada" } }],
  });
  await task(app).fill("Greet {{nmae}}.");
  await expect(task(app)).toHaveAccessibleDescription(
    "There is no variable {{nmae}}. Did you mean {{name}}?",
  );
  await app.getByLabel("Trials, at most").fill("lots");
  await expect(app.getByLabel("Trials, at most")).toHaveAccessibleDescription(
    /whole number from 1 to 50/,
  );
  await app.getByRole("button", { name: "Matches a pattern" }).click();
  await app.getByLabel("Pattern", { exact: true }).fill("(yes");
  await expect(app.getByLabel("Pattern", { exact: true })).toHaveAttribute("aria-invalid", "true");
  await press(app, "Run");
  await expect(app.locator(".recipe-foot")).toContainText("3 things to fix first");
  expect(model.all).toEqual([]);
  await app.getByLabel("Trials, at most").fill("6");
  await expect(app.getByText("6 trials can take 11 calls")).toBeVisible();
});

test("a schema can be built as a table and tried on pasted text, with no model", async ({
  app,
}) => {
  await press(app, "New");
  await press(app, "Add a check");
  await press(app, "Add a field");
  await app.getByLabel("Field name").fill("size");
  await app.getByLabel("Allowed values").fill("S, M");
  await app.getByText("Try it on some text").click();
  await app.getByLabel("Text to check").fill('{"size": "XL"}');
  await expect(app.locator(".tried .failure")).toHaveText('"XL"');
  await expect(app.locator(".tried .bad")).toContainText('it must be "S" or "M"');
  await app.getByLabel("Text to check").fill('{"size": "M"}');
  await expect(app.locator(".tried .good")).toBeVisible();
});

test("each role's settings reach its requests", async ({ app, model }) => {
  model.script("no", "lesson", "Final answer: yes");
  await prepare(app, model);
  const section = async (name) => {
    await app.getByText(name).click();
    return app.locator("details", { hasText: name });
  };
  const actor = await section("Actor: prompt and model");
  await app.getByLabel("Way of answering").selectOption("chain-of-thought");
  await actor.getByLabel("System prompt").fill("Be kind.");
  await actor.getByLabel("Temperature").pressSequentially("0.70");
  const reflector = await section("Reflector: prompt and model");
  await reflector.getByLabel("Model", { exact: true }).fill("large");
  await reflector
    .getByLabel("Reflector's prompt")
    .fill("Why did {{attempt}} fail {{task}}? {{failures}}");
  await runToEnd(app);
  await expect(actor.getByLabel("Temperature")).toHaveValue("0.70");
  const [first, reflection] = model.requests;
  expect(first.body).toMatchObject({
    model: "tiny",
    temperature: 0.7,
    messages: [{ role: "system", content: "Be kind." }, {}],
  });
  expect(first.text).toContain("Final answer:");
  expect(reflection.body.model).toBe("large");
  expect(reflection.text).toMatch(/^Why did no fail Be kind/);
});

test("cases can be added, run, removed and put back", async ({ app, model }) => {
  model.script("yes");
  await prepare(app, model, { prompt: "Ask {{who}}.", cases: [{ vars: { who: "Ada" } }] });
  await press(app, "Add a case");
  await app.getByLabel("who").fill("Bo");
  await runToEnd(app);
  expect(model.requests[0].text).toBe("Ask Bo.");
  await press(app, "Remove this case");
  await expect(app.getByLabel("who")).toHaveValue("Ada");
  await press(app, "Undo");
  await expect(app.getByLabel("who")).toHaveValue("Bo");
});

test("an input method is not interrupted", async ({ app, context }) => {
  await press(app, "New");
  await task(app).focus();
  const keyboard = await context.newCDPSession(app);
  for (const text of ["ㅎ", "하", "한"]) {
    await keyboard.send("Input.imeSetComposition", { text, selectionStart: 1, selectionEnd: 1 });
  }
  await keyboard.send("Input.insertText", { text: "한" });
  await expect(task(app)).toHaveValue("한");
});

test("a change of type that drops a schema can be undone", async ({ app }) => {
  await openRecipe(app);
  await app.getByRole("button", { name: /^JSON Schema/ }).click();
  await app.getByLabel("Type of check").selectOption("equals");
  await app.getByRole("button", { name: "Undo" }).click();
  await expect(app.getByLabel("Field name").first()).toHaveValue("id");
});
