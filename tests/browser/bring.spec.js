// Pasting or dropping a request, a promptfoo config or a prompt.

import { forms, openCompare, runComparison } from "./support/compare.js";
import { drop } from "./support/drop.js";
import { connect, expect, prepare, press, runToEnd, test } from "./support/fixtures.js";
import { faultsOf } from "./support/inspect.js";
import { dumpStorage } from "./support/storage.js";

const KEY = "9f8e7d6c5b4a";
const MESSAGES = [
  { role: "system", content: "Answer in JSON." },
  { role: "user", content: "No invoice" },
  { role: "assistant", content: '{"team": "billing"}' },
  { role: "user", content: "It's `down` $(now)" },
];
const curl = (body) =>
  `curl https://host.test/v1/chat/completions \\\n  -H "Authorization: Bearer ${KEY}" \\\n` +
  `  -d '${JSON.stringify({ model: "large", ...body }).replaceAll("'", "'\\''")}'`;
const ROUTE = curl({ messages: [{ role: "user", content: "Route: {{ticket}}" }] });
const CONFIG = `description: Routing
prompts: [file://prompts/route.txt]
providers: [{ id: "openai:large", config: { apiKey: ${KEY}, temperature: 0.5 } }]
defaultTest: { assert: [{ type: latency, threshold: 900 }] }
tests: file://tests.csv`;
const TESTS = "ticket,__expected\nNo invoice,billing\nMail is down,similar: an outage\nSlow,it";

const task = (page) => page.getByLabel("Task", { exact: true });
const notes = (page) => page.getByRole("region", { name: /^Notes on/ });

/** Gives whether the browser was left to paste it. */
function paste(target, text) {
  return target.evaluate((element, pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", pasted);
    const options = { clipboardData, bubbles: true, cancelable: true };
    return element.dispatchEvent(new ClipboardEvent("paste", options));
  }, text);
}

function readRecipe(page, text, name, files = {}) {
  return page.evaluate(
    ([own, fileName, others]) => {
      const bytes = (it) => new TextEncoder().encode(it);
      const entries = Object.entries(others).map(([path, it]) => [path, bytes(it)]);
      return window.reflexion.readRecipe(bytes(own), fileName, Object.fromEntries(entries));
    },
    [text, name, files],
  );
}

const run = (page, recipe, { connection }) =>
  page.evaluate(([it, to]) => window.reflexion.run(it, to), [recipe, connection]);

test("a pasted curl sends the same request, keeps no key and can be undone", async ({
  app,
  model,
}) => {
  await prepare(app, model);
  const settings = { top_p: 0.9, temperature: 0.5, response_format: { type: "json_object" } };
  const command = curl({ messages: MESSAGES, ...settings });
  await paste(app.locator("body"), command);
  await expect(task(app)).toHaveValue(MESSAGES[3].content);
  await press(app, "Undo");
  await expect(task(app)).toHaveValue("Say yes.");
  await expect(notes(app)).toHaveCount(0);

  await task(app).selectText();
  expect(await paste(task(app), "Say {{no}}.")).toBe(true);
  expect(await paste(task(app), command)).toBe(false);
  await expect(notes(app)).toContainText("no address: URL and Authorization.");
  model.script('{"team": "it"}');
  await runToEnd(app);
  expect(model.requests[0].body).toMatchObject({ model: "tiny", messages: MESSAGES, ...settings });
  await expect(app.locator(".caption")).toHaveText("Passed at the first trial.");
  expect(JSON.stringify([await dumpStorage(app), model.all])).not.toMatch(/9f8e7d|host\.test/);
  await press(app, "Close the notes");
  await expect(notes(app)).toHaveCount(0);

  await task(app).press("End");
  expect(await paste(task(app), command)).toBe(true);
  await paste(app.locator("body"), command.replace("-d '{", "-d '{,"));
  await expect(app.locator(".toast")).toContainText("nothing has changed. Line 3, column 8");
  await expect(task(app)).toHaveValue(MESSAGES[3].content);
});

