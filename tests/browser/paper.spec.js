// The logs of the paper's authors: fetched on request or dropped, and played on the stage.

import { readFileSync } from "node:fs";

import { drop } from "./support/drop.js";
import { expect, press, ready, skipToEnd, test, trial, upload } from "./support/fixtures.js";
import { faultsOf } from "./support/inspect.js";
import { goTo, saved } from "./support/work.js";

const HOST = "https://raw.githubusercontent.com";
const FOLDER = `${HOST}/noahshinn/reflexion/218cf0ef1df84b05ce379dd4a8e47f17766733a0/hotpotqa_runs/root/ReAct`;
const FETCH = "Fetch two logs from raw.githubusercontent.com (3 MB)";
const shared = process.env.REFLEXION_SHARED;

const fixture = (name) =>
  readFileSync(new URL(`../fixtures/paper/${name}.txt`, import.meta.url), "utf8");
const totals = (page) => page.locator(".paper-summary li");
const questions = (page) => page.locator(".paper-questions button");

/** Stands in for GitHub, with what `logOf` gives for a log's name. Gives the requests as they come. */
async function publish(page, logOf = fixture) {
  const requests = [];
  await page.context().route(`${HOST}/**`, async (route) => {
    const url = route.request().url();
    requests.push({ url, headers: await route.request().allHeaders() });
    const body = logOf(`react-${url.split("/").at(-2)}`);
    await route.fulfill({ body, headers: { "access-control-allow-origin": "*" } });
  });
  return requests;
}

async function open(page, site) {
  await page.goto(`${site.url}#/paper`);
  await ready(page);
  await page.getByRole("button", { name: FETCH }).waitFor();
}

