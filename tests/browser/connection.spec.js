// The connection dialog, and where a key may go.

import {
  apiRun,
  connect,
  download,
  expect,
  fillConnection,
  prepare,
  press,
  ready,
  runToEnd,
  test,
} from "./support/fixtures.js";
import { delta, event, json, stream } from "./support/model.js";

const KEY = "sk-test-0123456789abcdef";
const failure = (status, code, message) => json(status, { error: { code, message } });

const diagnoses = {
  connected: [(model) => model.script("OK"), /tiny replied/],
  // The model list answers 200 to any key, as some providers' do.
  "wrong-key": [
    (model) => model.script(failure(401, "invalid_api_key", "Bad key")),
    /Copy the whole key/,
  ],
  cors: [(model) => (model.cors = false), /allow the origin http:\/\/127\.0\.0\.1:\d+/],
  "wrong-path": [
    (model) => (model.connection.baseUrl = model.origin),
    /Change the base URL to .*\/v1/,
  ],
  "unknown-model": [
    (model) => {
      model.connection.model = "tinny";
      model.script(failure(404, "model_not_found", "The model does not exist"));
    },
    /Did you mean “tiny”/,
  ],
  "no-credit": [
    (model) => model.script(failure(429, "insufficient_quota", "No quota")),
    /Add credit/,
  ],
  unreachable: [(model) => model.close(), /server is running/],
};

for (const [kind, [arrange, advice]] of Object.entries(diagnoses)) {
  test(`the connection test tells ${kind}`, async ({ app, model }) => {
    arrange(model);
    await fillConnection(app, { ...model.connection, apiKey: KEY });
    await press(app, "Test connection");
    await expect(app.locator("[data-diagnosis]")).toHaveAttribute("data-diagnosis", kind);
    await expect(app.locator("[data-diagnosis]")).toContainText(advice);
  });
}

test("presets fill in the base URL", async ({ app }) => {
  await press(app, "Connect a model");
  await expect(app.getByLabel("Provider").locator("option")).toHaveCount(13);
  await app.getByLabel("Provider").selectOption("Ollama");
  await expect(app.getByLabel("Base URL")).toHaveValue("http://localhost:11434/v1");
});

test("a failed model list blocks nothing", async ({ app, model }) => {
  model.list = failure(500, null, "No list");
  model.script("OK");
  await fillConnection(app, model.connection);
  await press(app, "Test connection");
  await expect(app.locator("[data-diagnosis=connected]")).toBeVisible();
});

test("a key does not follow a change of base URL", async ({ app, model, otherModel }) => {
  otherModel.script("OK");
  await connect(app, { ...model.connection, apiKey: KEY });
  await press(app, "tiny");
  for (const between of [[], [""]]) {
    await expect(app.getByLabel("API key")).toHaveValue(KEY);
    for (const url of [...between, otherModel.connection.baseUrl])
      await app.getByLabel("Base URL").fill(url);
    await expect(app.getByLabel("API key")).toHaveValue("");
    if (between.length === 0) await app.getByLabel("Base URL").fill(model.connection.baseUrl);
  }
  await press(app, "Test connection");
  await expect(app.locator("[data-diagnosis=connected]")).toBeVisible();
  expect(JSON.stringify(otherModel.all)).not.toContain(KEY);
});

test("a key does not follow a redirect", async ({ app, model, otherModel }) => {
  model.script(json(307, {}, { location: `${otherModel.connection.baseUrl}/chat/completions` }));
  expect(await apiRun(app, { ...model.connection, apiKey: KEY })).toMatchObject({
    outcome: "error",
  });
  expect(otherModel.all).toEqual([]);
});

test("a key is kept for the tab unless it is to be remembered", async ({
  app,
  model,
  context,
  site,
}) => {
  const keyInNewTab = async () => {
    const tab = await context.newPage();
    await tab.goto(site.url);
    await ready(tab);
    await press(tab, "tiny");
    return tab.getByLabel("API key").inputValue();
  };
  await connect(app, { ...model.connection, apiKey: KEY });
  expect(await keyInNewTab()).toBe("");
  await app.reload();
  await press(app, "tiny");
  await expect(app.getByLabel("API key")).toHaveValue(KEY);
  await app.getByLabel("Remember the key").check();
  await press(app, "Save");
  expect(await keyInNewTab()).toBe(KEY);
  await press(app, "tiny");
  await press(app, "Disconnect");
  expect(
    await app.evaluate(() => JSON.stringify([{ ...localStorage }, { ...sessionStorage }])),
  ).not.toContain(KEY);
});

test("a key that the server echoes reaches no record, export or error", async ({ app, model }) => {
  model.connection.apiKey = KEY;
  model.script(
    `no ${KEY}`,
    stream(delta({ content: KEY }), event({ error: { message: `Bad key ${KEY}` } })),
  );
  await prepare(app, model);
  await runToEnd(app);
  expect(model.requests[0].headers.authorization).toBe(`Bearer ${KEY}`);
  await expect(app.locator(".result")).toContainText("Bad key [key]");
  const { text } = await download(app, app.getByRole("button", { name: "Export run" }));
  expect(text + (await app.content())).not.toContain(KEY);
  expect(text).not.toContain(model.origin);
});