test("a config waits for its files, and for a word on what cannot run", async ({ app, model }) => {
  model.answer = () => "billing";
  await connect(app, model.connection);
  await drop(app, {
    "promptfooconfig.yaml": CONFIG,
    "route.txt": "A {{ticket}}\n---\nB {{ticket}}",
  });
  await expect(notes(app)).toContainText("Missing: tests.csv.");
  await expect(task(app)).toHaveValue("A {{ticket}}");
  await drop(app, { "tests.csv": TESTS });
  await expect(app.locator(".drop strong")).toHaveText("3 cases");
  await expect(notes(app)).not.toContainText("Missing");
  await expect(app.locator("main.compare:not([aria-busy])")).toHaveCSS("opacity", "1");
  expect(await faultsOf(app)).toEqual([]);
  await press(app, "Undo");
  await expect(notes(app)).toContainText("Missing: tests.csv.");
  await press(app, "Undo");
  await expect(task(app)).toHaveValue("");
  await press(app, "Redo");
  await press(app, "Redo");

  await press(app, "Close the notes");
  await expect(forms(app)).toContainText("cannot pass: latency and similar.");
  await press(app, "Run");
  await expect(app.locator(".recipe-foot")).toContainText("cannot run here");
  expect(model.requests).toEqual([]);
  await press(app, "Remove these checks");
  await expect(forms(app)).not.toContainText("cannot pass");
  await press(app, "Add a check");
  await runComparison(app, 6);
  expect(model.requests.map(({ text }) => text)).toContain("B Mail is down");
  expect(model.requests[0].body.temperature).toBe(0.5);
  expect(JSON.stringify(await dumpStorage(app))).not.toContain(KEY);
});

test("on a phone, the dialog takes a request or a prompt as it does rows", async ({ app }) => {
  await app.setViewportSize({ width: 360, height: 740 });
  await press(app, "Recipe");
  await press(app, "File");
  await press(app, "Paste");
  const field = app.getByRole("dialog").getByRole("textbox");
  await field.fill(ROUTE.slice(0, -1));
  await expect(app.getByRole("dialog")).toContainText("Line 3: A quote is opened");
  await field.fill(ROUTE);
  expect(await app.evaluate(() => JSON.stringify({ ...sessionStorage }))).not.toContain(KEY);
  await press(app, "Open it");
  await expect(task(app)).toHaveValue("Route: {{ticket}}");
  await expect(app.locator("main.compare:not([aria-busy])")).toHaveCSS("opacity", "1");
  await expect(notes(app)).toBeInViewport({ ratio: 1 });
  expect(await faultsOf(app)).toEqual([]);

  await press(app, "Paste");
  await field.fill("Write a haiku.");
  await press(app, "Use it as the task");
  await expect(task(app)).toHaveValue("Write a haiku.");
});

test("a request and a spreadsheet come together, in either order", async ({ app }) => {
  await openCompare(app);
  await drop(app, { "tickets.csv": "ticket\nNo invoice\nMail is down", "route.sh": ROUTE });
  await app.getByRole("dialog").locator(".primary").click();
  await expect(task(app)).toHaveValue("Route: {{ticket}}");
  await paste(app.locator("body"), "Which team takes {{ticket}}?");
  await expect(task(app)).toHaveValue("Which team takes {{ticket}}?");
  await expect(app.locator(".drop strong")).toHaveText("2 cases");
  await drop(app, { "bad.yaml": "prompts: [Hi]\ntests:\n  - assert: [{ value: 1 }]" });
  await expect(app.locator(".toast")).toContainText("nothing has changed. Line 3");
  await expect(app.locator(".drop strong")).toHaveText("2 cases");
});

