// An exercise on a phone, what an attendee comes back to, and what the teacher reads.

import { MANNERS, brief, handIn, solveByHand } from "./support/exercise.js";
import {
  connect,
  download,
  expect,
  press,
  ready,
  skipToEnd,
  trial,
  upload,
} from "./support/fixtures.js";
import { faultsOf } from "./support/inspect.js";
import { linkIn, share, test, textIn } from "./support/share.js";
import { attendees, goTo, saved } from "./support/work.js";

const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true };
const LOCKS = ["prompt", "system", "checks", "strategy", "memory", "stop", "actor", "reflector"];
const allBut = (open) => LOCKS.filter((lock) => lock !== open);
const button = (page, name) => page.getByRole("button", { name, exact: true });
const system = (page) => page.getByLabel("System prompt", { exact: true });

async function linkOf(author, exercise, changes = {}) {
  await upload(author, "recipe.json", { ...MANNERS, ...changes, exercise });
  await press(author, "Dismiss");
  return share(author);
}

/** All of it is on the screen, with nothing in front. */
async function expectInSight(locator) {
  await expect(locator).toBeInViewport({ ratio: 0.99 });
  const isOnTop = (element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  };
  await expect.poll(() => locator.evaluate(isOnTop)).toBe(true);
}

async function reload(page) {
  await page.reload();
  await ready(page);
}

test("on a phone each next step is in sight: the open field, the answer, Hand in", async ({
  app,
  visit,
}) => {
  const prompt = `${"Bo has sent a long and kind invitation. ".repeat(12)}Say yes to {{who}}.`;
  const exercise = { instructions: "Be polite.", locked: allBut("system"), goal: { trials: 2 } };
  const page = await visit(await linkOf(app, exercise, { prompt }), PHONE);
  await expectInSight(system(page));
  await system(page).fill("Be warm.");
  await press(page, "Solve by hand");
  for (const [at, text] of ["no", "Agree.", "yes please"].entries()) {
    const field = page.getByLabel(at % 2 ? "What caused" : "Your answer");
    await expectInSight(field);
    await expectInSight(button(page, "Send"));
    await field.fill(text);
    await press(page, "Send");
  }
  await expectInSight(page.locator(".result").getByText("Goal met"));
  await expectInSight(button(page, "Hand in"));
  await expect(page.locator(".result").getByRole("button")).toHaveText(["Hand in"]);
  expect(await faultsOf(page)).toEqual([]);

  await press(page, "Recipe");
  await expectInSight(system(page));
  await expect(system(page)).toHaveValue("Be warm.");
  await press(page, "Share");
  await expect(page.getByRole("dialog").locator(".segmented button")).toHaveText([
    "Recipe",
    "Hand in",
  ]);
  await page.keyboard.press("Escape");
  await press(page, "Run by hand");
  await expectInSight(page.getByLabel("Your answer"));
});

test("the forms give away no hidden check, nor does one's own hand-in", async ({ app, visit }) => {
  const checks = [
    MANNERS.checks[0],
    { type: "icontains", name: "Has the magic word", value: "please", hidden: true },
  ];
  const page = await visit(await linkOf(app, { locked: ["stop"] }, { checks }));
  const secret = /magic word|please/i;
  await expect(page.locator(".check")).toHaveCount(1);
  await expect(page.getByLabel("who", { exact: true })).toHaveValue("Bo");
  await expect(page.getByLabel("word", { exact: true })).toHaveCount(0);
  await solveByHand(page, "yes");
  expect(await page.content()).not.toMatch(secret);
  const own = await handIn(page, "Ada");

  for (const open of [() => page.goto(own.link), () => upload(page, own.name, own.text)]) {
    await press(page, "New");
    await open();
    await expect(page.locator(".toast")).toContainText("hand-in of Ada, and it has not been sent");
    await expect(page.locator(".result")).toContainText("Failed a hidden check");
    expect(await page.content()).not.toMatch(secret);
    await press(page, "Dismiss");
  }
  await goTo(page, "Library");
  await expect(saved(page, "Runs")).toHaveCount(1);
  await press(page, "Class table");
  await expect(page.getByText("No hand-ins yet.")).toBeVisible();
});

