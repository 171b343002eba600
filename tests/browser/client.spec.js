// What real servers do, replayed by a scripted one and read through the page's own fetch.

import { apiRun, expect, replies, test } from "./support/fixtures.js";
import { DONE, delta, event, finish, held, json, stream, trickle, usage } from "./support/model.js";

const once = { strategy: "single" };
const says = (content) => delta({ content });
const refusal = (param, message) =>
  json(400, { error: { message, param, type: "invalid_request_error" } });

const cases = {
  "characters split across reads": [
    trickle(says("né 🙂 yes"), finish(), DONE),
    { outcome: "passed", answer: "né 🙂 yes" },
  ],
  "an error event after a delta": [
    stream(says("yes"), event({ error: { message: "out of memory" } })),
    { outcome: "error", stop: "error", error: expect.stringContaining("out of memory") },
  ],
  "an error line of no standard": [
    stream('error: {"message":"too long"}\n\n', DONE),
    { outcome: "error", error: expect.stringContaining("too long") },
  ],
  "a stream that just ends": [
    stream(says("yes, the total is 1")),
    { outcome: "error", error: expect.stringContaining("ended before the reply did") },
  ],
  "chunks with no choice or no delta": [
    stream(
      ": keep-alive\n\n",
      event({ choices: [] }),
      says("yes"),
      finish(),
      event({ choices: [{ index: 0 }] }),
    ),
    { outcome: "passed", answer: "yes", tokens: null },
  ],
  "usage in every chunk": [
    stream(says("yes"), usage(11), usage(12), finish(), usage(13), DONE),
    { tokens: 13 },
  ],
  "a whole completion instead of a stream": [
    json(200, { choices: [{ message: { content: "yes" }, finish_reason: "stop" }] }),
    { outcome: "passed" },
  ],
  "reasoning in tags": [
    stream(says("<thi"), says("nk>yes?</think>\nno"), finish(), DONE),
    { outcome: "failed", answer: "no" },
  ],
  "a spent quota, which is not retried": [
    json(429, { error: { message: "Check your plan", code: "insufficient_quota" } }),
    { outcome: "error", error: expect.stringContaining("out of credit") },
  ],
  "a reply past the limit": [
    stream(says("yes".repeat(700_000)), finish(), DONE),
    { outcome: "error", error: expect.stringContaining("2 MB") },
  ],
};

for (const [name, [turn, expected]] of Object.entries(cases)) {
  test(name, async ({ app, model }) => {
    model.script(turn);
    expect(await apiRun(app, model.connection, once)).toMatchObject(expected);
    expect(model.requests).toHaveLength(1);
  });
}

test("a connection that breaks in mid-reply is an error, and uses no further trial", async ({
  app,
  model,
}) => {
  const turn = held("yes");
  model.script(turn);
  const result = apiRun(app, model.connection);
  (await turn.arrival).socket.end();
  expect(await result).toMatchObject({ outcome: "error", calls: 1 });
});

test("content as typed parts", async ({ app, model }) => {
  const thinking = [{ type: "thinking", thinking: [{ type: "text", text: "hm" }] }];
  model.script(stream(says(thinking), says("4"), finish(), DONE));
  expect(replies(await apiRun(app, model.connection, once))).toMatchObject([
    { reasoning: "hm", text: "4" },
  ]);
});

test("only what was set is sent, and a refused parameter is adapted with a notice", async ({
  app,
  model,
}) => {
  model.script(
    "yes",
    refusal("temperature", "Unsupported value: 'temperature' does not support 0 with this model."),
    refusal(
      "max_tokens",
      "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.",
    ),
    "yes",
  );
  await apiRun(app, model.connection);
  expect(Object.keys(model.requests[0].body).sort()).toEqual([
    "messages",
    "model",
    "stream",
    "stream_options",
  ]);
  expect(model.requests[0].headers).not.toHaveProperty("authorization");

  const result = await apiRun(app, model.connection, {
    roles: { actor: { temperature: 0, max_tokens: 50 } },
  });
  expect(result).toMatchObject({ outcome: "passed", calls: 1 });
  expect(model.requests[3].body).toMatchObject({ max_completion_tokens: 50 });
  expect(model.requests[3].body).not.toHaveProperty("temperature");
  expect(replies(result)[0].notices.map((n) => n.code)).toEqual([
    "client.notice.dropped",
    "client.notice.renamed",
  ]);
});

test("an error under 200 on a wrong path is shown, with /v1 suggested", async ({ app, model }) => {
  model.notFound = json(200, { error: "unknown route" });
  const { error } = await apiRun(app, { ...model.connection, baseUrl: model.origin });
  expect(error).toContain("unknown route");
  expect(error).toContain("ends in /v1");
  expect(error).not.toContain(model.origin);
});

test("billing words with a retry delay are waited out", async ({ app, model }) => {
  const error = {
    code: 429,
    message: "Check your plan and billing details.",
    details: [{ retryDelay: "1s" }],
  };
  model.script(json(429, [{ error }]), "yes");
  expect(await apiRun(app, model.connection)).toMatchObject({ outcome: "passed", calls: 1 });
});

test("retries are bounded", async ({ app, model }) => {
  model.script(
    ...Array(9).fill(json(503, { error: { message: "Loading" } }, { "retry-after": "0" })),
  );
  expect(await apiRun(app, model.connection)).toMatchObject({ outcome: "error", calls: 1 });
  expect(model.requests).toHaveLength(4);
});

test("a tool call with no index is collected with its extra fields", async ({ app, model }) => {
  const extra_content = { google: { thought_signature: "sig" } };
  const call = {
    id: "c1",
    type: "function",
    function: { name: "search", arguments: "{}" },
    extra_content,
  };
  model.script(stream(delta({ tool_calls: [call] }), finish("stop"), DONE));
  const [reply] = replies(await apiRun(app, model.connection, once));
  expect(reply.tool_calls).toMatchObject([
    { id: "c1", name: "search", arguments: "{}", extra: { extra_content } },
  ]);
});

test("a schema with an optional property is sent unchanged and not as strict", async ({
  app,
  model,
}) => {
  const schema = {
    type: "object",
    properties: { n: { type: "integer" } },
    additionalProperties: false,
  };
  model.script("{}");
  const recipe = { structured_output: true, checks: [{ type: "is-json", value: schema }] };
  expect(await apiRun(app, model.connection, recipe)).toMatchObject({ outcome: "passed" });
  const sent = model.requests[0].body.response_format.json_schema;
  expect(sent.schema).toEqual(schema);
  expect(sent.strict).not.toBe(true);
});

test("a time budget aborts the call under way", async ({ app, model }) => {
  const turn = held("y");
  model.script(turn);
  // The worker's start-up must not be what spends the budget.
  await app.evaluate(() => window.reflexion.check("", [{ type: "no-repeats" }]));
  expect(await apiRun(app, model.connection, { stop: { seconds: 3 } })).toMatchObject({
    stop: "time-budget",
    calls: 1,
  });
  await turn.aborted;
});
