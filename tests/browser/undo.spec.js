// Editing loses nothing: the history, a check's type, the YAML's comments and unfinished recipes.

import { prepareComparison, withCases } from "./support/compare.js";
import {
  download,
  expect,
  openRecipe,
  prepare,
  press,
  ready,
  test,
  upload,
} from "./support/fixtures.js";

const task = (page) => page.getByLabel("Task", { exact: true });
const yaml = (page) => page.getByLabel("The recipe as YAML");
const button = (page, name) => page.getByRole("button", { name, exact: true }).first();

async function exported(page) {
  await press(page, "File");
  return (await download(page, button(page, "Export this recipe"))).text;
}

async function take(page, name, text) {
  await upload(page, name, text);
  await expect(page.locator(".toast")).toContainText(`Imported ${name}`);
  await press(page, "Dismiss");
}

test("every edit can be undone and redone, with typing in steps", async ({ app, model }) => {
  const cases = ["Ada", "Bo", "Cy"].map((who) => ({ vars: { who } }));
  await prepare(app, model, { prompt: "Ask {{who}}.", cases });
  const start = await exported(app);
  await expect(button(app, "Undo")).toBeDisabled();
  await task(app).press("End");
  await app.keyboard.type(" Be kind.");
  await button(app, "Remove this case").dblclick();
  await expect(app.getByText("Case 1 of 2")).toBeVisible();
  await press(app, "Remove this case");
  await app.getByLabel("Strategy").selectOption("feedback");
  const end = await exported(app);

  await press(app, "Undo");
  await expect(app.getByLabel("Strategy")).toHaveValue("reflexion");
  for (const who of ["Bo", "Ada"]) {
    await app.keyboard.press("ControlOrMeta+z");
    await expect(app.getByLabel("who")).toHaveValue(who);
  }
  await task(app).press("ControlOrMeta+z");
  await expect(task(app)).toHaveValue("Ask {{who}}.");
  await expect(button(app, "Undo")).toBeDisabled();
  expect(await exported(app)).toBe(start);

  for (const keys of ["ControlOrMeta+Shift+z", "Control+y", "Control+y"]) {
    await task(app).press(keys);
  }
  await press(app, "Redo");
  await expect(button(app, "Redo")).toBeDisabled();
  expect(await exported(app)).toBe(end);
  await press(app, "Undo");
  await app.reload();
  await expect(app.getByLabel("who")).toHaveValue("Cy");
  await expect(app.getByLabel("Strategy")).toHaveValue("reflexion");
});

test("typing in the YAML view is undone too, broken or not", async ({ app }) => {
  await openRecipe(app);
  const before = await task(app).inputValue();
  await press(app, "YAML");
  await yaml(app).fill("prompt: Mine");
  await expect(task(app)).toHaveValue("Mine");
  await yaml(app).fill("prompt: [");
  await expect(task(app)).toBeDisabled();
  await yaml(app).press("ControlOrMeta+z");
  await expect(yaml(app)).toHaveValue("prompt: Mine");
  await expect(task(app)).toBeEnabled();
  await press(app, "Undo");
  await expect(task(app)).toHaveValue(before);
  await expect(yaml(app)).toHaveValue(/Order note to JSON/);
  await press(app, "Redo");
  await expect(task(app)).toHaveValue("Mine");
});

test("text that is no part of the recipe keeps its own undo", async ({ app }) => {
  await openRecipe(app);
  await task(app).fill("Edited");
  await app.getByRole("button", { name: /^JSON Schema/ }).click();
  await app.getByText("Try it on some text").click();
  await app.getByLabel("Text to check").pressSequentially("a");
  await app.keyboard.press("ControlOrMeta+z");
  await expect(app.getByLabel("Text to check")).toHaveValue("");
  await expect(task(app)).toHaveValue("Edited");
});

test("the forms of Compare have a history of their own", async ({ app, model }) => {
  await prepareComparison(app, model, withCases("a", "b", "c"));
  await task(app).fill("Reworded {{q}}");
  await upload(app, "other.json", { ...withCases("d", "e"), title: "Other" });
  await expect(app.locator(".drop")).toContainText("2 cases");
  await task(app).fill("Other words {{q}}");
  await press(app, "Undo");
  await press(app, "Undo");
  await expect(app.locator(".drop")).toContainText("3 cases");
  await expect(task(app)).toHaveValue("Reworded {{q}}");
  await task(app).press("ControlOrMeta+z");
  await expect(task(app)).toHaveValue("Q:{{q}}");
  await press(app, "Redo");
  await press(app, "Redo");
  await expect(app.locator(".drop")).toContainText("2 cases");
});

test("arrowing through the types of check and back changes nothing", async ({ app }) => {
  await openRecipe(app);
  const before = await exported(app);
  await app.getByRole("button", { name: /^JSON Schema/ }).click();
  const type = app.getByLabel("Type of check");
  const steps = await type.evaluate((list) => list.length - 1 - list.selectedIndex);
  expect(steps).toBeGreaterThan(10);
  for (const key of ["ArrowDown", "ArrowUp"]) {
    for (let step = 0; step < steps; step++) await type.press(key);
  }
  await expect(app.getByLabel("Field name").first()).toHaveValue("id");
  expect(await exported(app)).toBe(before);
});