test("the link opens again on the attendee's own fields and latest run", async ({ app, visit }) => {
  const link = await linkOf(app, { locked: allBut("system") });
  const page = await visit(link);
  await system(page).fill("Be warm.");
  await solveByHand(page, "yes please");
  await press(page, "New");

  const again = await page.context().newPage();
  await again.goto(link);
  await expect(brief(again)).toContainText("Goal met");
  await expect(system(again)).toHaveValue("Be warm.");
  await expect(button(again, "Hand in")).toBeVisible();
  await press(again, "Undo");
  await expect(system(again)).toHaveValue("");
});

test("after a run by hand is opened, Solve with the model calls the model", async ({
  app,
  visit,
  model,
}) => {
  const page = await visit(await linkOf(app, {}));
  await solveByHand(page, "yes");
  await press(page, "New");
  await goTo(page, "Library");
  await saved(page, "Runs").locator(".entry").click();
  await expect(page.getByLabel("I play the actor")).not.toBeChecked();
  await expect(page.getByLabel("I play the reflector")).not.toBeChecked();
  model.script("no", "Agree.", "yes please");
  await connect(page, model.connection);
  await press(page, "Solve with the model");
  await expect.poll(() => model.requests.length).toBe(3);
});

test("a rewrite counts, and the teacher reads what was written and still shares their own", async ({
  app: teacher,
  visit,
}) => {
  test.slow();
  const link = await linkOf(teacher, { locked: allBut("system"), goal: { trials: 1 } });
  const page = await visit(link);
  await system(page).fill("Be warm.\nBe brief.");
  await solveByHand(page, "yes");
  await press(page, "Rewrite this attempt");
  await page.getByRole("dialog").getByLabel("Attempt").fill("yes\nplease");
  await press(page, "Continue from here");
  await expect(page.locator(".result")).toContainText(/Over budget.*it took 2 trials/);
  const ada = await handIn(page, "Ada");

  await teacher.goto(ada.link);
  await expect(attendees(teacher)).toHaveText([/^AdaOver budgetWith a rewrite2/]);
  const texts = await attendees(teacher).locator(".as-written").allInnerTexts();
  expect(texts).toEqual(["yes\nplease", "Be warm.\nBe brief."]);
  const { text } = await download(teacher, button(teacher, "Export CSV"));
  expect(text).toContain('"yes\nplease",1,"Be warm.\nBe brief."');
  await press(teacher, "Ada");
  await expect(brief(teacher)).toContainText("Be warm.");
  await expect(button(teacher, "Share")).toHaveCount(1);
  expect(textIn(await share(teacher))).toBe(textIn(link));

  await press(teacher, "Back to the class table");
  await teacher.getByLabel("Hide names").check();
  for (const [at, name] of ["Bo", "Cy", "Di", "Ed"].entries()) {
    await upload(teacher, `${name}.json`, { ...JSON.parse(ada.text), name, sender: name });
    await expect(attendees(teacher)).toHaveCount(at + 2);
  }
  await button(teacher, "Remove Attendee 2").dblclick();
  await reload(teacher);
  const numbers = [1, 3, 4, 5].map((number) => new RegExp(`^Attendee ${number}`));
  await expect(attendees(teacher)).toHaveText(numbers);
  await teacher.getByLabel("Hide names").uncheck();
  await expect(attendees(teacher)).toHaveText([/^Ada/, /^Cy/, /^Di/, /^Ed/]);

  await button(teacher, "Clear this table").dblclick();
  await expect(attendees(teacher)).toHaveCount(0);
  await reload(teacher);
  await goTo(teacher, "Library");
  await expect(button(teacher, "Restore")).toHaveCount(2);
  await press(teacher, "Restore");
  await expect(button(teacher, "Restore")).toHaveCount(1);
  await press(teacher, "Restore");
  await press(teacher, "Class table");
  await expect(attendees(teacher)).toHaveCount(5);
});

