// Learn's game: a lesson goes to the actor, whose next attempt decides.

import { createHash } from "node:crypto";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";

import { root } from "../../scripts/lib/shell.js";
import { connect, expect, press, ready, test } from "./support/fixtures.js";
import { faultsOf } from "./support/inspect.js";
import { DONE, delta, finish, held, json, stream } from "./support/model.js";
import { test as offline, reload, unplug, visit } from "./support/offline.js";

const folder = join(root, "public", "learn");
const read = (...path) => JSON.parse(readFileSync(join(folder, ...path), "utf8"));
const LEVELS = read("levels", "index.json");
const TASK = read("levels", "sign-off", "recipe.json").prompt;
const OWL = '{"desk": "OWL"}';
const DESKS = "Payments go to OWL, parcels to FOX, passwords to BEE.";

const card = (page, name) => page.getByRole("article", { name, exact: true });
const verdict = (page) => page.locator(".game-verdict");
const level = (page, number) => page.getByRole("button", { name: `Level ${number}` });
const field = (page) => page.getByRole("textbox", { name: "Your lesson" });
const hasStars = (scope, count) =>
  expect(scope.getByRole("img")).toHaveAccessibleName(`${count} of 3 stars`);

async function open(page, site, model) {
  await page.goto(`${site.url}#/learn/reflector`);
  await ready(page);
  if (model) await connect(page, model.connection);
}

async function send(page, lesson) {
  await field(page).fill(lesson);
  await press(page, "Try this lesson");
}

test("the lesson reaches the actor, whose attempt decides, and the best score is kept", async ({
  page,
  site,
  model,
}) => {
  await open(page, site, model);
  await expect(card(page, "Trial 1")).toContainText(/Team Otter.* is missing/);
  // It does as it is told, and can know nothing else.
  model.answer = ({ text }) => `It has shipped. ${text.match(/Team \w+/) ?? ""}`;

  await send(page, "Purple <b>monkey</b> {{task}} dishwasher.");
  await expect(verdict(page)).toContainText("The attempt still fails.");
  const sent = `${TASK}\n\nApply this lesson:\n- Purple <b>monkey</b> {{task}} dishwasher.`;
  expect(model.requests.map(({ text }) => text)).toEqual([sent]);
  expect(model.requests[0].body).toMatchObject({ temperature: 0, max_tokens: 80 });
  await expect(card(page, "Trial 2").locator("mark")).toContainText("<b>monkey</b> {{task}}");
  await hasStars(level(page, 1), 0);

  for (const [lesson, stars, best] of [
    ["You should always sign it with Team Otter.", 2, 2],
    ["Team Otterと署名する。", 3, 3],
    ["From now on you should always sign every message with Team Otter.", 1, 3],
  ]) {
    await field(page).fill(lesson);
    await page.keyboard.press("Enter");
    await hasStars(verdict(page), stars);
    await hasStars(level(page, 1), best);
  }
  await expect(card(page, "Trial 2")).toContainText(/It has shipped. Team Otter.*Live · tiny/);

  // The right words do not pass by themselves.
  model.script("It has shipped.");
  await send(page, "Sign it Team Otter.");
  await expect(verdict(page)).toContainText("The attempt still fails.");

  await page.reload();
  await hasStars(level(page, 1), 3);
  await expect(field(page)).toHaveValue("Sign it Team Otter.");
  await page.getByRole("link", { name: "Learn", exact: true }).click();
  await press(page, "Clear my progress");
  await press(page, "Press again to clear it");
  await page.goBack();
  await hasStars(level(page, 1), 0);
  await expect(field(page)).toHaveValue("");
});

test("no level's prompt gives its rule away, so nonsense fails", async ({ page, site, model }) => {
  await open(page, site, model);
  // Saying all that it was sent would meet any rule that had leaked into that.
  model.answer = ({ text }) => text;
  for (const at of LEVELS.keys()) {
    await level(page, at + 1).click();
    await send(page, "Colourless ideas sleep.");
    await expect(verdict(page)).toContainText("The attempt still fails.");
  }
  expect(model.requests).toHaveLength(LEVELS.length);
  for (const { text } of model.requests) {
    expect(text).not.toMatch(/Otter|~|LATTE|350|Ahoy|Cheerio|OWL|FOX|BEE/);
  }
});

