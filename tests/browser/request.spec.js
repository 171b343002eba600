// The whole request: example turns, further fields, templates with tags, and a case's conversation.

import { forms, openCompare, prepareComparison, runComparison } from "./support/compare.js";
import {
  apiRun,
  connect,
  expect,
  prepare,
  press,
  runToEnd,
  test,
  trial,
  upload,
} from "./support/fixtures.js";
import { faultsOf } from "./support/inspect.js";

const field = (place, label) => place.getByLabel(label, { exact: true });
const turn = (role, content) => ({ role, content });
const openActor = (place) => place.getByText("Actor: prompt and model").click();

async function addField(page, name) {
  await press(page, "Add a request field");
  await expect(field(page, "Name of the field")).toBeFocused();
  await page.keyboard.type(name);
  await page.keyboard.press("Enter");
}

test("turns and fields are written in the form, sent, and shown", async ({ app, model }) => {
  model.script("no", "Agree.", "yes");
  await prepare(app, model, { system: "Be brief.", cases: [{ vars: { word: "ja" } }] });
  await openActor(app);
  await press(app, "Add example turns");
  await expect(field(app, "Turn 1")).toBeFocused();
  await field(app, "Turn 1").fill("Say {{ word | upper }}.");
  await field(app, "Turn 2").fill("<b>JA</b>");
  await press(app, "Add example turns");
  await field(app, "Turn 4").fill("Stay polite.");
  await field(app, "Who says turn 4").selectOption("system");
  await press(app, "Remove turn 3");
  await expect(field(app, "Turn 3")).toHaveValue("Stay polite.");

  await addField(app, "api_key");
  await expect(app.locator(".param-name [role=alert]")).toContainText("could hold a key");
  await press(app, "Add no field");
  await addField(app, "top_p");
  await expect(field(app, "top_p")).toBeFocused();
  await app.keyboard.type("0.9");
  await addField(app, "stop");
  await field(app, "stop").fill('["END"]');
  expect(await faultsOf(app)).toEqual([]);

  await runToEnd(app);
  const [first, reflection, second] = model.requests;
  const before = [
    turn("system", "Be brief."),
    turn("user", "Say JA."),
    turn("assistant", "<b>JA</b>"),
    turn("system", "Stay polite."),
  ];
  expect(first.body.messages).toEqual([...before, turn("user", "Say yes.")]);
  expect(second.body.messages.slice(0, -1)).toEqual(before);
  expect(second.body).toMatchObject({ top_p: 0.9, stop: ["END"] });
  expect(reflection.text).toContain("User: Say JA.\nAssistant: <b>JA</b>");
  expect(reflection.body).not.toHaveProperty("top_p");

  await expect(trial(app, 1).locator("[data-piece=turns]")).toContainText("Assistant: <b>JA</b>");
  await trial(app, 1).getByRole("button", { name: "see the whole prompt" }).click();
  await expect(app.getByRole("dialog")).toContainText("top_p: 0.9");
  await expect(app.getByRole("dialog").getByText("Assistant message")).toBeVisible();
});

test("a template is filled in by a worker, and a mistake stops Run", async ({ app, model }) => {
  const prompt = "{% for x in items %}{{ loop.index }}. {{ x }} {% endfor %}";
  await prepare(app, model, { prompt, cases: [{ vars: { items: ["a", "{{items}}"] } }] });
  const preview = app.locator(".upcoming.first");
  await expect(preview.locator(".task")).toHaveText("1. a 2. {{items}}");
  await field(app, "items").fill('["c"]');
  await expect(preview.locator(".task")).toHaveText("1. c");

  await field(app, "Task").fill("List:\n{% for x in items %}{{ x }}");
  await expect(field(app, "Task")).toHaveAccessibleDescription(/^Line 2: .* is not closed/);
  await expect(preview).toContainText("the template as written");
  await press(app, "Run");
  await expect(app.getByRole("alert").filter({ hasText: "is not closed" })).toBeVisible();
  expect(model.requests).toEqual([]);
});

test("the limits hold on a worker's own stack and memory", async ({ app, model }) => {
  const run = (prompt) => apiRun(app, model.connection, { prompt, cases: [{ vars: { n: 1 } }] });
  for (const prompt of [
    "{{ 'x' * 99999999 }}",
    "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}",
    `{% set a = 1 %}${"{% set a = [a, a] %}".repeat(99)}`,
  ]) {
    expect(JSON.stringify((await run(prompt)).record.events)).toMatch(/template\.too-(much|long)/);
  }
  expect(model.requests).toEqual([]);

  model.script("yes");
  const sum = `{{ ${"(".repeat(12)}n${" * n".repeat(88)}${")".repeat(12)} }}`;
  const branches = `{% if not n %}${"{% elif not n %}".repeat(100)}{% else %}${sum}{% endif %}`;
  await run("{% if n %}".repeat(11) + branches + "{% endif %}".repeat(11));
  expect(model.requests.map(({ text }) => text)).toEqual(["1"]);
});

test("strategies share a first attempt that has turns and fields", async ({ app, model }) => {
  model.answer = () => "yes";
  await prepareComparison(app, model, {
    title: "Shared",
    prompt: "Say {{ q | upper }}",
    checks: [{ type: "contains", value: "yes" }],
    cases: [{ vars: { q: "a" } }],
    compare: { strategies: ["single", "retry"] },
  });
  await openActor(forms(app));
  await press(app, "Add example turns");
  await field(app, "Turn 1").fill("Hi");
  await addField(app, "seed");
  await field(app, "seed").fill("7");
  await runComparison(app, 2);
  expect(model.requests.map(({ body }) => [body.seed, body.messages])).toEqual([
    [7, [turn("user", "Hi"), turn("user", "Say A")]],
  ]);
});

test("a file of OpenAI's evals is sent as turns", async ({ app, model }) => {
  model.answer = () => "Paris";
  const input = [turn("system", "Name the city."), turn("user", "France?")];
  await connect(app, model.connection);
  await openCompare(app);
  await upload(app, "capitals.jsonl", JSON.stringify({ input, ideal: ["Paris", "Lutetia"] }));
  await expect(app.getByRole("dialog")).toContainText("It is sent as turns");
  await app.getByRole("dialog").locator("button.primary").click();
  await press(app, "Do not try again");
  await press(app, "Run");
  await expect.poll(() => model.requests[0]?.body.messages).toEqual(input);
});