test("a request from a log, pasted on the opening screen, takes a spreadsheet", async ({
  app,
  model,
}) => {
  model.answer = () => "billing";
  await connect(app, model.connection);
  const messages = [MESSAGES[0], { role: "user", content: "Ticket: Mail is down\nTeam:" }];
  await paste(app.locator("body"), curl({ messages, top_p: 0.9, tools: [] }));
  await expect(notes(app)).toContainText("tools");
  await drop(app, { "tickets.csv": "ticket,label\nNo invoice,billing\nMail is down,it" });
  await expect(app.getByRole("dialog")).toContainText("becomes: Ticket: {{ticket}} Team:");
  await app.getByRole("dialog").locator(".primary").click();
  await expect(task(app)).toHaveValue("Ticket: {{ticket}}\nTeam:");
  await expect(notes(app)).toContainText("tools");
  await expect(notes(app)).not.toContainText("Before it can run");
  await runComparison(app, 2);
  const sent = model.requests.find(({ text }) => text.includes("No invoice")).body;
  const asked = { role: "user", content: "Ticket: No invoice\nTeam:" };
  expect(sent).toMatchObject({ top_p: 0.9, messages: [MESSAGES[0], asked] });

  await task(app).fill("Which team takes {{ticket}}?");
  await app.getByRole("link", { name: "Playground", exact: true }).click();
  await drop(app, { "more.csv": "ticket,label\nNo refund,billing\nNo signal,it" });
  await app.getByRole("dialog").getByRole("button", { name: /^Add/ }).click();
  await expect(task(app)).toHaveValue("Which team takes {{ticket}}?");

  await press(app, "New");
  await app.getByRole("link", { name: "Playground", exact: true }).click();
  await drop(app, { "again.csv": "ticket,label\nNo refund,billing\nMail is down,it" });
  await expect(app.getByRole("dialog")).toContainText("becomes: Ticket: {{ticket}} Team:");
});

test("window.reflexion.readRecipe gives a recipe whose unknown assertions end in an error", async ({
  app,
  model,
}) => {
  const files = { "prompts/route.txt": "{{ticket}}", "tests.csv": TESTS };
  const { recipe, notes: said } = await readRecipe(app, CONFIG, "promptfooconfig.yaml", files);
  expect(recipe.cases).toHaveLength(3);
  expect(said[0]).toContain("Cannot run here: latency and similar.");
  expect(await run(app, recipe, model)).toMatchObject({ outcome: "error", calls: 0 });
  await expect(readRecipe(app, "prompts: [Hi]\ntests: [3]", "a.yaml")).rejects.toThrow("Line 2");
  await expect(app.evaluate(() => window.reflexion.readRecipe("Hi"))).rejects.toThrow("bytes");
});

test("transforms and scripts give promptfoo's verdicts", async ({ app }) => {
  const [right, wrong] = ['{"team": "IT", "tags": ["a"]}', '{"team": "Sales", "tags": ["b"]}'];
  const parsed = (...assert) => ({
    vars: { team: "IT" },
    options: { transform: "JSON.parse(output)" },
    assert,
  });
  const config = {
    prompts: ["Hi"],
    tests: [
      parsed(
        { type: "javascript", value: "output.team === '{{team}}'" },
        { type: "javascript", value: "const { team } = output;\nreturn team === 'IT';" },
        { type: "equals", value: "{{team}}", transform: "output.team" },
        { type: "equals", value: { tags: ["a"], team: "IT" } },
        { type: "not-icontains", value: "SALES", transform: "const it = output;\nreturn it.team;" },
        { type: "contains-any", value: ['"a"', "z"], transform: "output.tags" },
        { type: "regex", value: "^I", transform: "output.team" },
      ),
      { assert: [{ type: "javascript", value: "file://checks.js:isIt" }] },
    ],
  };
  const files = {
    "checks.js": "exports.other = () => true;\nexports.isIt = (output) => output.includes('IT');",
  };
  const { recipe } = await readRecipe(app, JSON.stringify(config), "config.json", files);
  const checks = recipe.cases.flatMap((it) => it.checks);
  expect(checks).toHaveLength(8);
  const outcomes = async (answer, list) => {
    const results = await app.evaluate((both) => window.reflexion.check(...both), [answer, list]);
    return results.map(({ outcome }) => outcome);
  };
  expect(await outcomes(right, checks)).toEqual(checks.map(() => "passed"));
  expect(await outcomes(wrong, checks)).toEqual(checks.map(() => "failed"));
  expect(await outcomes("Sorry.", checks)).not.toContain("passed");
});