test("one press fetches both logs, with no cookie and no referrer, and nothing before it", async ({
  app,
  context,
}) => {
  await context.addCookies([{ name: "id", value: "1", url: HOST, sameSite: "None", secure: true }]);
  const requests = await publish(app);
  await press(app, "Examples");
  await app.getByRole("button", { name: "The paper's own runs" }).click();
  await expect(app).toHaveURL(/#\/paper$/);
  await expect(app.locator(".paper-credit")).toContainText(/Shinn.*MIT.*HotpotQA.*CC BY-SA/);
  expect(requests).toEqual([]);

  await press(app, FETCH);
  await expect(totals(app)).toHaveText(["Plain retry 1 of 4", "Reflexion 2 of 4"]);
  await expect(
    app.getByRole("img", { name: "Plain retry; Reflexion: 1, 1, 1; 1, 2, 2" }),
  ).toBeVisible();
  await expect(app.locator(".paper-credit")).toBeVisible();
  expect(requests.map(({ url }) => url).sort()).toEqual(
    ["base", "reflexion"].map((name) => `${FOLDER}/${name}/100_questions_5_trials.txt`),
  );
  const sent = requests.flatMap(({ headers }) => Object.keys(headers));
  expect(sent.filter((name) => /cookie|referer|authorization/.test(name))).toEqual([]);
});

test("a run shows what the log holds, and can be neither continued nor saved", async ({ app }) => {
  await drop(app, { "a.txt": fixture("react-base"), "b.txt": fixture("react-reflexion") });
  await expect(totals(app)).toHaveCount(2);
  await expect(app.locator(".paper-heading")).toContainText(/Tarn lighthouse die\?.*“1871”/);
  await expect(app.locator(".source")).toHaveText("From the authors' log, not run here");
  await app.keyboard.press("ArrowRight");
  await expect(trial(app, 1)).toContainText("Search[Tarn lighthouse]");

  await skipToEnd(app);
  await expect(trial(app, 1)).toContainText("The log marks this answer as incorrect.");
  await expect(trial(app, 1).locator(".part.reflector")).toContainText("I gave the year");
  await expect(trial(app, 2)).toContainText("Finish[1871]");
  await expect(app.locator(".result")).toContainText("Passed");
  await expect(app.locator(".stage")).not.toContainText(/token|call|prompt|of \d lessons/i);
  await expect(app.locator(".stage button:not([aria-pressed])")).toHaveCount(0);

  await press(app, "Plain retry");
  await skipToEnd(app);
  await expect(app.locator(".caption")).toHaveText("No pass in 3 trials.");
  await expect(app.locator(".part.reflector")).toHaveCount(0);

  await goTo(app, "Playground");
  await expect(app.locator(".source")).toContainText("Recording");
  await goTo(app, "Library");
  await expect(saved(app, "Runs")).toHaveCount(0);
});

test("questions are grouped and searched, and a missing trial keeps its place", async ({ app }) => {
  await drop(app, { "log.txt": `\uFEFF${fixture("react-reflexion").replaceAll("\n", "\r\n")}` });
  await expect(app.locator(".paper-questions h3")).toHaveText([
    "Solved after a reflection (1)",
    "Never solved (2)",
    "Solved in trial 1 (1)",
  ]);
  await app.getByLabel("Search the questions").fill("no such words");
  await expect(app.locator(".paper-questions")).toHaveText("No question has those words.");
  await app.getByLabel("Search the questions").fill("HARBOUR");
  await expect(questions(app)).toHaveText(["Who painted <b>{{Blue}}</b> Harbour?"]);
  await questions(app).click();
  await skipToEnd(app);
  await expect(trial(app, 1)).toContainText("The trial was halted before it gave an answer.");
  await expect(trial(app, 2)).toContainText("The log has no entry for trial 2.");
  await expect(trial(app, 3)).toContainText("Search[Blue Harbour]");
});

test("a chosen chain of thought is read, and a bad file is refused with its line", async ({
  page,
  site,
}) => {
  await open(page, site);
  await upload(page, "thought.txt", fixture("chain-of-thought"));
  await expect(totals(page)).toHaveText(["Reflexion 2 of 2"]);
  await skipToEnd(page);
  await expect(trial(page, 1)).toContainText(/Edda Moor.*dates from 1840.*not of her death/s);

  await upload(page, "notes.txt", "\nDear diary,");
  await expect(page.locator(".toast")).toContainText("Line 2 has “Dear diary,” where a log has");
  await drop(page, { "cut.txt": fixture("react-base").split("Observation 2")[0] });
  await expect(page.locator(".toast")).toContainText("The file ends at line 14");
  await expect(totals(page)).toHaveText(["Reflexion 2 of 2"]);
});

test("a fetch that fails says why, and can be tried again", async ({ page, site, context }) => {
  await context.route(`${HOST}/**`, (route) => route.abort());
  await page.goto(`${site.url}#/learn/worth`);
  await page.getByRole("link", { name: "Watch the authors' own runs" }).click();
  await press(page, FETCH);
  await expect(page.locator(".paper [role=alert]")).toContainText("could not be reached");

  const headers = { "access-control-allow-origin": "*" };
  await context.route(`${HOST}/**`, (route) => route.fulfill({ status: 429, headers }));
  await page.getByRole("button", { name: FETCH }).press("Enter");
  await expect(page.locator(".paper [role=alert]")).toContainText("answered with status 429");

  await publish(page);
  await page.getByRole("button", { name: FETCH }).press("Enter");
  await expect(totals(page)).toHaveCount(2);
});

test("it fits a phone, and has no serious fault of access", async ({ page, site }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await page.emulateMedia({ reducedMotion: "reduce" });
  await publish(page);
  await open(page, site);
  expect(await faultsOf(page)).toEqual([]);
  await press(page, FETCH);
  await expect(totals(page)).toHaveCount(2);
  expect(await faultsOf(page)).toEqual([]);
  await questions(page).first().click();
  await expect(page.getByRole("button", { name: "Play", exact: true })).toBeFocused();
  await skipToEnd(page);
  expect(await faultsOf(page)).toEqual([]);
});

test("the published logs give the published counts", async ({ page, site }) => {
  test.skip(!shared, "REFLEXION_SHARED is not set, so there are no published logs.");
  await publish(page, (name) => readFileSync(`${shared}/data/reflexion-logs/${name}.txt`));
  await open(page, site);
  await press(page, FETCH);
  await expect(totals(page)).toHaveText(["Plain retry 34 of 100", "Reflexion 51 of 100"]);
  await expect(
    page.getByRole("img", { name: "34, 34, 34, 34, 34; 32, 42, 48, 50, 51" }),
  ).toBeVisible();
  await expect(page.locator(".paper-questions h3").first()).toHaveText(
    "Solved after a reflection (19)",
  );
  await expect(questions(page)).toHaveCount(100);
  await skipToEnd(page);
  await expect(page.locator(".result")).toContainText("Passed");
});
