// The first 82 problems of HumanEval, against the verdicts that the Reflexion paper's authors logged.

import { readFileSync } from "node:fs";
import { join } from "node:path";

import { python } from "./support/code.js";
import { apiCheck, expect, test } from "./support/fixtures.js";

const shared = process.env.REFLEXION_SHARED;
test.skip(!shared, "REFLEXION_SHARED is not set, so there is no HumanEval data.");
test.describe.configure({ timeout: 600_000 });

function read(name) {
  const lines = readFileSync(join(shared, "data/humaneval", name), "utf8").trim();
  return lines.split("\n").map((line) => JSON.parse(line));
}

/** Each problem's outcome, by its id. */
async function outcomes(page, answerTo) {
  const found = {};
  for (const problem of read("problems-0-81.jsonl")) {
    const { prompt: setup, test: source, entry_point, task_id } = problem;
    // A busy machine must not decide a verdict.
    const check = python(source, { setup, entry_point, timeout: 60 });
    const [{ outcome, reason }] = await apiCheck(page, answerTo(problem), check);
    found[task_id] = outcome === "error" ? reason : outcome;
  }
  return found;
}

test("the logged solutions get the logged verdicts", async ({ app }) => {
  const log = read("gpt4-solutions-0-81.jsonl");
  const found = await outcomes(app, (it) => log.find((row) => row.task_id === it.task_id).solution);
  expect(found).toEqual(
    Object.fromEntries(log.map((row) => [row.task_id, row.is_solved ? "passed" : "failed"])),
  );
  expect(Object.values(found).filter((outcome) => outcome === "passed")).toHaveLength(79);
});

test("every canonical solution passes", async ({ app }) => {
  const found = Object.entries(await outcomes(app, (problem) => problem.canonical_solution));
  expect(found).toHaveLength(82);
  expect(found.filter(([, outcome]) => outcome !== "passed")).toEqual([]);
});
