// Models that reason and servers that fail, on a stand-in: neither is the model's failure.

import { readFileSync } from "node:fs";

import {
  apiCheck,
  apiRun,
  connect,
  expect,
  fillConnection,
  prepare,
  press,
  replies,
  runToEnd,
  test,
  trial,
} from "./support/fixtures.js";
import { DONE, delta, event, finish, json, stream } from "./support/model.js";

const bundled = (path) =>
  JSON.parse(readFileSync(new URL(`../../public/${path}`, import.meta.url), "utf8"));
const THOUGHT = 3000;
const FORMS = {
  field: (thought) => delta({ reasoning: thought }),
  tags: (thought, ends) => delta({ content: `<think>${thought}${ends ? "</think>\n" : ""}` }),
  hidden: () => "",
};

/** A model that reasons for THOUGHT tokens, within the request's cap, and then says `next()`. */
function reasoner(form, next) {
  return ({ body }) => {
    const spent = Math.min(THOUGHT, body.max_tokens ?? Infinity);
    const ends = spent === THOUGHT;
    const details = { reasoning_tokens: spent };
    const usage = {
      prompt_tokens: 9,
      completion_tokens: spent,
      completion_tokens_details: details,
    };
    return stream(
      FORMS[form]("hmm ".repeat(spent), ends),
      ends ? delta({ content: next() }) : "",
      finish(ends ? "stop" : "length"),
      event({ choices: [], usage }),
      DONE,
    );
  };
}

const run = (page, recipe, model) =>
  page.evaluate(([given, to]) => window.reflexion.run(given, to), [recipe, model.connection]);

for (const [index, { id }] of bundled("examples/index.json").entries()) {
  const form = Object.keys(FORMS)[index % 3];
  test(`the example ${id} works on a model that reasons (${form})`, async ({ app, model }) => {
    const [recipe, record] = ["recipe", "recording"].map((name) =>
      bundled(`examples/${id}/${name}.json`),
    );
    const said = replies({ record }).map((reply) => reply.tool_calls?.[0].arguments ?? reply.text);
    model.answer = reasoner(form, () => (said.length > 1 ? said.shift() : said[0]));
    const result = await run(app, { ...recipe, cases: record.recipe.cases }, model);
    expect(result.error).toBeNull();
    expect(replies(result).filter(({ text }) => !text || text.includes("hmm hmm"))).toEqual([]);
    expect(model.requests.length).toBeLessThanOrEqual(result.calls + 1);
  });
}

test("every task set works on a model that reasons", async ({ app, model }) => {
  model.answer = reasoner("field", () => "I do not know.");
  for (const { id } of bundled("sets/index.json")) {
    const recipe = { ...bundled(`sets/${id}/recipe.json`), stop: { max_trials: 2 } };
    expect(await run(app, recipe, model), id).toMatchObject({ outcome: "failed", error: null });
  }
});

test("a cap that reasoning used up is named, and Try again sends the raised one", async ({
  app,
  model,
}) => {
  const said = ["no", "Say yes.", "yes"];
  model.answer = reasoner("field", () => said.shift());
  await prepare(app, model, { roles: { reflector: { max_tokens: 50 } } });
  await runToEnd(app);
  await expect(app.locator(".result")).toContainText("cap of 50 tokens on reasoning");
  expect(model.requests).toHaveLength(2);

  await app.getByText("Reflector: prompt and model").click();
  const reflector = app.locator("details", { hasText: "Reflector: prompt and model" });
  await reflector.getByLabel("Cap on tokens").fill("4000");
  await press(app, "Try again");
  await expect(app.locator(".caption")).toHaveText("Passed at trial 2.");
  expect(model.requests.map(({ body }) => body.max_tokens ?? 0)).toEqual([0, 50, 4000, 0]);
});

test("a cut stream offers Try again, and the prompt shown is what was sent", async ({
  app,
  model,
}) => {
  const refusal = json(400, { error: { message: "Unsupported", param: "temperature" } });
  model.script(refusal, stream(delta({ content: "y" })), "yes");
  await prepare(app, model, { roles: { actor: { temperature: 0.3, max_tokens: 40 } } });
  await runToEnd(app);
  await expect(app.locator(".result")).toContainText("ended before the reply did");
  await press(app, "Try again");
  await expect(app.locator(".caption")).toContainText("Passed");
  expect(model.requests.map(({ text }) => text)).toEqual(Array(3).fill(model.requests[0].text));
  await trial(app, 1).getByRole("button", { name: "see the whole prompt" }).click();
  await expect(app.getByRole("dialog")).toContainText("at most 40 tokens");
  await expect(app.getByRole("dialog")).not.toContainText("temperature");
});

