// From a pasted request and a spreadsheet to scored versions and code, with no call paid for twice.

import { finished, forms, openCompare, runComparison } from "./support/compare.js";
import { drop } from "./support/drop.js";
import { connect, download, expect, press, ready, test, upload } from "./support/fixtures.js";
import { faultsOf } from "./support/inspect.js";
import { held } from "./support/model.js";

const SYSTEM = "You route support tickets. Reply in JSON with the team.";
const RULE = "Refunds go to billing.";
const CURL = `curl https://host.test/v1/chat/completions -H "Authorization: Bearer 9f8e7d6c5b4a" -d '${JSON.stringify(
  {
    model: "large",
    top_p: 0.9,
    messages: [
      { role: "system", content: SYSTEM },
      { role: "user", content: "Ticket: {{ticket}}" },
    ],
  },
)}'`;
/** The last label is a slip. */
const TICKETS = [
  ["Charged twice", "billing"],
  ["Where is my refund", "billing"],
  ["A refund, please <img src=x>", "billing"],
  ["Parcel is late", "shipping"],
  ["No refund needed: resend the box", "shipping"],
  ["Courier lost it", "billing"],
];
const sheet = (rows) =>
  ["Ticket,Team", ...rows.map(([text, team]) => `"${text}",${team}`)].join("\r\n");

function route({ body, text }) {
  const ticket = body.messages.at(-1).content.split("\n")[0];
  const isBilling = /Charged/.test(ticket) || (text.includes(RULE) && /refund/.test(ticket));
  return JSON.stringify({ team: isBilling ? "billing" : "shipping" });
}

const task = (page) => page.getByLabel("Task", { exact: true });
const versions = (page) => page.getByRole("region", { name: "Versions" });
const version = (page, name) => versions(page).getByRole("listitem", { name: `Version ${name}` });
const scores = (page) => versions(page).locator(".version-score span");
const finding = (page) => versions(page).locator(".finding");
const failures = (page) => page.getByRole("region", { name: "Why it fails" });
const rows = (page) => failures(page).getByRole("listitem");
const watch = (page, n) => page.getByRole("button", { name: `Watch Case ${n}`, exact: true });
const forecast = (page) => page.locator(".forecast");

async function bring(page, model) {
  model.answer = route;
  await connect(page, model.connection);
  await openCompare(page);
  await page.locator("body").evaluate((body, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    body.dispatchEvent(
      new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }),
    );
  }, CURL);
  await expect(task(page)).toHaveValue("Ticket: {{ticket}}");
  await drop(page, { "tickets.csv": sheet(TICKETS) });
  await press(page, "Use with this task");
  await expect(page.locator(".estimate")).toContainText("6 runs");
}

async function twoVersions(page, model) {
  await bring(page, model);
  await runComparison(page, 6);
  await task(page).fill(`Ticket: {{ticket}}\n${RULE}`);
  await press(page, "Run");
  await expect(scores(page)).toHaveText(["4 of 6", "3 of 6"]);
  await finished(page, 6);
}

