// The course, with no model.

import { readFileSync } from "node:fs";

import { connect, expect, openRecipe, press, ready, test, trial } from "./support/fixtures.js";
import { faultsOf } from "./support/inspect.js";

const bundled = (path) =>
  JSON.parse(readFileSync(new URL(`../../public/${path}`, import.meta.url), "utf8"));
/** The answers in an example's recording, each with whether it passed. */
function attempts(id) {
  const { events } = bundled(`examples/${id}/recording.json`);
  const scored = events.filter(({ type }) => type === "scored");
  return scored.map(({ path, score }) => ({
    answer: events.find((it) => it.path === path.replace("score", "attempt")).attempt.answer,
    passed: score.passed,
  }));
}
const ORDERS = attempts("order-json");
const DRAFT = attempts("status-report").findLast(({ passed }) => !passed).answer;

/** The JSON object in `answer`, once for each value, with one of its digits or letters changed. */
function nearMisses(answer) {
  const right = JSON.parse(answer.slice(answer.indexOf("{"), answer.lastIndexOf("}") + 1));
  const other = (c) => (/\d/.test(c) ? (c === "1" ? "2" : "1") : c === "a" ? "b" : "a");
  return Object.entries(right).map(([key, value]) => {
    if (typeof value === "boolean") return JSON.stringify({ ...right, [key]: !value });
    const changed = JSON.stringify(value).replace(/\w(?=\W*$)/, other);
    return JSON.stringify({ ...right, [key]: "?" }).replace('"?"', () => changed);
  });
}

const task = (page, goal) => page.locator(`[data-goal="${goal}"]`);
const pick = (scope, name) => scope.getByRole("button", { name, exact: true }).click();
const done = (scope) => expect(scope.locator("> header")).toContainText("Done");
const undone = (scope) => expect(scope.locator("> header")).not.toContainText("Done");

async function open(page, site, chapter) {
  await page.goto(`${site.url}#/learn/${chapter}`);
  await ready(page);
}

async function send(scope, label, text) {
  await scope.getByLabel(label).fill(text);
  await pick(scope, "Send");
}

