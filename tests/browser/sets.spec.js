// The bundled task sets: every case can be passed, and wrong answers fail.

import { readFileSync, readdirSync } from "node:fs";

import { expressions, generate, solve } from "../../scripts/game-of-24.js";
import { check } from "../../scripts/lib/game-of-24-check.js";
import { RIGHT, WRONG } from "../fixtures/sets/game-of-24.js";
import { fence, python } from "./support/code.js";
import { apiCheck, expect, test } from "./support/fixtures.js";

const SETS = new URL("../../public/sets/", import.meta.url);
const FIXTURES = new URL("../fixtures/sets/", import.meta.url);
const read = (folder, name) => readFileSync(new URL(name, folder), "utf8");
const recipeOf = (id) => JSON.parse(read(SETS, `${id}/recipe.json`));
const INDEX = JSON.parse(read(SETS, "index.json"));

/** A run of one trial in which the model says `answer`. */
function attempt(page, model, recipe, answer, cases = recipe.cases) {
  model.script(answer);
  return page.evaluate(
    ([given, to]) => window.reflexion.run(given, to),
    [{ ...recipe, cases, stop: { max_trials: 1 } }, model.connection],
  );
}

/** Each check that does not pass, by its name and outcome. */
async function faults(page, answer, checks) {
  const results = await apiCheck(page, answer, ...checks);
  const named = results.map(({ outcome }, at) => [checks[at].name, outcome]);
  return named.filter(([, outcome]) => outcome !== "passed");
}

test("every set is listed, and is a valid recipe of 20 or more cases", async ({ app, model }) => {
  const folders = readdirSync(SETS).filter((name) => !name.endsWith(".json"));
  expect(INDEX.map(({ id }) => id).sort()).toEqual(folders.sort());
  // An agent takes more than one turn.
  model.answer = () => "I do not know.";
  for (const { id, title, blurb } of INDEX) {
    const recipe = recipeOf(id);
    expect(recipe).toMatchObject({ version: 1, title, description: expect.any(String) });
    expect(blurb).toBeTruthy();
    const distinct = new Set(recipe.cases.map(({ vars }) => JSON.stringify(vars)));
    expect(distinct.size, id).toBe(recipe.cases.length);
    expect(distinct.size, id).toBeGreaterThanOrEqual(20);
    // Only the first case runs, but all are validated.
    const run = await attempt(app, model, recipe, "I do not know.");
    expect(run, id).toMatchObject({ outcome: "failed", error: null });
  }
});

test.describe("json-extraction", () => {
  const { checks, cases } = recipeOf("json-extraction");
  const answers = JSON.parse(read(FIXTURES, "json-extraction.json"));

  test("the true values pass, and one wrong value is a false pass", async ({ app }) => {
    expect(answers).toHaveLength(cases.length);
    for (const [at, right] of answers.entries()) {
      const faultsOf = (changes) =>
        faults(app, JSON.stringify({ ...right, ...changes }), [...checks, ...cases[at].checks]);
      const { note } = cases[at].vars;
      expect(cases[at].checks).toMatchObject([{ hidden: true }]);
      expect(await faultsOf({}), note).toEqual([]);
      const day = right.day === "Mon" ? "Tue" : "Mon";
      for (const wrong of [{ room: 999 }, { day }, { start: "23:59" }, { people: 999 }]) {
        expect(await faultsOf(wrong), note).toEqual([["True values", "failed"]]);
      }
    }
  });

  test("the schema holds each rule of the prompt", async ({ app }) => {
    for (const wrong of [
      { room: "12" },
      { day: "Tuesday" },
      { start: "2:00" },
      { start: "14:00:00" },
      { people: 0 },
      { people: undefined },
      { end: "15:00" },
    ]) {
      const answer = JSON.stringify({ ...answers[0], ...wrong });
      expect(await faults(app, answer, checks), answer).toEqual([["JSON Schema", "failed"]]);
    }
  });
});