test("a pasted curl and a spreadsheet become two scored versions, and code", async ({
  app,
  model,
}) => {
  await bring(app, model);
  await expect(app.getByLabel("Title")).toHaveValue("You route support tickets");
  await runComparison(app, 6);
  expect(model.requests).toHaveLength(6);
  await expect(scores(app)).toHaveText(["3 of 6"]);
  await expect(app.locator(".charts")).toHaveCount(0);
  await expect(rows(app)).toHaveCount(3);

  await watch(app, 3).focus();
  await app.keyboard.press("j");
  await app.keyboard.press("r");
  await expect(rows(app).last()).toContainText("Corrected. It was: billing");
  await expect(scores(app)).toHaveText(["4 of 6"]);
  await expect(watch(app, 6)).toBeFocused();
  await expect(app.locator(".changed")).toHaveCount(0);

  await task(app).fill(`Ticket: {{ticket}}\n${RULE}`);
  await press(app, "Run");
  await expect(finding(app)).toHaveText(
    "Against version 1, version 2 fixed 2 and broke 1 of 6 cases; that could be noise (p = 1.00).",
  );
  await expect(scores(app)).toHaveText(["5 of 6", "4 of 6"]);
  await expect(version(app, 2)).toContainText(/10 tokens and [\d.]+ s a run/);
  await expect(versions(app).locator("ins")).toHaveText(RULE);
  const broken = versions(app).locator(".changes.bad details");
  await broken.locator("summary").click();
  await expect(broken.locator("dd")).toHaveText([
    TICKETS[4][0],
    "team: shipping",
    '{"team":"shipping"}',
    '{"team":"billing"}',
  ]);
  await expect(versions(app).locator("img")).toHaveCount(0);
  expect(await faultsOf(app)).toEqual([]);

  await app.reload();
  await version(app, 2).getByRole("button", { name: "Get code" }).click();
  await expect(app.getByRole("dialog")).toContainText(RULE);
  await expect(app.getByRole("dialog")).toContainText("top_p");
  await app.keyboard.press("Escape");
  await version(app, 1).getByRole("button", { name: "Get code" }).click();
  await expect(app.getByRole("dialog")).toContainText(SYSTEM);
  await expect(app.getByRole("dialog")).not.toContainText(RULE);
  await app.keyboard.press("Escape");
  expect(model.requests).toHaveLength(12);

  await app.setViewportSize({ width: 360, height: 740 });
  expect(await faultsOf(app)).toEqual([]);
});

test("a label is typed and undone, and going back takes today's labels along", async ({
  app,
  model,
}) => {
  await twoVersions(app, model);
  await watch(app, 6).focus();
  await app.keyboard.press("e");
  await expect(app.getByLabel("The right label")).toBeFocused();
  await app.keyboard.type("returns");
  await app.keyboard.press("Enter");
  await expect(rows(app).last().locator("dd").nth(1)).toHaveText("returns");
  await expect(app.getByLabel("The right label")).toHaveCount(0);
  await app.keyboard.press("u");
  await expect(rows(app).last().locator("dd").nth(1)).toHaveText("billing");
  await rows(app).last().getByRole("button", { name: "What it got is right" }).click();
  await expect(scores(app)).toHaveText(["5 of 6", "4 of 6"]);

  await version(app, 1).getByRole("button", { name: "Use this one" }).click();
  await expect(task(app)).toHaveValue("Ticket: {{ticket}}");
  await expect(version(app, 1)).toHaveAttribute("aria-current", "true");
  await expect(app.locator(".sentence")).toHaveText("Single try solved 4 of 6.");
  await expect(scores(app)).toHaveText(["5 of 6", "4 of 6"]);
  const exported = await download(app, forms(app).getByRole("button", { name: /^Export/ }));
  expect(exported.text).not.toContain("returns");
  expect(exported.text.match(/team: shipping/g)).toHaveLength(3);
  expect(model.requests).toHaveLength(12);
});

test("saved replies are reused after a reload, but not from another server or when told not to", async ({
  app,
  model,
  otherModel,
}) => {
  await bring(app, model);
  await runComparison(app, 6);
  await app.reload();
  await expect(forecast(app)).toContainText("Nothing has changed");
  await drop(app, { "more.csv": sheet([["Charged again", "billing"], ...TICKETS.toReversed()]) });
  await press(app, "Use with this task");
  await expect(forecast(app)).toContainText(
    "Run reuses 6 saved replies. That leaves at most 1 call.",
  );
  await expect(app.getByRole("button", { name: "Run", exact: true })).toBeInViewport({ ratio: 1 });
  await runComparison(app, 7);
  await expect(app.locator(".progress")).toContainText(
    "1 request · 10 tokens · 6 saved replies reused",
  );
  await expect(scores(app)).toHaveText(["4 of 7"]);
  expect(model.requests).toHaveLength(7);

  await app.getByLabel("Draw new replies").check();
  await press(app, "Run");
  await expect(scores(app)).toHaveText(["4 of 7", "4 of 7"]);
  await expect(version(app, 2)).toContainText("with new replies");
  expect(model.requests).toHaveLength(14);

  otherModel.answer = route;
  await finished(app, 7);
  await connect(app, otherModel.connection);
  await openCompare(app);
  await press(app, "Run");
  await expect(scores(app)).toHaveText(["4 of 7", "4 of 7", "4 of 7"]);
  expect(otherModel.requests).toHaveLength(7);
});

