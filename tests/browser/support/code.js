// What the tests of code checks share.

import { apiCheck, apiRun, expect } from "./fixtures.js";

export const FENCE = "```";
export const fence = (tag, code) => `${FENCE}${tag}\n${code}\n${FENCE}`;
export const python = (value, more) => ({ type: "python-tests", value, ...more });
export const javascript = (value, more) => ({ type: "javascript-tests", value, ...more });
/** Tests that want `f(1)` to be 1. */
export const ONE = [{ call: "f(1)", expected: 1 }];

/** Each row is an answer, a check, the outcome, and a part of the reason. */
export async function expectAll(page, rows) {
  for (const [answer, check, outcome, reason = ""] of rows) {
    const [result] = await apiCheck(page, answer, check);
    expect
      .soft(result, `${answer}\n${JSON.stringify(check)}`)
      .toMatchObject({ outcome, reason: expect.stringContaining(reason) });
  }
}

/** The whole verdict, as a run records it. */
export async function verdictOf(page, model, answer, check, changes = {}) {
  model.script(answer);
  const recipe = { strategy: "single", checks: [check], ...changes };
  const { record } = await apiRun(page, model.connection, recipe);
  return record.events.find((event) => event.verdict).verdict;
}
