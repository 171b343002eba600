// What a check is told by the page around it: the recipe's language, and its schema's wrapper.

import { apiCheck, apiRun, expect, prepare, test } from "./support/fixtures.js";

const NUMBER = { type: "final-number", value: 2.5 };

test("the recipe's language reads the number in a run, in the form and in the API", async ({
  app,
  model,
}) => {
  const results = await apiCheck(app, "2,5", NUMBER, { ...NUMBER, language: "nl" });
  expect(results.map((result) => result.outcome)).toEqual(["failed", "passed"]);

  model.script("Dat is 2,5 liter.");
  const recipe = { language: "nl", strategy: "single", checks: [NUMBER] };
  expect(await apiRun(app, model.connection, recipe)).toMatchObject({ outcome: "passed" });

  await prepare(app, model, recipe);
  await app.locator(".check .entry").click();
  await app.getByText("Try it on some text").click();
  await app.getByLabel("Text to check").fill("2 tot 2,5");
  await expect(app.locator(".tried .bad")).toContainText("cannot be read as one number");
  await app.getByLabel("Text to check").fill("2,5");
  await expect(app.locator(".tried .good")).toBeVisible();
});

test("a wrapped schema is checked and sent bare, and a misspelt one costs no call", async ({
  app,
  model,
}) => {
  const schema = { type: "object", required: ["age"], properties: { age: { type: "integer" } } };
  const run = (value) =>
    apiRun(app, model.connection, {
      strategy: "single",
      structured_output: true,
      checks: [{ type: "is-json", value }],
    });
  expect(await run({ age: "integer" })).toMatchObject({ outcome: "error", calls: 0 });

  model.script('{"x": 1}');
  expect(await run({ name: "person", strict: true, schema })).toMatchObject({ outcome: "failed" });
  expect(model.requests[0].body.response_format.json_schema.schema).toEqual(schema);
});
