// Files of cases on their way in, what the loop sees of their answers, and editing them in Compare.

import { gzipSync } from "node:zlib";

import {
  openCompare,
  prepareComparison,
  runComparison,
  sentence,
  withCases,
} from "./support/compare.js";
import { drop } from "./support/drop.js";
import { RECIPE, connect, expect, prepare, press, test, upload } from "./support/fixtures.js";

const CAPITALS = "Country,Answer\nPeru,Lima\nAustralia,Canberra";
const dialog = (page) => page.getByRole("dialog");
const choices = (page) =>
  page.getByRole("group", { name: "How should the loop know when to try again?" });
const sent = (model) => JSON.stringify(model.requests.map(({ body }) => body));

async function startTask(page, model, name, text) {
  await connect(page, model.connection);
  await openCompare(page);
  await upload(page, name, text);
  await press(page, "Start a new task");
}

test("an imported answer reaches no prompt and stops no loop", async ({ app, model }) => {
  model.answer = () => "Sydney";
  await startTask(app, model, "Q3 v1.2 eval.csv", CAPITALS);
  await expect(app.locator(".field.title")).toContainText("Q3 v1.2 eval");
  await expect(app.getByLabel("Task", { exact: true })).toHaveValue("{{country}}");
  await expect(choices(app).getByRole("button")).toHaveText([
    "Do not try again",
    "A format check",
    "Right or wrong only",
  ]);
  await press(app, "A format check");
  await runComparison(app, 6);
  expect(model.requests).toHaveLength(2);
  expect(sent(model)).not.toMatch(/Lima|Canberra/);
  await expect(app.locator(".results")).not.toContainText(/steer/);
});

test("right or wrong only retries without telling the answer, and is marked", async ({
  app,
  model,
}) => {
  model.answer = () => "Sydney";
  const rows = 'q,__expected\nPeru,Lima\nAustralia,"fn: ({pass: false, reason: ""Canberra""})"';
  await startTask(app, model, "capitals.csv", rows);
  await press(app, "Right or wrong only");
  await expect(app.locator(".recipe")).toContainText("The expected answer will steer the loop");
  await runComparison(app, 6);
  expect(sent(model)).toContain("The answer is wrong.");
  expect(sent(model)).not.toMatch(/Lima|Canberra/);
  await expect(sentence(app)).toContainText("expected answer steering");
  await press(app, "Hide the expected answers");
  await expect(choices(app)).toBeVisible();
});

test("hidden tests can leave the loop to self-written ones", async ({ app, model }) => {
  const problem = { prompt: "def f():\n", entry_point: "f", test: "def check(c):\n  assert c()" };
  await startTask(app, model, "problems.jsonl", problem);
  await choices(app).getByRole("button", { name: "Self-written tests" }).click();
  await expect(choices(app)).toHaveCount(0);
  await expect(app.locator(".recipe")).not.toContainText(/will steer|needs a visible check/);
});

test("a task's script that reads an imported label is hidden unless it is kept", async ({
  app,
  model,
}) => {
  const checks = [{ type: "javascript", value: "output === context.vars.label" }];
  await prepareComparison(app, model, { ...withCases("a"), checks });
  await upload(app, "labels.csv", "q,label\nb,yes");
  await dialog(app).getByLabel("checks that read label").uncheck();
  await press(app, "Use with this task");
  await expect(app.locator(".recipe")).toContainText("The expected answer will steer the loop");
  await upload(app, "labels.csv", "q,label\nc,no");
  await press(app, "Use with this task");
  await expect(choices(app)).toBeVisible();
});

test("pasted rows are mapped, and those that cannot run are named and left out", async ({
  app,
  model,
}) => {
  await prepareComparison(app, model, withCases("a"));
  await press(app, "Paste");
  const rows = dialog(app).getByLabel("Rows from");
  await rows.fill("Country,Capital\nPeru,Lima\nAustralia,Canberra,extra");
  await expect(dialog(app)).toContainText("Line 3");
  await rows.fill("Country\tCapital\nPeru\tLima\nAustralia\t\nMali\tBamako");
  await expect(dialog(app)).toContainText("The current task needs q");
  await dialog(app).getByLabel("Capital").selectOption("Expected answer");
  await expect(dialog(app).getByLabel("Hidden from the loop")).toBeChecked();
  await expect(dialog(app)).toContainText("Line 3, column “Capital”: The cell is empty");
  await dialog(app).getByLabel("Leave out the rows that cannot run").check();
  await press(app, "Start a new task");
  await expect(app.locator(".drop strong")).toHaveText("2 cases");
  await expect(app.getByLabel("Task", { exact: true })).toBeInViewport({ ratio: 1 });
});

