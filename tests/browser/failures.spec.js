// Labels by field, from a spreadsheet to their accuracy, and reading why runs failed.

import { readFileSync } from "node:fs";

import {
  finished,
  openCompare,
  prepareComparison,
  runComparison,
  withCases,
} from "./support/compare.js";
import {
  apiCheck,
  connect,
  download,
  expect,
  prepare,
  press,
  runToEnd,
  test,
  trial,
  upload,
} from "./support/fixtures.js";
import { faultsOf } from "./support/inspect.js";
import { DONE, delta, finish, json, stream } from "./support/model.js";

const failures = (page) => page.getByRole("region", { name: "Why it fails" });
const causes = (page) => failures(page).getByRole("group", { name: "Causes" }).getByRole("button");
const rows = (page) => failures(page).getByRole("listitem");
const watch = (page, name) => page.getByRole("button", { name: `Watch ${name}`, exact: true });
const cells = (page, table, row) =>
  page
    .getByRole("group", { name: table })
    .locator("tbody tr", { has: page.getByRole("rowheader", { name: row }) })
    .getByRole("cell");

const ROUTING = {
  title: "Routing",
  prompt: "Route the ticket. Reply in JSON with team, urgent and order.\n{{ticket}}",
};
const routed = (team, urgent, order) => JSON.stringify({ team, urgent, order });
/** A ticket, its labels as a spreadsheet has them, and the model's turn. */
const TICKETS = [
  ["Charged twice", "billing,TRUE,7", routed("billing", true, 7)],
  ["Where is my refund", "billing,FALSE,", routed("shipping", false, null)],
  ["<img src=x> on my invoice", "billing,FALSE,", routed("shipping", false, null)],
  ["Parcel is late", "shipping,TRUE,90210", routed("shipping", false, 90210)],
  ["Box was empty", "shipping,TRUE,", "I am sorry to hear that."],
  ["Wrong address", "shipping,FALSE,", stream(delta({ content: '{"te' }), finish("length"), DONE)],
  ["Server trouble", "billing,FALSE,", json(400, { error: { message: "No such luck." } })],
];
const SHEET = [
  "Ticket,Team,Urgent,Order",
  ...TICKETS.map(([ticket, labels]) => `${ticket},${labels}`),
].join("\r\n");

test("a spreadsheet's labels are scored by field, and all failures are on one screen", async ({
  app,
  model,
}) => {
  model.answer = ({ text }) => TICKETS.find(([ticket]) => text.includes(ticket))[2];
  await connect(app, model.connection);
  await openCompare(app);
  await press(app, "New");
  await app.getByLabel("Task", { exact: true }).fill(ROUTING.prompt);
  await upload(app, "tickets.csv", SHEET);
  await expect(app.getByRole("dialog")).toContainText("checked for team, urgent and order");
  await press(app, "Use with this task");
  await press(app, "Do not try again");
  await runComparison(app, 7);
  expect(model.requests).toHaveLength(7);
  expect(JSON.stringify(model.requests)).not.toMatch(/billing|shipping|90210/);

  for (const [field, share] of [
    ["team", "2 of 6"],
    ["urgent", "3 of 6"],
    ["order", "4 of 6"],
  ]) {
    await expect(cells(app, "Accuracy by field", field)).toContainText(share);
  }
  await expect(cells(app, "Confusion table: team", "billing")).toHaveText(["1", "2", "0"]);
  await expect(causes(app)).toHaveText([
    /^team: Wrong2JSON fields \(hidden\)/,
    /^urgent: Wrong1/,
    /^No readable JSON1/,
    /^Cut off1/,
  ]);
  await expect(rows(app)).toHaveCount(5);
  await expect(rows(app).nth(1).locator("dd")).toHaveText([TICKETS[2][0], "billing", "shipping"]);
  await expect(failures(app).locator("img")).toHaveCount(0);
  const report = await download(app, app.getByRole("button", { name: "Report (HTML)" }));
  expect(report.text).toMatch(/Accuracy by field.*2 of 6.*Confusion table: team/s);

  await app.reload();
  await causes(app).first().click();
  await expect(rows(app)).toHaveCount(2);
  await app.keyboard.press("ArrowDown");
  await app.keyboard.press("ArrowDown");
  await expect(watch(app, "Case 3")).toBeFocused();
  await app.keyboard.press("Enter");
  await expect(trial(app, 1)).toContainText('team is "shipping"; it must be "billing".');
  await press(app, "Back to the comparison");
  await expect(watch(app, "Case 3")).toBeFocused();
  await expect(watch(app, "Case 3")).toBeInViewport();
  await expect(causes(app).first()).toHaveAttribute("aria-pressed", "true");

  await app.setViewportSize({ width: 360, height: 740 });
  expect(await faultsOf(app)).toEqual([]);
});

