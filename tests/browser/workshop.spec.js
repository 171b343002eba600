// An exercise from its author to the class table, each person in a browser of their own.

import { connect, download, expect, press, skipToEnd, upload } from "./support/fixtures.js";
import { MANNERS, brief, handIn, solveByHand } from "./support/exercise.js";
import { faultsOf } from "./support/inspect.js";
import { share, test, textIn } from "./support/share.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const PHONE = { viewport: { width: 360, height: 740 }, colorScheme: "dark" };

const rows = (page) => page.locator(".class-sheet tbody tr");
const asFile = ({ name, text }) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

async function linkOf(author, exercise) {
  await upload(author, "recipe.json", { ...MANNERS, exercise });
  await press(author, "Dismiss");
  return share(author);
}

test("a workshop: author, link, attendees with no model, hand-ins, class table", async ({
  app: teacher,
  visit,
}) => {
  test.slow();
  await upload(teacher, "recipe.json", MANNERS);
  await press(teacher, "Dismiss");
  await press(teacher, "Make this an exercise");
  await expect(teacher.getByLabel("Instructions for attendees")).toBeFocused();
  await teacher.keyboard.insertText(`Be polite. ${MARKUP}`);
  await teacher.getByLabel("The task", { exact: true }).check();
  await teacher.getByLabel("Goal: trial limit").fill("2");
  await expect(teacher.locator(".recipe")).toContainText("Hidden checks are not secret.");
  expect(await faultsOf(teacher)).toEqual([]);
  const link = await share(teacher);

  const ada = await visit(link);
  await expect(brief(ada)).toContainText(`Be polite. ${MARKUP}`);
  await expect(brief(ada)).toContainText("At most 2 trials.");
  await expect(ada.getByLabel("Task", { exact: true })).toBeDisabled();
  await expect(ada.locator(".trials")).not.toContainText("Write a task");
  await solveByHand(ada, "yes");
  await expect(brief(ada)).toContainText("Failed a hidden check");
  await expect(ada.locator(".recipe")).toContainText("does not show what the hidden checks expect");
  expect(await ada.content()).not.toContain("please");
  expect(await faultsOf(ada)).toEqual([]);
  const early = await handIn(ada, "Ada");
  await solveByHand(ada, "no", "Agree, and ask nicely.", "yes please");
  await ada.reload();
  await expect(brief(ada)).toContainText("Goal met");
  const late = await handIn(ada, "Ada");
  expect(textIn(late.link)).toBe(late.text);

  const bo = await visit(link, PHONE);
  await solveByHand(bo, `${MARKUP} yes`);
  expect(await faultsOf(bo)).toEqual([]);
  const marked = await handIn(bo, `=1+1 ${MARKUP}`);

  const cut = { name: "cy.hand-in.json", text: late.text.slice(0, 500) };
  const files = [late, cut, early, { ...late, name: "copy.json" }];
  await teacher.locator("input[type=file]").setInputFiles(files.map(asFile));
  await expect(teacher.locator(".intake")).toContainText("Added 1 hand-in. Skipped 2");
  await expect(teacher.locator(".intake")).toContainText("cy.hand-in.json was left out.");
  const chat = `Ada: ${late.link}\nCy: ${early.link.slice(0, 300)}\nBo: (${marked.link}).`;
  await teacher.getByLabel("Paste hand-in links").fill(chat);
  await press(teacher, "Add links");
  await expect(teacher.locator(".intake")).toContainText("Link 2: This link is cut off");

  await teacher.reload();
  await expect(rows(teacher)).toHaveText([
    /^=1\+1 <img.*Failed a hidden/,
    /^Ada.*Goal met200By hand/,
  ]);
  await expect(teacher.locator(".class-chart")).toContainText("1 of 2 met the goal.");
  await expect(teacher.locator("main img")).toHaveCount(0);
  expect(await faultsOf(teacher)).toEqual([]);
  const csv = () => download(teacher, teacher.getByRole("button", { name: "Export CSV" }));
  expect((await csv()).text).toContain(`"'=1+1 ${MARKUP}",hidden-failed,0,1,0,0,0,1,`);

  await press(teacher, "Ada");
  await expect(brief(teacher)).toContainText("Handed in by Ada");
  await expect(teacher.locator(".trials")).toContainText("Agree, and ask nicely.");
  await press(teacher, "Back to the class table");
  await teacher.getByLabel("Hide names").check();
  await expect(rows(teacher)).toHaveText([/^Attendee 1/, /^Attendee 2/]);
  expect((await csv()).text).not.toMatch(/Ada|1\+1/);
  await press(teacher, "Attendee 1");
  await expect(brief(teacher)).toContainText("Handed in by Attendee 1");
});