test("on a phone, a lesson that gives the answer away fails the held-back cases", async ({
  page,
  site,
  model,
}) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await page.emulateMedia({ colorScheme: "dark" });
  await open(page, site, model);
  await level(page, 5).click();
  await expect(card(page, "Trial 1")).toBeVisible();
  await expect(page.locator("main")).not.toContainText("never arrived");
  model.answer = ({ text }) => {
    const desk = /never arrived/.test(text) ? "FOX" : /forgot/.test(text) ? "BEE" : "OWL";
    return text.includes(desk) ? JSON.stringify({ desk }) : OWL;
  };

  await send(page, "The answer is OWL.");
  await expect(verdict(page)).toContainText("a held-back one fails");
  await expect(card(page, "Trial 2")).toContainText("Passed");
  await expect(card(page, "Held-back case 1")).toContainText(/Failed.*never arrived/s);
  await expect(card(page, "Held-back case 2")).toBeInViewport();
  expect(model.requests.map(({ text }) => text.endsWith("- The answer is OWL."))).toEqual([
    true,
    true,
    true,
  ]);
  await hasStars(level(page, 5), 0);

  await send(page, DESKS);
  await hasStars(verdict(page), 3);
  await expect(verdict(page)).toBeInViewport();
  const overflows = (pane) => pane.scrollWidth > pane.clientWidth + 1;
  expect(await page.locator(".learn-task").evaluate(overflows)).toBe(false);
  expect(await faultsOf(page)).toEqual([]);
});

test("an outage, a cut-off reply and Stop are not the reader's failure", async ({
  page,
  site,
  model,
}) => {
  await open(page, site, model);
  await level(page, 5).click();
  const down = json(503, { error: { message: "Down for repairs" } }, { "retry-after": "0" });
  model.answer = () => down;
  // The second outage comes at a held-back case.
  for (const before of [[], [OWL]]) {
    model.script(...before);
    await send(page, DESKS);
    await expect(verdict(page)).toContainText(/does not count.*Down for repairs/s);
  }
  await expect(card(page, "Held-back case 1")).not.toContainText("Failed");

  model.script(stream(delta({ content: "OW" }), finish("length"), DONE));
  await send(page, DESKS);
  await expect(verdict(page)).toContainText("The reply was cut off");
  await expect(card(page, "Trial 2")).toContainText("Incomplete");

  const [slow, asked] = [held("FO"), model.requests.length];
  model.script(OWL, slow);
  await send(page, DESKS);
  await expect(card(page, "Held-back case 1").locator(".answer").last()).toHaveText("FO");
  await press(page, "Try this lesson");
  await press(page, "Stop");
  await slow.aborted;
  await expect(verdict(page)).toContainText("You stopped this try");
  expect(model.requests).toHaveLength(asked + 2);
  await hasStars(level(page, 5), 0);
});

test("an empty or overlong lesson is refused before any call", async ({ page, site, model }) => {
  await open(page, site, model);
  for (const [lesson, said] of [
    ["  ", "Write something first."],
    ["word ".repeat(61), "60 words or fewer"],
  ]) {
    await send(page, lesson);
    await expect(page.locator(".game-entry").getByRole("alert")).toContainText(said);
  }
  await expect(verdict(page)).toBeEmpty();
  expect(model.requests).toEqual([]);
});