test("a check remembers its schema while another check's type is changed", async ({
  app,
  model,
}) => {
  const checks = [
    { type: "is-json", value: { required: ["grams"] } },
    { type: "contains", value: "a" },
  ];
  await prepare(app, model, { checks });
  for (const [at, type] of [
    [0, "contains"],
    [1, "equals"],
    [0, "is-json"],
  ]) {
    await app.locator(".check .entry").nth(at).click();
    await app.getByLabel("Type of check").selectOption(type);
  }
  expect(await exported(app)).toContain("grams");
});

test("half-typed rows outlast Escape and a reload, until they are cases", async ({
  app,
  model,
}) => {
  const rows = app.getByLabel("Rows from a spreadsheet");
  await prepareComparison(app, model, withCases("a"));
  await press(app, "Paste");
  await rows.fill("q\none\ntwo");
  await app.keyboard.press("Escape");
  await app.reload();
  await expect(app.locator(".drop")).toContainText("1 case");
  await press(app, "Paste");
  await expect(rows).toHaveValue("q\none\ntwo");
  await app.getByRole("dialog").locator(".primary").click();
  await expect(app.locator(".drop")).toContainText("2 cases");
  await press(app, "Paste");
  await expect(rows).toHaveValue("");
});

test("an edit in a form keeps the YAML's comments, also after a reload", async ({ app }) => {
  const text = `# For Tuesday
title: Agree # short
prompt: Say yes.

checks:
  # The word itself
  - { type: contains, value: "yes" }
`;
  await take(app, "mine.yaml", text);
  await app.getByLabel("Title").fill("Nod");
  await press(app, "YAML");
  await expect(yaml(app)).toHaveValue(text.replace("Agree", "Nod"));
  await app.reload();
  await task(app).fill("Say so.");
  expect(await exported(app)).toBe(text.replace("Agree", "Nod").replace("yes.", "so."));
});

test("YAML between braces keeps its comments too", async ({ app }) => {
  const text = "{title: Agree, # short\n prompt: Say yes., checks: [{type: is-json}]}\n";
  await take(app, "braces.yaml", text);
  await app.getByLabel("Title").fill("Nod");
  expect(await exported(app)).toBe(text.replace("Agree", "Nod"));
});

test("an unfinished recipe comes back from its export", async ({ app }) => {
  await press(app, "New");
  await app.getByLabel("Title").fill("Half done");
  await app.getByLabel("Trials, at most").fill("lots");
  const unfinished = await exported(app);
  await press(app, "YAML");
  const broken = "title: Slip\nprompt: {{note}} please\n";
  await yaml(app).fill(broken);
  expect(await exported(app)).toBe(broken);

  await take(app, "half-done.yaml", unfinished);
  await expect(app.getByLabel("Title")).toHaveValue("Half done");
  await expect(app.getByLabel("Trials, at most")).toHaveValue("lots");
  await expect(app.locator(".recipe-foot")).toContainText("3 things to fix first");
  await take(app, "slip.yaml", broken);
  await expect(yaml(app)).toHaveValue(broken);
  await expect(app.locator("#yaml-problems")).toContainText(/Line 2.*needs quotes/);
});

test("Ctrl+Enter runs with the field that is being typed, or says why not", async ({
  app,
  model,
}) => {
  const value = { type: "object", properties: { a: {}, b: {} }, required: ["a"] };
  await prepare(app, model, { checks: [{ type: "is-json", value }], strategy: "single" });
  await app.locator(".check .entry").click();
  const name = app.getByLabel("Field name").first();
  await name.fill("b");
  await name.press("ControlOrMeta+Enter");
  await expect(app.locator(".recipe-foot")).toContainText("One thing to fix first");
  expect(model.requests).toEqual([]);

  model.script('{"size": 1}');
  await name.fill("size");
  await name.press("ControlOrMeta+Enter");
  await expect(app.locator(".caption")).toContainText("Passed");
});

test("among many cases an edit saves only its own part, and none is lost", async ({
  app,
  model,
}) => {
  await app.addInitScript(() => {
    const put = IDBObjectStore.prototype.put;
    window.written = 0;
    IDBObjectStore.prototype.put = function (text, key) {
      window.written += text.length;
      return put.call(this, text, key);
    };
  });
  const cases = Array.from({ length: 1000 }, (_, n) => ({ vars: { who: `Person ${n}` } }));
  cases[700].vars.extra = "only here";
  await prepare(app, model, { prompt: "Ask {{who}}.", cases });
  await app.getByLabel("Title").fill("Many");
  await app.reload();
  await ready(app);
  await task(app).press("End");
  await app.keyboard.type("!");
  await expect.poll(() => app.evaluate("written")).toBeGreaterThan(0);
  expect(await app.evaluate("written")).toBeLessThan(1000);
  await press(app, "Previous case");
  await app.getByLabel("who").fill("The last");
  expect(await app.evaluate("written")).toBeLessThan(6000);
  await press(app, "Next case");
  await press(app, "Remove this case");
  await app.reload();
  await expect(app.getByText("Case 1 of 999")).toBeVisible();
  await expect(task(app)).toHaveValue("Ask {{who}}.!");
  const text = await exported(app);
  expect(text.match(/Person \d+|The last/g)).toEqual([
    ...cases.slice(1, -1).map(({ vars }) => vars.who),
    "The last",
  ]);

  // A mistake in a case that is not on show.
  await task(app).fill("Ask {{who}} {{extra}}.");
  await app.getByLabel("extra").fill("here too");
  await expect(task(app)).toHaveAccessibleDescription(/[Cc]ase 2\b.*extra/);
  await press(app, "Run");
  await expect(app.locator(".recipe-foot")).toContainText("One thing to fix first");
  expect(model.requests).toEqual([]);
});