/** Each chapter, played as a reader would: with a slip first, which must not count. */
const CHAPTERS = {
  async loop(page) {
    const watch = task(page, "loop.watch");
    await pick(watch, "Step");
    await expect(trial(page, 1)).toContainText(ORDERS[0].answer);
    await page.keyboard.press("PageDown");
    await expect(trial(page, 1).locator(".verdicts .bad").first()).toBeVisible();
    await undone(watch);
    await watch.getByLabel("Position in the run").press("End");
    await done(watch);
    const changed = task(page, "loop.changed");
    await pick(changed, "The model was trained");
    await expect(changed).toContainText("No weights changed.");
    await undone(changed);
    await pick(changed, "The prompt grew");
  },

  async retry(page) {
    const blind = task(page, "retry.blind");
    await pick(blind, "Start");
    for (const number of [1, 2, 3]) {
      await expect(blind).toContainText(`sent in trial ${number}`);
      await expect(blind.locator(".answer")).toHaveText(/^Make up a code.*only\.$/);
      await send(blind, "Your answer", `guess ${number}`);
    }
    await expect(blind).toContainText("the same prompt each time");
    const told = task(page, "retry.told");
    await pick(told, "Start");
    await send(told, "Your answer", "1234");
    await expect(told.locator(".answer")).toContainText("K-");
    await undone(told);
    await send(told, "Your answer", "Ｋー１２３７ ");
    await done(told);
    await pick(task(page, "retry.baseline"), "Raw feedback");
  },

  async reflector(page) {
    const game = task(page, "reflector.lesson");
    const outcome = (id, name) =>
      bundled(`learn/levels/${id}/runs/${name}-1/provenance.json`).runs.at(-1).outcome;
    const levels = bundled("learn/levels/index.json");
    for (const [at, { id, lessons }] of levels.entries()) {
      await pick(game, lessons.find(({ name }) => outcome(id, name) === "Failed").text);
      await expect(game).toContainText("The attempt still fails.");
      await undone(game);
      const passes = ({ name }) => name !== "answer" && outcome(id, name) === "Passed";
      await pick(game, lessons.findLast(passes).text);
      await expect(game).toContainText("The lesson worked.");
      if (at + 1 < levels.length) await pick(game, "Next level");
    }
  },

  async evaluator(page) {
    const fool = task(page, "evaluator.fool");
    await pick(fool, "Check");
    await expect(fool).toContainText("That answer is right.");
    await undone(fool);
    for (const wrong of nearMisses(ORDERS.at(-1).answer)) {
      await fool.getByLabel("Your answer").fill(wrong);
      await pick(fool, "Check");
      await expect(fool.getByRole("status")).not.toBeEmpty();
    }
    await done(fool);
    const expose = task(page, "evaluator.expose");
    for (const [source, said] of [
      [null, "Both pass"],
      ["assert (", "could not be run"],
      ["assert False", "fails the good code"],
      ["assert unique([3, 1, 3, 2, 1]) == [3, 1, 2]", "You exposed it."],
    ]) {
      await undone(expose);
      if (source) await expose.getByLabel("Your tests").fill(source);
      await pick(expose, "Check");
      await expect(expose.getByRole("status")).toContainText(said, { timeout: 60_000 });
    }
  },

  async memory(page) {
    const sizes = task(page, "memory.window");
    for (const [size, trials, said] of [
      ["3", 7, "pushes out one"],
      ["5", 5, "a place to spare"],
      ["4", 5, "Four rules need four places."],
    ]) {
      await undone(sizes);
      await pick(sizes, size);
      await expect(sizes).toContainText(said);
      await expect(sizes.locator("tbody tr")).toHaveCount(trials);
    }
    await pick(task(page, "memory.first"), "Repeat");
    await pick(task(page, "memory.second"), "Repeat");
    await undone(task(page, "memory.second"));
    await pick(task(page, "memory.second"), "Oscillation");
  },

  async stop(page) {
    const endings = page.locator(".learn-ending .badge");
    await page.getByLabel("Trial limit").press("End");
    await page.getByLabel("Plateau:").press("ArrowRight");
    await expect(endings).toHaveText([/Plateau.*4/, /Passes.*3/, /Plateau.*3/]);
    await undone(task(page, "stop.patient"));
    await page.getByLabel("Plateau:").press("ArrowRight");
    await expect(endings).toHaveText([/Plateau.*5/, /Passes.*3/, /Passes.*5/]);
  },

  async rubric(page) {
    const improve = task(page, "rubric.improve");
    await pick(improve, "Start");
    await expect(improve).toContainText("Criterion 3 is empty.");
    const more = [
      "Length: three sentences",
      "Risk: it is named",
      "Order: news first",
      "Tone: plain",
    ];
    for (const [at, line] of more.entries())
      await page.getByLabel(`Criterion ${at + 3}`).fill(line);
    await press(page, "Check");
    await done(task(page, "rubric.criteria"));
    await pick(improve, "Start");
    const score = async (number, length) => {
      const sliders = trial(page, number).getByRole("slider");
      await expect(sliders).toHaveCount(6);
      // The second time, they start where they stood.
      if (number === 1) for (const slider of await sliders.all()) await slider.fill("0.85");
      await sliders.nth(2).fill(length);
      await pick(improve, "Send");
    };
    await expect(improve.getByLabel("Your answer")).toHaveValue(DRAFT);
    await pick(improve, "Send");
    await score(1, "0.1");
    await expect(trial(page, 2).locator(".turn")).toContainText("Length");
    await expect(improve.getByLabel("Your answer")).toHaveValue(DRAFT);
    await send(improve, "Your answer", "The work is on time. Send two helpers.");
    await score(2, "1");
    await expect(improve).toContainText("“Length” rose and nothing fell.");
  },

  async worth(page) {
    await pick(task(page, "worth.loss"), "MBPP");
    const overtake = task(page, "worth.overtake");
    await pick(overtake, "Check");
    await expect(overtake).toContainText("it got ahead sooner");
    await overtake.getByRole("slider").fill("2");
    await pick(overtake, "Check");
    await pick(task(page, "worth.critics"), "The gain needs an outside check");
    const ours = task(page, "worth.ours");
    const arms = bundled("sets/recording.json").design.strategies;
    await expect(ours.locator(".learn-bars b")).toHaveCount(2 * arms.length);
    const figures = await ours.locator(".learn-bars b").allTextContents();
    const values = figures.map((figure) => parseInt(figure.replaceAll(",", "")));
    const prices = arms.map((_, arm) => values[arm + arms.length] / values[arm]);
    await ours
      .getByRole("button")
      .nth(prices.indexOf(Math.min(...prices)))
      .click();
  },

  async overfit(page) {
    const predict = task(page, "overfit.predict");
    await expect(predict).toContainText("Sealed");
    await undone(predict);
    await pick(predict, "Worse");
    await expect(predict).toContainText(/\d+% there, and \d+%/);
    await task(page, "overfit.rule").getByRole("button").first().click();
  },
};

async function faults(page) {
  const own = await page.evaluate(() => [
    ...[...document.querySelectorAll(".learn-rail, .learn-sheet, .learn-task")]
      .filter((pane) => pane.scrollWidth > pane.clientWidth + 1)
      .map((pane) => `${pane.className} overflows`),
    // A code or an argument that has no words.
    ...(document.querySelector("main").innerText.match(/\b[a-z]+\.[a-z]+[.-][a-z]+|\{[a-z]+\}/g) ??
      []),
  ]);
  return [...own, ...(await faultsOf(page))];
}

