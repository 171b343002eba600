// The course, with no model.

import { expect, press, ready, test, trial } from "./support/fixtures.js";
import { faultsOf } from "./support/inspect.js";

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
    await expect(trial(page, 1)).toContainText("withdrawn");
    await page.keyboard.press("PageDown");
    await expect(trial(page, 1)).toContainText("it must be");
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
    const lesson = task(page, "reflector.lesson");
    await pick(lesson, "Start");
    await send(lesson, "What caused the failures", "Be more careful.");
    await expect(lesson).toContainText("That lesson misses a mark.");
    await pick(lesson, "Start again");
    await lesson.getByLabel("What caused the failures").fill("guestsは整数にする。");
    await expect(lesson.locator(".learn-dock .badge.good")).toHaveCount(4);
    await pick(lesson, "Send");
    await expect(trial(page, 2)).toContainText("- guestsは整数にする。");
    await undone(lesson);
    await send(lesson, "Your answer", '{"date": "2027-02-01", "guests": 2}');
  },

  async evaluator(page) {
    const fool = task(page, "evaluator.fool");
    await pick(fool, "Check");
    await expect(fool).toContainText("That answer is right.");
    await fool.getByLabel("Your answer").fill('{"id": 1, "status": "open"}');
    await pick(fool, "Check");
    await done(fool);
    const expose = task(page, "evaluator.expose");
    for (const [source, said] of [
      [null, "Both pass"],
      ["assert (", "could not be run"],
      ["assert False", "fails the good code"],
      ["assert unique([3, 1, 3, 2, 1]) == [3, 1, 2]", "Exposed."],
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
      ["3", 7, "Round it goes"],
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
    await expect(improve.getByLabel("Your answer")).toHaveValue(/library move/);
    await pick(improve, "Send");
    await score(1, "0.1");
    await expect(trial(page, 2).locator(".turn")).toContainText("Length");
    await expect(improve.getByLabel("Your answer")).toHaveValue(/library move/);
    await send(improve, "Your answer", "4,200 of 7,000 books are shelved. Send two helpers.");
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
    await expect(ours.locator(".learn-bars b")).toHaveCount(6);
    const figures = await ours.locator(".learn-bars b").allTextContents();
    const values = figures.map((figure) => parseInt(figure.replace(",", "")));
    const prices = [0, 1, 2].map((arm) => values[arm + 3] / values[arm]);
    await ours
      .getByRole("button")
      .nth(prices.indexOf(Math.min(...prices)))
      .click();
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

test("on a phone, all eight chapters are done with no model, and stay done", async ({
  page,
  site,
}) => {
  test.slow();
  await page.setViewportSize({ width: 360, height: 740 });
  await page.emulateMedia({ colorScheme: "dark" });
  await open(page, site, "");
  await expect(page.getByText("0 of 8 chapters done")).toBeVisible();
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
  await expect(page.getByText("8 of 8 chapters done")).toBeVisible();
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
  for (const tab of [page, other]) await expect(tab.getByText("2 of 8 chapters")).toBeVisible();
  await other.getByRole("link", { name: "Learn", exact: true }).click();
  await press(other, "Clear my progress");
  await expect(other.getByText("2 of 8 chapters")).toBeVisible();
  await press(other, "Press again to clear it");
  await expect(page.getByText("0 of 8 chapters")).toBeVisible();
  await other.getByRole("link", { name: "Go to chapter 1" }).click();
  await expect(other.getByLabel("Position in the run")).toHaveValue("0");
  await undone(task(other, "loop.watch"));
});

test("a lesson that leaves the model's wrong date ends in a false pass, and says so", async ({
  page,
  site,
}) => {
  await open(page, site, "reflector");
  const lesson = task(page, "reflector.lesson");
  await pick(lesson, "Start");
  await lesson.getByLabel("What caused the failures").fill("손님 수를 정수로 쓰세요.");
  await page.keyboard.press("Control+Enter");
  await send(lesson, "Your answer", '{"date": "2027-01-31", "guests": 2}');
  await expect(lesson).toContainText("a hidden check found a wrong value");
  await done(lesson);
});

test("a chapter leaves the Playground as it was, and its own run waits", async ({ app }) => {
  await app.getByLabel("Task", { exact: true }).fill("My own task: {{note}}");
  await app.getByLabel("Position in the run").press("End");
  await app.getByRole("link", { name: "Learn" }).click();
  await app.getByRole("link", { name: "You are the reflector" }).click();
  await press(app, "Start");
  await app.getByLabel("What caused the failures").fill("Half a les");
  await app.getByRole("link", { name: "Playground" }).click();
  await expect(app.getByLabel("Task", { exact: true })).toHaveValue("My own task: {{note}}");
  await expect(trial(app, 3)).toContainText("cancelled");
  await app.goBack();
  await expect(app.getByLabel("What caused the failures")).toHaveValue("Half a les");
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
    await expect(app.getByText("0 of 8 chapters done")).toBeVisible();
  });

  test("follow the language, with English for gaps, and the reader's work stays", async ({
    page,
    site,
  }) => {
    await translate(page, "nl", { "reflector.title": "Jij reflecteert" });
    await translate(page, "ko", null);
    await open(page, site, "reflector");
    await press(page, "Start");
    await page.getByLabel("What caused the failures").fill("guests is een get");
    const scrolled = () => page.locator(".learn-sheet").evaluate((sheet) => sheet.scrollTop);
    expect(await scrolled()).toBeGreaterThan(0);

    await speak(page, "Nederlands");
    await expect(page.locator(".learn-head")).toContainText(/Jij reflecteert.*A failure says/);
    await expect(page.locator(".turn textarea")).toHaveValue("guests is een get");
    await expect.poll(scrolled).toBeGreaterThan(0);
    await page.locator(".turn textarea").fill("guests is een getal");
    await expect(page.locator(".learn-dock .badge.good")).toHaveCount(4);

    await page.keyboard.press("Escape");
    await speak(page, "한국어");
    await expect(page.locator("html")).toHaveAttribute("lang", "ko");
    await expect(page.locator(".learn-head h2")).toHaveText("You are the reflector");
  });
});
