// window.reflexion, and the checks in their worker.

import { RECIPE, apiCheck, apiRun, expect, test } from "./support/fixtures.js";

const FENCE = "```";
const N_IS_ONE = { type: "object", required: ["n"], properties: { n: { const: 1 } } };
const lenient = (value) => ({ type: "contains-json", value });
const strict = (value) => ({ type: "is-json", value });

test("JSON is found as models really write it", async ({ app, model }) => {
  const tip = JSON.stringify({ tip: `run ${FENCE}sh\nls\n${FENCE}` });
  const draft2020 = {
    $schema: "https://json-schema.org/draft/2020-12/schema",
    prefixItems: [{ const: 1 }],
  };
  const draft7 = { $schema: "http://json-schema.org/draft-07/schema#", items: [{ const: 1 }] };
  for (const [answer, check, outcome, reason = /./] of [
    [tip, strict({ required: ["tip"] }), "passed"],
    [`${FENCE}json\n${tip}\n${FENCE}`, lenient({ const: JSON.parse(tip) }), "passed"],
    ['[{"n":1},{"n":2}]', lenient({ type: "array", minItems: 2 }), "passed"],
    ['[{"n":1},{"n":2}]', lenient(N_IS_ONE), "failed"],
    ['See [1] and {this}. {"n":1}', lenient(N_IS_ONE), "passed", /among other text/],
    ['<think>maybe {"n":0}</think>{"n":1}', lenient(N_IS_ONE), "passed"],
    ['<think>maybe {"n":1}</think>{"n":0}', lenient(N_IS_ONE), "failed"],
    [`${FENCE}json\n{"n":1}`, lenient(N_IS_ONE), "passed"],
    [`${FENCE}json\n{"n":1}\n\``, lenient(N_IS_ONE), "passed"],
    [`${FENCE}json\n{"n":1}\n${FENCE}`, lenient(N_IS_ONE), "passed", /inside a code fence/],
    [`${FENCE}json\n{"n":1}\n${FENCE}`, strict(N_IS_ONE), "failed", /inside a code fence/],
    ['{"n":1,}', lenient(N_IS_ONE), "failed", /line 1, column 7.*trailing comma/],
    ['{"a": {"n":1}, oops}', lenient(N_IS_ONE), "failed", /broken/],
    ["[2]", strict(draft2020), "failed"],
    ["[2]", strict(draft7), "failed"],
  ]) {
    const [result] = await apiCheck(app, answer, check);
    expect(result, answer).toEqual({
      outcome,
      score: outcome === "passed" ? 1 : 0,
      reason: expect.stringMatching(reason),
    });
    model.script(answer);
    const run = await apiRun(app, model.connection, { strategy: "single", checks: [check] });
    expect(run.outcome, answer).toBe(outcome);
  }
});

test("a check that cannot run is an error, negated too, and fetches nothing", async ({
  app,
  model,
}) => {
  const remote = `${model.origin}/schema.json`;
  const results = await apiCheck(
    app,
    "{}",
    strict({ type: "wrong" }),
    { type: "not-is-json", value: { type: "wrong" } },
    { type: "not-regex", value: "(" },
    strict({ $ref: remote }),
  );
  expect(results.map((result) => result.outcome)).toEqual(["error", "error", "error", "error"]);
  expect(results[3].reason).toContain(remote);
  const run = await apiRun(app, model.connection, { checks: [strict({ type: "wrong" })] });
  expect(run).toMatchObject({ outcome: "error", stop: "error", calls: 0 });
  expect(model.all).toEqual([]);
});

test("a runaway schema times out off the main thread, and the queue behind it survives", async ({
  app,
}) => {
  // Each level tries the next one twice: 2^40 steps.
  const level = (n) => ({ allOf: [{ $ref: `#/$defs/${n + 1}` }, { $ref: `#/$defs/${n + 1}` }] });
  const $defs = Object.fromEntries(Array.from({ length: 40 }, (_, n) => [n, level(n)]));
  const runaway = strict({ $defs: { ...$defs, 40: { type: "string" } }, $ref: "#/$defs/0" });
  const order = await app.evaluate(async (check) => {
    const order = [];
    const note = ([result]) => order.push(result.reason);
    await window.reflexion.check("", [{ type: "no-repeats" }]);
    await Promise.all([
      window.reflexion.check("1", [check]).then(note),
      window.reflexion.check("1", [{ type: "equals", value: "1" }]).then(note),
      new Promise((resolve) => setTimeout(resolve, 100)).then(() =>
        order.push("the page is alive"),
      ),
    ]);
    return order;
  }, runaway);
  expect(order).toEqual([
    "the page is alive",
    expect.stringContaining("limit of 2 seconds"),
    "The answer passes this check.",
  ]);
});

test("nesting works at the limit and is refused past it", async ({ app }) => {
  const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
  const recursive = strict({ type: "array", items: { $ref: "#" } });
  expect(await apiCheck(app, nested(128), recursive)).toMatchObject([{ outcome: "passed" }]);
  expect((await apiCheck(app, nested(129), recursive))[0].reason).toContain("128");
});

test("check substitutes no variables", async ({ app }) => {
  expect(await apiCheck(app, "{{a}}", { type: "equals", value: "{{a}}" })).toMatchObject([
    { outcome: "passed" },
  ]);
});

test("run takes YAML and gives the first case's result as plain JSON", async ({ app, model }) => {
  model.script("no", "lesson", "yes");
  const yaml = `
prompt: Say {{word}}.
checks: [{ type: contains, value: "{{word}}" }]
cases:
  - vars: { word: yes }
    checks: [{ type: equals, value: "yes!", hidden: true }]
  - vars: { word: unused }`;
  const { record, ...result } = await app.evaluate(
    ([text, to]) => window.reflexion.run(text, to),
    [yaml, model.connection],
  );
  expect(result).toEqual({
    outcome: "passed",
    hiddenPassed: false,
    stop: "passed",
    trials: 2,
    calls: 3,
    tokens: 30,
    answer: "yes",
    error: null,
  });
  expect(record).toMatchObject({
    format: "reflexion-run",
    version: 1,
    recipe: { strategy: "reflexion" },
  });
  expect(record.events.map((event) => event.seq)).toEqual([...record.events.keys()]);
});

test("invalid arguments reject with an Error that names the cause", async ({ app, model }) => {
  for (const [method, args, cause] of [
    ["check", [1, []], "answer must be a string"],
    ["check", ["", "contains"], "must be an array"],
    [
      "check",
      ["", [{ type: "contians", value: "x" }]],
      "checks[0].type: “contians” is not one of the choices. Did you mean “contains”?",
    ],
    ["run", [], "not a recipe"],
    ["run", [RECIPE], "needs baseUrl"],
    ["run", [RECIPE, { baseUrl: model.origin }], "needs model"],
    ["run", [RECIPE, { baseUrl: "localhost", model: "m" }], "must start with http"],
    ["run", [{ ...RECIPE, stop: { max_trials: 51 } }, model.connection], "from 1 to 50"],
    ["run", [{ ...RECIPE, version: 2 }, model.connection], "newer"],
    [
      "run",
      ["prompt: hi\nchecks: [{type: no-repeats}]\nstrategi: retry", model.connection],
      "Line 3, strategi",
    ],
  ]) {
    const rejection = await app.evaluate(
      ([name, list]) =>
        window.reflexion[name](...list).then(
          () => "resolved",
          (error) => error instanceof Error && error.message,
        ),
      [method, args],
    );
    expect(rejection).toContain(cause);
  }
  expect(model.all).toEqual([]);
});