test("the researcher gets past refused tools and a malformed call", async ({ app, model }) => {
  const [recipe, record] = ["recipe", "recording"].map((name) =>
    bundled(`examples/researcher/${name}.json`),
  );
  for (const error of [
    { code: "tool_use_failed", message: "Failed to call a function", failed_generation: "<f{" },
    {
      param: "reasoning_effort",
      message: "Function tools with reasoning_effort are not supported",
    },
  ]) {
    const said = replies({ record }).map(({ text }) => text);
    model.script(json(400, { error }));
    model.answer = () => (said.length > 1 ? said.shift() : said[0]);
    const changes = { structured_output: false, cases: record.recipe.cases };
    expect((await run(app, { ...recipe, ...changes }, model)).error).toBeNull();
    expect("tools" in model.requests.at(-1).body).toBe("code" in error);
  }
});

test("OpenRouter's reset time is waited for", async ({ app, model }) => {
  let reset;
  model.answer = () => {
    reset ??= Date.now() + 2500;
    const metadata = { headers: { "X-RateLimit-Reset": `${reset}` } };
    return Date.now() < reset - 50 ? json(429, { error: { message: "per-min", metadata } }) : "yes";
  };
  expect(await apiRun(app, model.connection)).toMatchObject({ outcome: "passed" });
  expect(model.requests).toHaveLength(2);
});

test("a prompt that Ollama cut ends the run", async ({ app, model }) => {
  const usage = { prompt_tokens: 4096, completion_tokens: 1 };
  const counted = event({ system_fingerprint: "fp_ollama", choices: [], usage });
  model.script(stream(delta({ content: "yes" }), finish(), counted, DONE));
  model.notFound = json(200, { models: [{ name: "tiny:latest", context_length: 4096 }] });
  const { error } = await apiRun(app, model.connection, { prompt: "12345 ".repeat(1500) });
  expect(error).toContain("OLLAMA_CONTEXT_LENGTH");
  expect(model.all.at(-1).url).toBe("/api/ps");
});

test("neither a check nor a judge is shown the reasoning", async ({ app, model }) => {
  const answer = "<|channel>thought\nmaybe 41<channel|>42";
  const script = { type: "javascript", value: "output === '42'" };
  const results = await apiCheck(app, answer, { type: "equals", value: "42" }, script);
  expect(results.map(({ outcome }) => outcome)).toEqual(["passed", "passed"]);
  model.script('{"score": 1}');
  await app.evaluate(
    ([text, to]) => window.reflexion.check(text, [{ type: "llm-rubric", value: "Right" }], to),
    [answer, model.connection],
  );
  expect(model.requests[0].text).toContain("\n42\n");
  expect(model.requests[0].text).not.toContain("maybe");
});

test("Disconnect leaves no key behind, under any base URL", async ({ app, model }) => {
  await fillConnection(app, { baseUrl: `${model.origin}/v2`, model: "tiny", apiKey: "sk-first" });
  await app.getByLabel("Remember the key").check();
  await press(app, "Save");
  await connect(app, { ...model.connection, apiKey: "sk-second" });
  const stored = () => app.evaluate(() => JSON.stringify([localStorage, sessionStorage]));
  expect(await stored()).toContain("sk-first");
  await press(app, "tiny");
  await press(app, "Disconnect");
  expect(await stored()).not.toContain("sk-");
});

test.describe("a phone with a GPU", () => {
  test.use({ isMobile: true, hasTouch: true, viewport: { width: 360, height: 640 } });

  test("is offered only the model that it can hold", async ({ app }) => {
    await app.evaluate(() => (navigator.gpu.requestAdapter = async () => ({ info: {} })));
    await app.locator("button.connection").click();
    await press(app, "In this page");
    await expect(app.getByRole("radio", { name: "0.5B" })).toBeChecked();
    await expect(app.getByRole("dialog").getByRole("radio")).toHaveCount(1);
  });
});