test("constrained-writing: a right text passes, and a near miss fails one rule", async ({
  app,
}) => {
  const { cases } = recipeOf("constrained-writing");
  const answers = JSON.parse(read(FIXTURES, "constrained-writing.json"));
  expect(answers).toHaveLength(cases.length);
  for (const [at, { right, wrong, breaks }] of answers.entries()) {
    const { vars, checks } = cases[at];
    expect(vars.rules).toBe(checks.map(({ name }) => `- ${name}.`).join("\n"));
    expect.soft(await faults(app, right, checks), right).toEqual([]);
    expect.soft(await faults(app, ` ${right}\n`, checks), right).toEqual([]);
    expect.soft(await faults(app, wrong, checks), wrong).toEqual([[breaks, "failed"]]);
  }
});

test.describe("game-of-24", () => {
  const recipe = recipeOf("game-of-24");
  const hand = (numbers) => numbers.split(", ").map(Number);

  test("the recipe is what the generator writes", () => {
    expect(read(SETS, "game-of-24/recipe.json"), "Run node scripts/game-of-24.js").toBe(generate());
  });

  test("the solver's answer passes every puzzle", async ({ app, model }) => {
    for (const puzzle of recipe.cases) {
      const [{ text }] = solve(hand(puzzle.vars.numbers));
      const { outcome } = await attempt(app, model, recipe, `Answer: ${text} = 24`, [puzzle]);
      expect(outcome, text).toBe("passed");
    }
  });

  test("the check and the solver agree on every expression of a puzzle", () => {
    const numbers = "1, 4, 5, 6";
    const disputed = expressions(hand(numbers)).filter(
      ({ text, top, bottom }) => check(text, numbers).pass !== (top === 24 * bottom),
    );
    expect(disputed).toEqual([]);
  });

  test("answers are read as models write them, and a failure says why", async ({ app, model }) => {
    for (const [numbers, answer, reason] of [...RIGHT, ...WRONG]) {
      const run = await attempt(app, model, recipe, answer, [{ vars: { numbers } }]);
      const label = answer.slice(0, 100);
      expect.soft(run.outcome, label).toBe(reason ? "failed" : "passed");
      const { verdict } = run.record.events.find((event) => event.verdict);
      // Quotation marks are escaped on both sides.
      const wanted = JSON.stringify(reason ?? "").slice(1, -1);
      if (reason) expect.soft(JSON.stringify(verdict.findings), label).toContain(wanted);
    }
  });
});

test.describe("python-functions", () => {
  const recipe = recipeOf("python-functions");
  const [, ...answers] = read(FIXTURES, "python-functions.py").split("\n\n\n");

  test("a right function passes all the tests of its case", async ({ app }) => {
    expect(answers).toHaveLength(recipe.cases.length);
    const calls = recipe.cases.flatMap(({ checks }) => {
      expect(checks.map(({ hidden }) => hidden)).toEqual([undefined, true]);
      const [visible, hidden] = checks.map(({ value }) => value);
      expect([2, 3]).toContain(visible.length);
      expect(hidden.length).toBeGreaterThanOrEqual(4);
      return [...visible, ...hidden];
    });
    expect(new Set(calls.map(({ call }) => call)).size).toBe(calls.length);
    // One check, because each takes a new interpreter.
    const check = python(calls, { timeout: 60 });
    const [result] = await apiCheck(app, fence("python", answers.join("\n\n\n")), check);
    expect(result.outcome, result.reason).toBe("passed");
  });

  test("a slip at a boundary is a false pass", async ({ app, model }) => {
    for (const [name, right, slip] of [
      ["parking_fee", "<= 30", "< 30"],
      ["fill_gaps", "last if reading is None else reading", "reading or last"],
      ["free_slots", "max(now, end)", "end"],
    ]) {
      const at = recipe.cases.findIndex(({ vars }) => vars.signature.startsWith(name));
      const answer = answers[at].replace(right, slip);
      const run = await attempt(app, model, recipe, answer, [recipe.cases[at]]);
      expect(run, name).toMatchObject({ outcome: "passed", hiddenPassed: false });
    }
  });
});
