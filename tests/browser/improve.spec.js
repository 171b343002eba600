// Improve as a person sees it: the press, the plan, watching, stepping in, the ending and the recording.

import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { RECORDING, runImprove, storeImprove } from "../../scripts/lib/improve.js";
import {
  finished,
  openCompare,
  prepareComparison,
  runComparison,
  withCases,
} from "./support/compare.js";
import { drop } from "./support/drop.js";
import { connect, download, expect, press, ready, test } from "./support/fixtures.js";
import { RULES, isProposal, learner, numberOf, orders, serveRecording } from "./support/improve.js";
import { faultsOf } from "./support/inspect.js";
import { held, json } from "./support/model.js";

const button = (page, name) => page.getByRole("button", { name, exact: true });
const region = (page, name) => page.getByRole("region", { name, exact: true });
const result = (page) => region(page, "Result");
const rules = (page) => page.getByRole("list", { name: "Added rules" }).locator("p");
const standing = (page) => page.locator(".improve-standing");
const position = (page) => page.getByLabel("Position in the run");
const exported = async (page) => JSON.parse((await download(page, button(page, "Export"))).text);
const sha256 = (data) => createHash("sha256").update(data).digest("hex");

/** Nothing overflows, axe finds nothing, and every code and placeholder has its words. */
async function expectSound(page) {
  const own = await page.evaluate(() => [
    ...[...document.querySelectorAll(".improve-body, .improve-main, .improve-side")]
      .filter((pane) => pane.scrollWidth > pane.clientWidth + 1)
      .map((pane) => `${pane.className} overflows`),
    ...(document.querySelector("main").innerText.match(/improv\w+\.[a-z]\S+|(?<!\{)\{[a-z]+\}/g) ??
      []),
  ]);
  expect([...own, ...(await faultsOf(page))]).toEqual([]);
}

/** Opens the plan for `recipe`, with no comparison before it. */
async function plan(page, model, recipe = orders()) {
  model.answer ??= learner;
  await prepareComparison(page, model, recipe);
  await page.goto(page.url().replace(/#.*/, "#/improve/new"));
}

/** Waits for the engine, and skips the playback that is left. */
async function toEnd(page) {
  await expect(page.locator(".transport")).toBeVisible();
  await expect(button(page, "Stop")).toHaveCount(0, { timeout: 25_000 });
  await position(page).press("End");
}

/** The model's request number `nth` gets no reply. */
function hangAt(model, nth) {
  const turn = held("");
  model.answer = (request) => (model.requests.length === nth ? turn : learner(request));
  return turn;
}

test("failures become rules, a sealed result and the next version", async ({ app, model }) => {
  test.slow();
  model.answer = learner;
  await prepareComparison(app, model, orders());
  await runComparison(app, 40);
  await press(app, "Improve");
  await expect(app.locator(".improve-split li")).toContainText([
    /14 cases/,
    /10 cases/,
    /Sealed.*16/,
  ]);
  await expect(app.getByText("a gain of 6 or more of the 16 sealed cases")).toBeVisible();
  await app.getByLabel("Cap on calls").fill("many");
  await expect(app.getByRole("alert").filter({ hasText: "a whole number" })).toBeVisible();
  await expect(button(app, "Start")).toBeDisabled();
  await app.getByLabel("Cap on calls").fill("200");
  await expect(app.getByText("At most 200 calls")).toBeVisible();
  await expectSound(app);
  expect(model.requests).toHaveLength(40);

  await press(app, "Start");
  await toEnd(app);
  await expect(result(app)).toContainText("0 of 16 → 16 of 16 on cases that it never saw");
  await expect(result(app)).toContainText("would be under 1% (p < 0.001)");
  await expect(result(app).locator(".figures div")).toHaveText([/fixed16/, /broken0/, /\+\d+$/]);
  await expect(rules(app)).toHaveText([RULES.code, RULES.item]);
  await expect(app.locator(".improve-own p")).toHaveText([orders().system, "{{text}}"]);
  const tried = region(app, "What was tried").getByRole("listitem");
  await expect(tried.filter({ hasText: RULES.useless })).toContainText("Dropped");
  const nearMiss = tried.filter({ hasText: RULES.near, hasNotText: RULES.code });
  await expect(nearMiss).toContainText("Near miss");
  await nearMiss.locator("summary").click();
  await expect(nearMiss).toContainText("Fixed 0 and broke 0");
  await expectSound(app);

  const { split } = (await exported(app)).outlook;
  const shown = model.requests.filter(isProposal).map(({ text }) => text);
  const reached = (cases) => cases.filter((place) => shown.join().includes(numberOf(place)));
  expect(reached([...split.sealed, ...split.choose])).toEqual([]);
  expect(reached(split.learn).length).toBeGreaterThan(2);

  await press(result(app), "Get code");
  await expect(app.getByRole("dialog")).toContainText(RULES.item);
  await app.keyboard.press("Escape");
  // The version must not depend on Compare having been open in this page.
  await app.reload();
  await press(result(app), "Run as the next version");
  await expect(app.getByText("including those that it learnt from, so that score")).toBeVisible();
  await finished(app, 40);
  await expect(app.locator(".results")).toContainText("Version 2");
  await expect(button(app, "Improve")).toHaveCount(0);
  const asked = model.requests.map(({ body }) => JSON.stringify(body));
  expect(new Set(asked).size).toBe(asked.length);
  await app.getByRole("link", { name: "See the sealed result" }).click();
  await expect(result(app)).toContainText("0 of 16 → 16 of 16");
});

test("Stop, a reload and Resume repeat no answered call, and the cap holds", async ({
  app,
  model,
}) => {
  const first = hangAt(model, 6);
  await plan(app, model);
  await app.getByLabel("Cap on calls").fill("60");
  await expect(app.getByText("At most 60 calls")).toBeVisible();
  await press(app, "Start");
  await first.arrival;
  await expect(app.locator(".improve-split .shut")).toContainText("Sealed");
  await expectSound(app);
  await press(app, "Stop");
  await first.aborted;
  await expect(standing(app)).toContainText("stopped before the end");
  await expect(app.getByText("6 of at most 60 calls")).toBeVisible();
  await expectSound(app);

  const second = hangAt(model, 14);
  await press(app, "Resume");
  await second.arrival;
  await app.reload();
  await expect(standing(app)).toContainText("stopped before the end");
  await expect(app.getByText("14 of at most 60 calls")).toBeVisible();
  await press(app, "Resume");
  await expect(standing(app)).toBeHidden();
  await toEnd(app);
  await expect(result(app)).toBeVisible();
  expect(model.requests.length).toBeLessThanOrEqual(60);
  await expect(app.getByText(`${model.requests.length} of at most 60 calls`)).toBeVisible();
  const answered = model.requests.filter((_, at) => ![6, 14].includes(at + 1));
  expect(new Set(answered.map(({ body }) => JSON.stringify(body))).size).toBe(answered.length);
});

test("an outage pauses it with its cause, and it goes on afterwards", async ({ app, model }) => {
  const down = json(402, { error: { message: "Your credit is spent." } });
  model.answer = (request) => (model.requests.length > 10 ? down : learner(request));
  await plan(app, model);
  await press(app, "Start");
  await expect(standing(app)).toContainText(/Paused.*credit/s);
  await expectSound(app);
  await app.reload();
  await expect(standing(app)).toContainText(/Paused.*credit/s);
  model.answer = learner;
  await press(app, "Resume");
  await expect(standing(app)).toBeHidden();
  await toEnd(app);
  await expect(result(app)).toContainText("0 of 16 → 16 of 16");
});

test("a sealed case that was left out can be run later, as part of the same test", async ({
  app,
  model,
}) => {
  const place = (text) => sha256(`0\n${text.toLowerCase()}`);
  const inputs = orders().cases.map((each) => each.vars.text);
  const [sealed] = inputs.sort((a, b) => place(a).localeCompare(place(b)));
  const refused = json(400, { error: { message: "Not this one." } });
  model.answer = (request) => (request.text.includes(sealed) ? refused : learner(request));
  await plan(app, model);
  await press(app, "Start");
  await toEnd(app);
  await expect(result(app)).toContainText(/0 of 15 → 15 of 15.*1 sealed case is left out/s);

  model.answer = learner;
  const before = model.requests.length;
  await press(app, "Run the cases that were left out");
  await press(app.getByRole("dialog"), "Test again");
  await expect.poll(() => model.requests.length).toBe(before + 2);
  await toEnd(app);
  await expect(result(app)).toContainText("0 of 16 → 16 of 16");
  await expect(result(app)).not.toContainText(/second look|left out/);
});

test("a person's rule stays text, is scored, and makes any later test a second look", async ({
  app,
  model,
}) => {
  test.slow();
  const own = "Add the word desk. {{text}} {% if x %} <img src=x onerror=alert(1)>";
  const dialog = app.getByRole("dialog");
  const score = async () => {
    const before = model.requests.length;
    await press(dialog, "Score it");
    await expect.poll(() => model.requests.length).toBeGreaterThan(before);
    await toEnd(app);
  };
  await plan(app, model);
  await press(app, "Start");
  await toEnd(app);

  await button(app, "Reword this rule").last().click();
  await dialog.getByLabel("Rule", { exact: true }).fill(" ");
  await expect(dialog).toContainText("Write the rule first.");
  await expect(button(dialog, "Score it")).toBeDisabled();
  await dialog.getByLabel("Rule", { exact: true }).fill(own);
  await expect(dialog).toContainText("at most 10 calls");
  await expectSound(app);
  await score();
  await expect(rules(app)).toHaveText([RULES.code, own]);
  await expect(app.locator("main img")).toHaveCount(0);
  expect(model.requests.at(-1).body.messages[0].content).toContain(own);
  await expect(region(app, "This step")).toContainText("Fixed 0 and broke 0 of 10 cases.");
  await expect(result(app)).toContainText("You have changed the prompt since this test.");

  await button(app, "Drop this rule").first().click();
  await score();
  await expect(region(app, "This step")).toContainText("Fixed 0 and broke 10 of 10 cases.");
  await press(app, "Add a rule");
  await dialog.getByLabel("Rule", { exact: true }).fill("Put R and a hyphen before the code.");
  await score();
  await expect(region(app, "This step")).toContainText("Fixed 10 and broke 0 of 10 cases.");
  await expectSound(app);

  await press(app, "Test on the sealed cases again");
  const before = model.requests.length;
  await press(dialog, "Test again");
  await expect.poll(() => model.requests.length).toBe(before + 16);
  await toEnd(app);
  await expect(result(app)).toContainText("A second look");
  await expect(result(app)).toContainText("0 of 16 → 16 of 16 on cases that were opened before");
  await expect(result(app)).not.toContainText(/You have changed|It stopped because/);
});

test("when nothing helps, the prompt is unchanged and no version is offered", async ({
  app,
  model,
}) => {
  model.answer = (request) =>
    isProposal(request) ? `Think it over ${model.requests.length} times.` : learner(request);
  await plan(app, model);
  await press(app, "Start");
  await toEnd(app);
  await expect(result(app)).toContainText(/Your prompt is unchanged.*Nothing that was tried/s);
  await expect(rules(app)).toHaveCount(0);
  await expect(button(app, "Run as the next version")).toHaveCount(0);
  await expectSound(app);
});

test("examples are a choice of their own, and a worse sealed result is called worse", async ({
  app,
  model,
}) => {
  test.slow();
  await connect(app, model.connection);
  model.answer = learner;
  const { sealed } = JSON.parse(await runImprove(app, orders())).outlook.split;
  // Examples mend every case but the sealed ones, which only the old prompt solves.
  model.answer = (request) => {
    if (isProposal(request)) return `Think it over ${model.requests.length} times.`;
    const { messages } = request.body;
    const number = messages.at(-1).content.match(/\d+/)[0];
    const isRight = messages.length > 2 !== sealed.map(numberOf).includes(number);
    return JSON.stringify({ code: isRight ? `R-${number}` : number, item: `desk lamp${number}` });
  };
  await runImprove(app, { ...orders(), title: "Read it again", system: "Reply with JSON." });
  await toEnd(app);
  await expect(result(app)).toContainText(/A second look.*16 of 16 → 0 of 16.*did worse/s);
  await expect(result(app).getByRole("img", { name: /broken$/ })).toHaveCount(16);
  const examples = app.getByRole("group", { name: "Example turns" });
  await expect(examples).toContainText(/go into every call, for about \d+ tokens/);
  await expectSound(app);
  await press(examples, "Leave the examples out");
  await press(app.getByRole("dialog"), "Score it");
  await expect(standing(app)).toBeHidden();
  await toEnd(app);
  await expect(examples).toHaveCount(0);
});

test("too few cases get a sentence that says what to add, and no call", async ({ app, model }) => {
  model.answer = learner;
  await prepareComparison(app, model, orders(6));
  await runComparison(app, 6);
  await press(app, "Improve");
  await expect(app.getByRole("alert").getByText("this has 6. Add 4 or more")).toBeVisible();
  await expect(button(app, "Start")).toHaveCount(0);
  await expectSound(app);
  expect(model.requests).toHaveLength(6);
});

test("it is offered where the loop mended every first try", async ({ app, model }) => {
  await prepareComparison(app, model, {
    ...withCases("hard"),
    compare: { strategies: ["reflexion"] },
  });
  await runComparison(app, 1);
  await expect(region(app, "Why it fails")).toHaveCount(0);
  await expect(button(app, "Improve")).toBeVisible();
});

test("a saved one is found in the Library, exported, deleted and brought back", async ({
  app,
  model,
}, info) => {
  await connect(app, model.connection);
  model.answer = learner;
  const text = await runImprove(app, orders());
  const address = app.url();
  await app.getByRole("link", { name: "Library" }).click();
  const saved = region(app, "Improved prompts");
  expect(await download(app, button(saved, "Export"))).toEqual({
    name: "read-an-order.improve.json",
    text,
  });
  await press(saved, "Delete");
  await expect(saved).toHaveCount(0);
  await app.goto(address);
  await expect(app.locator("main [role=alert]")).toContainText("has no such Improve");
  await app.getByRole("link", { name: "Library" }).click();
  await drop(app, { "mine.improve.json": text });
  await toEnd(app);
  await expect(result(app)).toContainText("0 of 16 → 16 of 16");

  const places = { folder: info.outputPath("recording"), log: info.outputPath("log.jsonl") };
  const later = JSON.stringify({ ...JSON.parse(text), id: "later", recipe: { title: "Other" } });
  for (const each of [text, later, later]) await storeImprove(each, places);
  const provenance = JSON.parse(readFileSync(join(places.folder, "provenance.json"), "utf8"));
  expect(provenance).toMatchObject({
    sha256: sha256(later),
    runs: [{ after: 16 }, { id: "later", task: "Other" }],
  });
});

test("with no key, a recording plays on a phone, step by step, and teaches overfitting", async ({
  page,
  site,
  model,
}) => {
  test.slow();
  await serveRecording(page, site, model);
  const calls = model.requests.length;
  await page.setViewportSize({ width: 360, height: 740 });
  await page.emulateMedia({ colorScheme: "dark" });
  await page.goto(site.url);
  await ready(page);
  await openCompare(page);
  await expect(page.getByRole("link", { name: "Watch a recorded Improve" })).toBeVisible();
  await press(page, "Improve");
  await press(page, "Watch a recorded Improve");
  await expect(page.locator(".improve-head")).toContainText(/Recording · tiny, writer · .* 2 runs/);
  await expect(button(page, "Pause")).toBeVisible();

  await position(page).press("Home");
  const captions = [];
  for (let step = 1; !(await result(page).count()); step++) {
    await position(page).press("ArrowRight");
    await expect(position(page)).toHaveValue(String(step));
    const caption = (await page.locator(".caption").allInnerTexts()).join();
    const isShut = caption !== "" && !caption.startsWith("The seal is broken");
    await expect(page.locator(".improve-split .shut")).toHaveCount(Number(isShut));
    if (caption && !captions.includes(caption)) await expectSound(page);
    captions.push(caption);
  }
  expect(captions.join("\n")).toMatch(
    /picks a group.*writes one short rule.*is tried.*go round again.*stays in the prompt.*seal/s,
  );
  await expect(rules(page)).toHaveText([RULES.code, RULES.item]);
  await expect(button(page, "Add a rule")).toHaveCount(0);
  await expectSound(page);

  await page.goto(`${site.url}#/learn/9`);
  const [predict, rule] = ["predict", "rule"].map((goal) =>
    page.locator(`[data-goal="overfit.${goal}"]`),
  );
  await expect(predict).toContainText("10 of 10");
  await expect(predict).not.toContainText("16 of 16");
  await press(predict, "Worse");
  await expect(predict).toContainText(/16 of 16.*Not this time. It solved 100% there, and 100%/s);
  await expect(rule).toContainText(RULES.near);
  await press(rule, "It went");
  await expect(rule).toContainText("Yes. It fell short");
  await expect(page.locator(".learn-rail [aria-current]")).toContainText("Done");
  await expectSound(page);
  await page.getByRole("link", { name: "Watch a recorded Improve" }).click();
  await expect(page.locator(".improve-head")).toContainText("Recording");
  expect(model.requests).toHaveLength(calls);
});

test("the bundled recording is the page's own export, unedited, and plays", async ({
  page,
  site,
}) => {
  const [recording, provenance] = ["recording", "provenance"].map((name) =>
    join(RECORDING, `${name}.json`),
  );
  expect(existsSync(recording), "npm run record-improve makes it").toBe(true);
  const { sha256: hash, runs } = JSON.parse(readFileSync(provenance, "utf8"));
  expect(sha256(readFileSync(recording))).toBe(hash);
  const { id, model, recipe } = JSON.parse(readFileSync(recording, "utf8"));
  const own = runs.find((run) => run.id === id);
  const task = new URL("../../scripts/improve/tasks/format.json", import.meta.url);
  expect(recipe).toMatchObject(JSON.parse(readFileSync(task, "utf8")));

  await page.goto(`${site.url}#/improve`);
  await expect(page.locator(".improve-head")).toContainText(`Recording · ${model}`);
  await press(page, "Skip to the result");
  await expect(result(page)).toContainText(`${own.after} of ${own.cases}`);
  await expectSound(page);
});