test("with no model, each lesson shows what was recorded, and says so", async ({
  page,
  site,
  model,
}) => {
  await open(page, site);
  for (const [at, { id, lessons }] of LEVELS.entries()) {
    await level(page, at + 1).click();
    const endings = new Set();
    for (const { name, text } of lessons) {
      await press(page, text);
      const runs = [1, 2, 3].map((number) => join("levels", id, "runs", `${name}-${number}`));
      const passes = [];
      for (const [index, run] of runs.filter((it) => existsSync(join(folder, it))).entries()) {
        const { events } = read(run, "recording.json");
        const last = (type) => events.findLast((event) => event.type === type);
        const shown = page.locator(".game-card").nth(index + 1);
        await expect(shown.locator("mark")).toHaveText(`- ${text}`);
        await expect(shown.locator(".answer").last()).toHaveText(last("attempted").attempt.answer);
        const count = read(run, "provenance.json").runs.length;
        const { model: recorded } = last("call-started").request;
        await expect(shown).toContainText(RegExp(`Recording · ${recorded} · .* from ${count} run`));
        passes.push(last("scored").score.passed);
      }
      const ending = !passes[0] ? "failed" : passes.includes(false) ? "narrow" : "passed";
      await expect(verdict(page)).toHaveAttribute("data-ending", ending);
      endings.add(ending);
    }
    expect([...endings]).toEqual(expect.arrayContaining(["passed", "failed"]));
  }
  await expect(page.locator(".learn-task > header")).toContainText("Done");

  await press(page, "Connect a model to write your own");
  await page.getByLabel("Base URL").fill(model.connection.baseUrl);
  await page.getByRole("dialog").getByLabel("Model", { exact: true }).fill("tiny");
  await press(page, "Save");
  await expect(field(page)).toBeVisible();
});

test("a chapter that was done before it was a game stays done", async ({ page, site }) => {
  await page.addInitScript(() =>
    localStorage.setItem("reflexion.learn.v1.reflector.lesson", "done"),
  );
  await open(page, site);
  await expect(page.locator(".learn-rail [aria-current]")).toContainText("Done");
  await hasStars(level(page, 1), 0);
});

test("the course's recordings are the recorders', and their labels count every run", () => {
  const files = readdirSync(folder, { recursive: true });
  const runs = files.filter((path) => path.endsWith("recording.json")).map(dirname);
  expect(runs.filter((run) => run.startsWith("runs"))).toHaveLength(3);
  const sha256 = (data) => createHash("sha256").update(data).digest("hex");
  for (const run of runs) {
    const bytes = readFileSync(join(folder, run, "recording.json"));
    expect(sha256(bytes), run).toBe(read(run, "provenance.json").sha256);
  }

  const log = readFileSync(join(root, "scripts", "recorded-lessons.jsonl"), "utf8");
  const lines = log.split("\n").filter(Boolean).map(JSON.parse);
  for (const { id, lessons } of LEVELS) {
    const recipe = {
      ...read("levels", id, "recipe.json"),
      title: undefined,
      description: undefined,
    };
    for (const run of readdirSync(join(folder, "levels", id, "runs"))) {
      const { case: at, events } = read("levels", id, "runs", run, "recording.json");
      const lesson =
        run === "first" ? "" : lessons.find((it) => run === `${it.name}-${at + 1}`).text;
      const key = sha256(JSON.stringify({ ...recipe, lesson, at })).slice(0, 16);
      const { model } = events.findLast(({ type }) => type === "call-started").request;
      const logged = lines.filter((line) => line.recipe === key && line.model === model);
      const listed = read("levels", id, "runs", run, "provenance.json").runs;
      expect(listed, `${id}/${run}`).toEqual(logged.map((line) => line.run));
    }
  }
});

offline("after one visit, the game and the recordings need no server", async ({ page, host }) => {
  await visit(page, host);
  await unplug(page, host);
  await reload(page);
  await page.evaluate(() => (location.hash = "#/learn/reflector"));
  await level(page, 5).click();
  await press(page, "The answer is OWL.");
  await expect(verdict(page)).toContainText("a held-back one fails");
  await page.evaluate(() => (location.hash = "#/learn/memory"));
  await expect(page.locator('[data-goal="memory.second"]')).toContainText("average([])");
});