test("columns that nothing names become fields in one press, and can be renamed and edited", async ({
  app,
}) => {
  await openCompare(app);
  await press(app, "New");
  await upload(app, "people.csv", "id,Text,Full name,City\n1,Ann Lee lives in Lima,Ann Lee,Lima");
  await press(app, "Check full_name and city as fields of a JSON answer");
  await app.getByLabel("Field name").last().fill("address.city");
  await app.keyboard.press("Enter");
  await expect(app.getByRole("dialog")).toContainText("checked for full_name and address.city");
  await expect(app.locator(".dialog-body")).not.toHaveAttribute("aria-busy");
  await press(app, "Start a new task");
  await expect(app.getByLabel("Task", { exact: true })).toHaveValue("{{text}}");
  await press(app, "Edit cases");
  await expect(app.getByLabel("Expected address.city")).toHaveValue("Lima");
  await expect(app.getByRole("dialog").getByLabel("Hidden from the loop")).toBeChecked();
});

test("the check's form has a row for each field, and starts hidden", async ({ app, model }) => {
  const cases = [{ vars: { q: "Peru", city: "Lima" } }];
  await prepare(app, model, { prompt: "{{q}}", strategy: "single", cases });
  await app.locator(".check .entry").click();
  await app.getByLabel("Type of check").selectOption("JSON fields");
  await expect(app.getByLabel("Hidden from the loop")).toBeChecked();
  await press(app, "Add a field");
  await expect(app.getByLabel("Expected value")).toHaveValue("{{city}}");
  await press(app, "Add a field");
  const name = app.getByLabel("Field name").last();
  await name.fill("city");
  await name.blur();
  await expect(app.locator(".check")).toContainText("Each field needs a name of its own.");
  await expect(name).toHaveValue("field2");
  await name.fill("size.km");
  await app.getByLabel("Expected value").last().fill("7");

  model.script('{"city": "lima", "size": {"km": 8}}');
  await runToEnd(app);
  await expect(trial(app, 1)).toContainText("size.km is 8; it must be 7.");
  await expect(trial(app, 1)).not.toContainText("city is");
  const check = { type: "json-fields", value: { a: "7", b: "true", c: "", d: "x" } };
  const [verdict] = await apiCheck(app, '{"a": 7, "b": true, "c": null}', check);
  expect(verdict.score).toBe(0.75);
});

test("rows come a window at a time, the keyboard crosses windows, and filters narrow them", async ({
  app,
  model,
}) => {
  model.answer = () => "GOOD";
  const cases = withCases(...Array.from({ length: 30 }, (_, n) => `word${n}.`));
  await prepareComparison(app, model, { ...cases, compare: { strategies: ["single", "retry"] } });
  await runComparison(app, 60);
  await expect(failures(app)).toContainText("Rows 1–50 of 60");
  await expect(rows(app)).toHaveCount(50);
  await watch(app, "Case 25 · Plain retry").focus();
  await app.keyboard.press("ArrowDown");
  await expect(watch(app, "Case 26 · Single try")).toBeFocused();
  await expect(failures(app)).toContainText("Rows 51–60 of 60");
  await app.keyboard.press("k");
  await expect(watch(app, "Case 25 · Plain retry")).toBeFocused();
  await press(app, "Next rows");
  await expect(rows(app)).toHaveCount(10);

  await app.getByLabel("Show the failures of").selectOption("Single try");
  await expect(rows(app)).toHaveCount(30);
  await app.getByLabel("Find in the failures").pressSequentially("WORD17.");
  await expect(rows(app)).toHaveText([/Case 18 · Single try.*word17.*"TRUE" is missing.*GOOD/]);
  await app.keyboard.type("jk");
  await expect(failures(app)).toContainText("No failure matches.");
});

test("the recording and an experiment from an earlier release have their failures too", async ({
  app,
}) => {
  const expectEveryFailedRun = async (runs) => {
    await finished(app, runs);
    const table = app.getByRole("group", { name: /^Against/ });
    const shares = await table.locator("tbody th + td small").allTextContents();
    const unsolved = shares
      .map((share) => share.split(" of ").map(Number))
      .reduce((sum, [solved, all]) => sum + all - solved, 0);
    await expect(failures(app).getByText(new RegExp(`^${unsolved} runs? failed`))).toBeVisible();
    await expect(rows(app).first().locator("dd")).toHaveText([/\S/, /\S/, /\S/]);
  };
  const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
  await openCompare(app);
  await expectEveryFailedRun(JSON.parse(read("../../public/sets/recording.json")).runs.length);
  const old = read("../fixtures/stored/56c8c19/finished.experiment.json");
  await upload(app, "old.experiment.json", old);
  await expect(app.locator(".results-head h2")).toHaveText(JSON.parse(old).recipe.title);
  await expectEveryFailedRun(JSON.parse(old).runs.length);
});