test("a double click on Run and a reload midway repeat no saved call", async ({ app, model }) => {
  await bring(app, model);
  await app.getByRole("button", { name: "Run", exact: true }).dblclick();
  await finished(app, 6);
  expect(model.requests).toHaveLength(6);

  const hanging = held("");
  model.answer = (request) => (request.text.includes("Parcel") ? hanging : route(request));
  await task(app).fill(`Ticket: {{ticket}}\n${RULE}`);
  await press(app, "Run");
  await expect(app.locator(".progress")).toContainText("5 of 6 runs");
  await expect(versions(app)).toContainText("One of them has not finished");
  await app.reload();
  model.answer = route;
  await press(app, "Resume");
  await expect(scores(app)).toHaveText(["4 of 6", "3 of 6"]);
  expect(model.requests).toHaveLength(6 + 6 + 1);
});

test("versions go through a file and the bin, and a changed check needs no connection", async ({
  app,
  model,
  browser,
  site,
}) => {
  await twoVersions(app, model);
  const file = await download(app, app.getByRole("button", { name: "Everything (JSON)" }));
  expect(file.text).not.toContain(model.origin);
  const page = await browser.newPage();
  await page.goto(site.url);
  await ready(page);
  await upload(page, file.name, file.text);
  await expect(scores(page)).toHaveText(["4 of 6", "3 of 6"]);

  const recipe = JSON.parse(file.text).recipe;
  const withCheck = (check) => ({
    ...recipe,
    checks: [check],
    compare: { strategies: ["single"] },
  });
  await upload(page, "strict.json", withCheck({ type: "contains", value: "billing" }));
  await press(page, "Score the saved replies again");
  await expect(scores(page)).toHaveText(["3 of 6", "1 of 6"]);
  await expect(page.locator(".progress")).toContainText("0 requests");
  await upload(page, "judged.json", withCheck({ type: "llm-rubric", value: "Right?" }));
  await press(page, "Run");
  await expect(page.locator(".remarks")).toContainText("6 runs need new calls to the judge");
  await expect(version(page, 1)).toContainText("6 runs would need new calls");
  expect(model.requests).toHaveLength(12);
  await page.close();

  await press(app, "Delete version 1");
  await expect(scores(app)).toHaveText(["4 of 6"]);
  await app.locator(".toast").getByRole("button", { name: "Undo" }).click();
  await expect(scores(app)).toHaveCount(2);
  await app.getByRole("link", { name: "Library" }).click();
  const saved = app.getByRole("region", { name: "Comparisons" });
  await expect(saved).toContainText("1 earlier result");
  await press(app, "Delete");
  await expect(saved).toContainText("Nothing yet");
  await app.locator(".toast").getByRole("button", { name: "Undo" }).click();
  await saved.getByRole("button", { name: /Version 2/ }).click();
  await expect(scores(app)).toHaveText(["4 of 6", "3 of 6"]);
});

test("a second tab follows a corrected label", async ({ app, model, site }) => {
  await twoVersions(app, model);
  const other = await app.context().newPage();
  await other.goto(`${site.url}#/compare`);
  await expect(scores(other)).toHaveText(["4 of 6", "3 of 6"]);
  await rows(app).last().getByRole("button", { name: "What it got is right" }).click();
  await expect(scores(other)).toHaveText(["5 of 6", "4 of 6"]);
  await expect(rows(other)).toHaveCount(1);
  await expect(other.locator(".changed")).toHaveCount(0);

  // Older labels are never laid over those.
  await other.close();
  await app.getByRole("link", { name: "Library" }).click();
  await app.getByText("1 earlier result").click();
  await app.getByRole("button", { name: /Version 1/ }).click();
  await expect(scores(app)).toHaveText(["4 of 6", "3 of 6"]);
  await version(app, 2).getByRole("button", { name: "Use this one" }).click();
  await expect(scores(app)).toHaveText(["5 of 6", "4 of 6"]);
});