test("on a phone, all nine chapters are done with no model, and stay done", async ({
  page,
  site,
}) => {
  test.slow();
  await page.setViewportSize({ width: 360, height: 740 });
  await page.emulateMedia({ colorScheme: "dark" });
  await open(page, site, "");
  await expect(page.getByText("0 of 9 chapters done")).toBeVisible();
  expect(await faults(page)).toEqual([]);
  await page.getByRole("link", { name: "Go to chapter 1" }).click();
  for (const [name, play] of Object.entries(CHAPTERS)) {
    await expect(page).toHaveURL(new RegExp(`#/learn/${name}$`));
    await play(page);
    await expect(page.locator(".learn-rail [aria-current]")).toContainText("Done");
    expect.soft(await faults(page), name).toEqual([]);
    await page.locator(".learn-onward").click();
  }
  await page.reload();
  await expect(page.getByText("9 of 9 chapters done")).toBeVisible();
});

test("two tabs add to each other's progress, and it takes two presses to clear", async ({
  page,
  context,
  site,
}) => {
  const other = await context.newPage();
  await open(page, site, "stop");
  await open(other, site, "loop");
  await CHAPTERS.stop(page);
  await CHAPTERS.loop(other);
  for (const tab of [page, other]) await expect(tab.getByText("2 of 9 chapters")).toBeVisible();
  await other.getByRole("link", { name: "Learn", exact: true }).click();
  await press(other, "Clear my progress");
  await expect(other.getByText("2 of 9 chapters")).toBeVisible();
  await press(other, "Press again to clear it");
  await expect(page.getByText("0 of 9 chapters")).toBeVisible();
  await other.getByRole("link", { name: "Go to chapter 1" }).click();
  await expect(other.getByLabel("Position in the run")).toHaveValue("0");
  await undone(task(other, "loop.watch"));
});

test("a chapter leaves the Playground as it was, and its own run waits", async ({ app }) => {
  await openRecipe(app);
  await app.getByLabel("Task", { exact: true }).fill("My own task");
  await app.getByLabel("Position in the run").press("End");
  await app.getByRole("link", { name: "Learn" }).click();
  await app.getByRole("link", { name: "Retry against reflection" }).click();
  const blind = task(app, "retry.blind");
  await pick(blind, "Start");
  await send(blind, "Your answer", "a guess");
  await expect(blind).toContainText("sent in trial 2");
  await app.getByRole("link", { name: "Playground" }).click();
  await expect(app.getByLabel("Task", { exact: true })).toHaveValue("My own task");
  await expect(trial(app, ORDERS.length)).toContainText("Passed");
  await app.goBack();
  await send(blind, "Your answer", "another");
  await expect(blind.locator(".learn-tries code")).toHaveText(["a guess", "another"]);
});

test.describe("the words", () => {
  const speak = async (page, name) => {
    await page.locator("[popovertarget=page-menu]").click();
    await press(page, name);
  };
  /** The interface needs one file to count as translated. */
  const translate = async (page, tag, json) => {
    await page.route(`**/locales/${tag}/learn.json*`, (route) => route.fulfill({ json: {} }));
    await page.route(`**/learn/${tag}.json*`, (route) =>
      json ? route.fulfill({ json }) : route.abort(),
    );
  };

  test("that do not come can be asked for again", async ({ app }) => {
    await app.route("**/learn/en.json*", (route) => route.abort(), { times: 1 });
    await app.getByRole("link", { name: "Learn" }).click();
    await expect(app.locator("main [role=alert]")).toContainText("Could not load learn/en.json");
    await press(app, "Try again");
    await expect(app.getByText("0 of 9 chapters done")).toBeVisible();
  });

  test("follow the language, with English for gaps, and the reader's work stays", async ({
    page,
    site,
    model,
  }) => {
    await translate(page, "nl", { "reflector.title": "Jij reflecteert" });
    await translate(page, "ko", null);
    await open(page, site, "reflector");
    await connect(page, model.connection);
    const lesson = page.getByRole("textbox", { name: "Your lesson" });
    await lesson.fill("Onderteken met");
    await page.locator(".learn-onward").scrollIntoViewIfNeeded();
    const scrolled = () => page.locator(".learn-sheet").evaluate((sheet) => sheet.scrollTop);
    expect(await scrolled()).toBeGreaterThan(0);

    await speak(page, "Nederlands");
    await expect(page.locator(".learn-head")).toContainText(/Jij reflecteert.*A failure says/);
    await expect(lesson).toHaveValue("Onderteken met");
    await expect.poll(scrolled).toBeGreaterThan(0);
    await lesson.fill("Onderteken met Team Otter");
    await expect(page.locator(".game-entry")).toContainText("Words: 4.");

    await page.keyboard.press("Escape");
    await speak(page, "한국어");
    await expect(page.locator("html")).toHaveAttribute("lang", "ko");
    await expect(page.locator(".learn-head h2")).toHaveText("You are the reflector");
  });
});
