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

async function outcomeOf(page, { prompt: setup, test: source, entry_point }, answer) {
  // A busy machine must not decide a verdict.
  const check = python(source, { setup, entry_point, timeout: 60 });
  const [{ outcome, reason }] = await apiCheck(page, answer, check);
  return outcome === "error" ? reason : outcome;
}

test("logged solutions get the logged verdicts, and where one fails the canonical passes", async ({
  app,
}) => {
  const log = read("gpt4-solutions-0-81.jsonl");
  const outcomes = [];
  for (const problem of read("problems-0-81.jsonl")) {
    const { task_id, solution, is_solved } = log.find((row) => row.task_id === problem.task_id);
    outcomes.push(await outcomeOf(app, problem, solution));
    expect.soft(outcomes.at(-1), task_id).toBe(is_solved ? "passed" : "failed");
    if (is_solved) continue;
    expect.soft(await outcomeOf(app, problem, problem.canonical_solution), task_id).toBe("passed");
  }
  expect(outcomes).toHaveLength(82);
  expect(outcomes.filter((outcome) => outcome === "passed")).toHaveLength(79);
});
