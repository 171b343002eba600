// reflexion.improve, through the real workers.

import { drop } from "./support/drop.js";
import { expect, test, upload } from "./support/fixtures.js";
import { json } from "./support/model.js";

const RULE = "Write the code in capitals.";
const RECIPE = {
  system: "Give the code.",
  prompt: "{{text}}",
  checks: [{ type: "equals", value: "{{code}}", hidden: true }],
  cases: Array.from({ length: 40 }, (_, n) => ({ vars: { text: `<item${n}>`, code: `ITEM${n}` } })),
};

const isProposal = ({ text }) => text.includes("one general rule");

function clerk({ body: { messages } }) {
  const code = messages.at(-1).content.slice(1, -1);
  return messages[0].content.includes("capitals") ? code.toUpperCase() : code;
}

const both = (request) => (isProposal(request) ? `Sure!\n\n**Rule:** "${RULE}"` : clerk(request));

const improve = (page, recipe, connection, options) =>
  page.evaluate((given) => window.reflexion.improve(...given), [recipe, connection, options]);

test("a rule is learnt without the sealed cases, and then tested on them", async ({
  app,
  model,
}) => {
  model.answer = both;
  const result = await improve(app, RECIPE, model.connection, { maxCalls: 82 });
  expect(result).toMatchObject({
    rules: [RULE],
    calls: model.requests.length,
    stop: "perfect",
    error: null,
    test: { cases: 16, before: 0, after: 16, p: expect.closeTo(2 / 2 ** 16, 9) },
    sealed: { broken: [], leftOut: 0, secondLook: false },
  });
  expect(result.recipe).toEqual({ ...RECIPE, system: `Give the code.\n\nRules:\n- ${RULE}` });
  const isSealed = ({ text }) => result.split.sealed.some((n) => text.includes(`<item${n}>`));
  expect(model.requests.findIndex(isSealed)).toBe(model.requests.length - 32);

  const again = await improve(app, JSON.stringify(result.recipe), model.connection);
  expect(again).toMatchObject({ rules: [], stop: "few-failures", sealed: { secondLook: true } });
  expect(again.recipe).toEqual(result.recipe);
});

test("the reflector proposes on its own connection", async ({ app, model, otherModel }) => {
  [model.answer, otherModel.answer] = [clerk, () => RULE];
  const recipe = { ...RECIPE, roles: { reflector: { model: "large", connection: "far" } } };
  await expect(improve(app, recipe, model.connection)).rejects.toThrow(/far/);
  expect(model.requests).toEqual([]);

  const connections = { far: { baseUrl: otherModel.connection.baseUrl } };
  const result = await improve(app, recipe, { ...model.connection, connections }, { maxCalls: 82 });
  expect(otherModel.requests.map(({ body }) => body.model)).toEqual(["large"]);
  expect(model.requests.some(isProposal)).toBe(false);
  expect(result).toMatchObject({ rules: [RULE], calls: model.requests.length + 1 });
});

test("retries count against the cap, and an outage is an error", async ({ app, model }) => {
  const busy = json(503, { error: { message: "Busy" } }, { "retry-after": "0" });
  model.answer = (request) => (model.requests.length % 4 === 0 ? busy : both(request));
  const result = await improve(app, RECIPE, model.connection, { maxCalls: 30 });
  expect(result.calls).toBe(model.requests.length);
  expect(result.calls).toBeLessThanOrEqual(30);
  expect(result.test.cases + result.sealed.leftOut).toBe(result.split.sealed.length);

  model.answer = () => json(401, { error: { message: "Incorrect API key" } });
  expect(await improve(app, RECIPE, model.connection)).toMatchObject({
    recipe: RECIPE,
    calls: 1,
    stop: "error",
    error: expect.stringContaining("API key"),
    test: { cases: 0 },
  });
});

test("bad arguments reject before any call", async ({ app, model }) => {
  for (const [changes, options, cause] of [
    [{ cases: RECIPE.cases.slice(0, 4) }, {}, /at least 10 cases/],
    [{ checks: [] }, {}, /expected answers/],
    [{}, { maxCalls: 5 }, /at least 20/],
    [{}, { maxcalls: 50 }, /maxCalls/],
    [{}, { seed: -1 }, /seed/],
  ]) {
    const recipe = { ...RECIPE, ...changes };
    await expect(improve(app, recipe, model.connection, options)).rejects.toThrow(cause);
  }
  expect(model.requests).toEqual([]);
});

test("its record can be dropped on the page, and is in the rescued library", async ({
  app,
  model,
}) => {
  model.answer = both;
  const { record } = await improve(app, RECIPE, model.connection, { maxCalls: 82 });
  const rescued = () =>
    app.evaluate(async () => {
      const { savedWork } = await import(new URL("rescue/library.js", document.baseURI).href);
      const lines = (await (await savedWork())?.text())?.trim().split("\n") ?? [];
      return lines.flatMap((line) => JSON.parse(line).improve ?? []);
    });
  expect(await rescued()).toEqual([]);
  await upload(app, "prompt.improve.json", record);
  await expect.poll(rescued).toEqual([record]);

  const cut = JSON.stringify({ ...record, events: record.events.slice(1) });
  await drop(app, { "cut.improve.json": cut });
  await expect(app.locator(".toast").last()).toContainText("This Improve is damaged");
  expect(await rescued()).toEqual([record]);
});