test("locks hold in the forms and the YAML, and a hand-in holds no key", async ({
  app,
  visit,
  model,
}) => {
  const page = await visit(await linkOf(app, { locked: ["checks", "stop"], goal: { calls: 1 } }));
  await expect(page.getByLabel("who", { exact: true })).toBeDisabled();
  await expect(page.getByLabel("Trials, at most")).toBeDisabled();
  await expect(page.getByRole("button", { name: /^Add a (check|case)/ })).toHaveCount(0);
  await press(page, "YAML");
  const yaml = page.locator("#yaml");
  await expect(yaml).toHaveValue(/^prompt: .*\n$/);
  await yaml.fill("prompt: Say yes.\nstop: { max_trials: 9 }");
  await expect(page.locator("#yaml-problems")).toContainText("stop is locked in this exercise.");
  await yaml.fill("prompt: Say {{word}}.");
  await expect(page.locator("#yaml-problems")).toContainText("for the hidden checks only");
  await yaml.fill("prompt: Agree politely.");
  await expect(page.getByLabel("Task", { exact: true })).toHaveValue("Agree politely.");

  const apiKey = "sk-test-0123456789abcdef";
  model.script(`no ${apiKey}`, "Agree.", "yes please");
  await connect(page, { ...model.connection, apiKey });
  await press(page, "Solve with the model");
  await expect.poll(() => model.requests.length).toBe(3);
  await skipToEnd(page);
  await expect(brief(page)).toContainText("Over budget");
  const { text } = await handIn(page, "Ada");
  expect(text).toContain("Agree politely.");
  expect(text).not.toContain(apiKey);
  expect(text).not.toContain(new URL(model.connection.baseUrl).host);
});

test("thirty hand-ins: another exercise stays apart, and a changed lock shows", async ({
  app,
  visit,
}) => {
  const page = await visit(await linkOf(app, { instructions: "Be polite." }));
  await solveByHand(page, "yes please");
  const first = await handIn(page, "Ada");
  const files = Array.from({ length: 30 }, (_, at) => {
    const own = { ...JSON.parse(first.text), name: `Person ${at}`, sender: `browser-${at}` };
    own.run.id = `run-${at}`;
    if (at === 0) own.run.recipe.cases[0].vars.word = "yes";
    if (at === 1) own.run.recipe.exercise.instructions = "Be brief.";
    return asFile({ name: `${at}.json`, text: JSON.stringify(own) });
  });
  await app.locator("input[type=file]").setInputFiles(files);
  await expect(rows(app)).toHaveCount(29);
  await expect(app.locator(".class-chart li")).toHaveText([/1 trial28$/, /locked field1$/]);
  await press(app, "Remove Person 0");
  await expect(rows(app)).toHaveCount(28);
  await app.goto(first.link);
  await expect(rows(app)).toHaveCount(29);
  await app.setViewportSize(PHONE.viewport);
  expect(await faultsOf(app)).toEqual([]);

  await press(app, "Clear this table");
  await expect(rows(app)).toHaveText([/^Person 1Goal met/]);
  await press(app, "Undo");
  await expect(rows(app)).toHaveCount(29);
  await app.getByLabel("different exercises").selectOption({ label: "Agree (1)" });
  await expect(rows(app)).toHaveCount(1);
});