test("an embedded exercise gives one row, however often it is reloaded", async ({ app, visit }) => {
  const page = await visit((await linkOf(app, {})).replace("/open/", "/embed/"));
  for (const answer of ["yes", "yes please"]) {
    await solveByHand(page, answer);
    await app.goto((await handIn(page, "Ada")).link);
    await expect(attendees(app).locator(".as-written").first()).toHaveText(answer);
    await reload(page);
  }
  await expect(attendees(app)).toHaveText([/^Ada.*Goal met/]);
  await press(app, "Earlier hand-in 1");
  await expect(brief(app)).toContainText("Failed a hidden check");
});

test("a goal above a locked limit has to be mended before it is shared", async ({ app }) => {
  await upload(app, "recipe.json", { ...MANNERS, exercise: { locked: ["stop"] } });
  await press(app, "Dismiss");
  await app.getByLabel("Goal: trial limit").fill("5");
  const said = "The goal allows 5 trials, but the locked settings end a run after 3.";
  await expect(app.locator(".recipe")).toContainText(said);
  await press(app, "Share");
  await expect(app.getByRole("dialog")).toContainText(said);
  await expect(app.getByLabel("Link", { exact: true })).toHaveCount(0);
  await app.keyboard.press("Escape");
  await app.getByLabel("Trials, at most").fill("5");
  await press(app, "Share");
  expect(await linkIn(app)).toContain("#/open/");
});

test("a half-typed answer, lesson, hint or rewrite outlasts a reload and Escape", async ({
  app,
}) => {
  test.slow();
  const roles = { actor: { human: true }, reflector: { human: true } };
  await upload(app, "recipe.json", { ...MANNERS, roles, ask_for_hints: true });
  await press(app, "Dismiss");
  await press(app, "Run");
  for (const [label, text, send] of [
    ["Your answer", "no", "Send"],
    ["What caused", "Agree.", "Send"],
    ["A hint", "Three letters.", "Go on"],
    ["Your answer", "yes", "Send"],
  ]) {
    const field = app.locator(".turn").getByLabel(label);
    await expect(field).toHaveValue("");
    await field.fill(text);
    await app.keyboard.press("Escape");
    await reload(app);
    await press(app, "Continue");
    await expect(field).toHaveValue(text);
    await press(app, send);
  }
  await skipToEnd(app);

  const field = app.getByRole("dialog").getByRole("textbox");
  for (const [opener, original] of [
    ["Rewrite this attempt", "no"],
    ["Rewrite this lesson", "Agree."],
  ]) {
    await press(trial(app, 1), opener);
    await expect(field).toHaveValue(original);
    await field.fill("Half a thou");
    await app.keyboard.press("Escape");
    await press(trial(app, 1), opener);
    await expect(field).toHaveValue("Half a thou");
    await reload(app);
    await press(trial(app, 1), opener);
    await expect(field).toHaveValue("Half a thou");
    await press(app, "Discard my changes");
    await expect(field).toHaveValue(original);
    await app.keyboard.press("Escape");
  }
  const left = await app.evaluate(() => Object.keys(sessionStorage));
  expect(left.filter((key) => key.includes("unsent"))).toEqual([]);
});

for (const viewport of [PHONE.viewport, { width: 1280, height: 720 }]) {
  test(`a room of ten stays in its card at ${viewport.width} px, and all of a place takes a click`, async ({
    app,
    visit,
  }) => {
    const checks = [{ type: "household", value: { places: 10 } }];
    const link = await linkOf(app, {}, { prompt: "Do the chore.", actor: "react", checks });
    const page = await visit(link, { viewport });
    await press(page, "Solve by hand");
    await expect(page.locator(".place")).toHaveCount(10);
    const spill = () =>
      page.locator(".room-card").evaluate((card) => {
        const { bottom, right } = card.getBoundingClientRect();
        const parts = [...card.querySelectorAll(".room, .place, .place b, .thing")];
        const boxes = parts.map((part) => part.getBoundingClientRect());
        return Math.max(...boxes.flatMap((box) => [box.bottom - bottom, box.right - right]));
      });
    for (const place of await page.locator(".place").all()) {
      await expect(place.locator("> button")).toHaveAttribute("aria-disabled", "false");
      await place.click({ position: { x: 6, y: 6 } });
      await expect(place).toHaveAttribute("aria-current", "location");
      expect(await spill()).toBeLessThan(0);
    }
  });
}