test("a case is found, changed, removed and put back, and stays so after a reload", async ({
  app,
  model,
}) => {
  await startTask(app, model, "capitals.csv", `${CAPITALS}\nMali,Bamako`);
  await press(app, "Edit cases");
  await dialog(app).getByLabel("Find a case").fill("canberra");
  await app.keyboard.press("Enter");
  await expect(dialog(app)).toContainText("Case 2 of 3");
  await dialog(app).getByLabel("country").fill("Chile");
  await dialog(app).getByLabel("Same answer as").fill("");
  await expect(dialog(app)).toContainText("This check needs a value.");
  await dialog(app).getByLabel("Same answer as").fill("Santiago");
  await press(app, "Previous case");
  await dialog(app).getByRole("button", { name: "Remove this case" }).dblclick();
  await expect(dialog(app)).toContainText("One case removed.");
  await dialog(app).getByRole("button", { name: "Undo" }).click();
  await expect(dialog(app).getByLabel("country")).toHaveValue("Peru");
  await dialog(app).getByRole("button", { name: "Remove this case" }).click();
  await expect(dialog(app).getByLabel("country")).toHaveValue("Chile");
  await dialog(app).getByLabel("country").fill("Chile!");
  await app.keyboard.press("Escape");
  await expect(app.locator(".drop strong")).toHaveText("2 cases");

  model.answer = () => "Santiago";
  await press(app, "A format check");
  await runComparison(app, 6);
  expect(sent(model)).toMatch(/Chile!/);
  expect(sent(model)).not.toMatch(/Peru|Australia/);
  await app.reload();
  await press(app, "Edit cases");
  await expect(dialog(app).getByLabel("Same answer as")).toHaveValue("Santiago");
});

test("every file of a drop is taken, and the message says which came in", async ({ app }) => {
  await drop(app, {
    "a.csv": "q\none\ntwo",
    "skipped.csv": "q\nnine",
    "b.json": '{"q":["three"]}',
    "bad.run.json": '{"format":"reflexion-run"',
    "good.yaml": JSON.stringify(RECIPE),
  });
  await expect(app.locator(".toast")).toContainText(
    "Imported good.yaml.\nbad.run.json was not imported. ",
  );
  await expect(app.locator(".toast")).not.toContainText("nothing has changed");
  await expect(dialog(app)).toContainText("After this file: skipped.csv and b.json.");
  await press(app, "Start a new task");
  await expect(dialog(app).getByRole("cell", { name: "nine" })).toBeVisible();
  await app.keyboard.press("Escape");
  await press(app, "Add to this task's cases");
  await expect(app.locator(".drop strong")).toHaveText("3 cases");
  await expect(dialog(app)).toHaveCount(0);
});

test("a dropped text is a document for an actor that searches, unless it is a recipe", async ({
  app,
  model,
}) => {
  await drop(app, { "notes.txt": "The harbour opened in 1904." });
  await expect(app.locator(".toast")).toContainText("first choose ReAct or Researcher");
  for (const actor of ["react", "researcher"]) {
    await prepare(app, model, { actor });
    await drop(app, { "notes.txt": "The harbour opened in 1904." });
    await expect(app.locator(".toast")).toContainText("Added one document");
  }
  await drop(app, { "mine.txt": "title: Mine\nprompt: Hi\nchecks: [{ type: is-json }]" });
  await expect(app.locator(".field.title")).toContainText("Mine");
});

test("window.reflexion.readCases hides answers, gives notes and names a mistake's line", async ({
  app,
}) => {
  const read = (bytes, name) =>
    app.evaluate(
      async ([list, file]) => {
        const cases = await window.reflexion.readCases(new Uint8Array(list), file);
        return { cases, notes: cases.notes };
      },
      [[...Buffer.from(bytes)], name],
    );
  expect(await read("id;__expected\n007;icontains: Bond\nTotal;1", "a.csv")).toEqual({
    cases: [{ vars: { id: "007" }, checks: [{ type: "icontains", value: "Bond", hidden: true }] }],
    notes: ["Line 3 (“Total”) looks like a row of totals and was left out."],
  });
  expect(await read(gzipSync('{"q":"é"}\n'), "a.jsonl.gz")).toEqual({
    cases: [{ vars: { q: "é" }, checks: [] }],
    notes: [],
  });
  await expect(read('{"q":1}\n\n[2]', "a.jsonl")).rejects.toThrow(/line 3/i);
  await expect(app.evaluate(() => window.reflexion.readCases("text", "a.csv"))).rejects.toThrow(
    /Uint8Array/,
  );
});

for (const [locale, bytes, cell] of [
  ["en-GB", [0xa3, 0x35], "£5"],
  ["ko", [0xbc, 0xad, 0xbf, 0xef], "서울"],
]) {
  test.describe(`in a browser set to ${locale}`, () => {
    test.use({ locale });
    test("one word is enough to tell that country's older encoding", async ({ app }) => {
      const file = [...Buffer.from("question;n\r\n"), ...bytes, ...Buffer.from(";1\r\nx;2\r\n")];
      const [first] = await app.evaluate(
        (all) => window.reflexion.readCases(new Uint8Array(all), "a.csv"),
        file,
      );
      expect(first.vars.question).toBe(cell);
    });
  });
}
