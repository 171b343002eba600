// Several connections: where each request and each key goes, and what leaves the browser.

import { finished, forms, goingOn, openCompare, withCases } from "./support/compare.js";
import {
  RECIPE,
  apiRun,
  connect,
  download,
  expect,
  openRecipe,
  press,
  ready,
  runToEnd,
  skipToEnd,
  upload,
} from "./support/fixtures.js";
import { json } from "./support/model.js";
import { linkTo, share, test, textIn } from "./support/share.js";

const KEYS = ["near-0123456789abcdef", "far-fedcba9876543210"];
const BIG = { model: "org/big:v1@2", connection: "Hosted" };
const JUDGED = {
  ...RECIPE,
  checks: [{ type: "llm-rubric", value: "It agrees." }],
  roles: { judge: BIG },
};
const ON_BOTH = { strategies: ["single"], models: ["tiny", { ...BIG, model: "tiny" }] };

const dialog = (page) => page.getByRole("dialog");
const button = (within, name) => within.getByRole("button", { name, exact: true });
const field = (within, name) => within.getByLabel(name, { exact: true });
const openDialog = (page) => page.locator("button.connection").click();
const stored = (page) =>
  page.evaluate(() => JSON.stringify([{ ...localStorage }, { ...sessionStorage }]));

async function fill(page, { connection }, key) {
  await page.getByLabel("Base URL").fill(connection.baseUrl);
  await page.getByLabel("API key").fill(key);
  await field(dialog(page), "Model").fill("tiny");
}

/** The default is suggested the name "Local", and the other is named "Hosted". */
async function connectBoth(page, near, far, farKey = KEYS[1], between = async () => {}) {
  await connect(page, { ...near.connection, apiKey: KEYS[0] });
  await between();
  await openDialog(page);
  await press(page, "Add another connection");
  await fill(page, far, farKey);
  await expect(field(dialog(page), "Name")).toHaveValue("Local 2");
  await field(dialog(page), "Name").fill("Hosted");
  await press(page, "Save");
  await expect(dialog(page)).toHaveCount(0);
}

/** Every request of each server has its own key in the header, and no key anywhere else. */
function expectKeysApart(...servers) {
  servers.forEach(({ all, requests }, own) => {
    for (const { headers } of all) expect(headers.authorization).toBe(`Bearer ${KEYS[own]}`);
    expect(JSON.stringify(all)).not.toContain(KEYS[1 - own]);
    const bodies = JSON.stringify(requests.map(({ body }) => body));
    for (const secret of [...KEYS, "Hosted"]) expect(bodies).not.toContain(secret);
  });
}

function expectPrivate(text, ...servers) {
  const hosts = servers.map(({ origin }) => new URL(origin).host);
  for (const secret of [...KEYS, ...hosts]) expect(text).not.toContain(secret);
}

test("a judge is put on another server in the form, and no key or address travels", async ({
  app,
  model,
  otherModel,
}) => {
  const echo = KEYS.join(" ");
  model.answer = () => `yes ${echo}`;
  otherModel.list = json(200, { data: [{ id: "tiny" }, { id: BIG.model }] });
  otherModel.script(`{"score": 0, "reason": "No. ${echo}"}`, '{"score": 1}');
  await connectBoth(app, model, otherModel);
  await upload(app, "recipe.json", { ...JUDGED, roles: {} });
  await press(app, "Dismiss");
  await openRecipe(app);
  const judge = app.locator("details", { has: app.locator("summary", { hasText: /^Judge/ }) });
  await judge.locator("summary").first().click();
  await field(judge, "Connection").selectOption("Hosted");
  await judge.locator(".model-list select").selectOption(BIG.model);
  await expect(field(judge, "Model")).toHaveValue(BIG.model);

  await runToEnd(app);
  expect(model.requests.map(({ body }) => body.model)).toEqual(["tiny", "tiny", "tiny"]);
  expect(otherModel.requests.map(({ body }) => body.model)).toEqual([BIG.model, BIG.model]);
  expect(otherModel.requests[0].text).toContain("yes [key] [key]");
  expect(model.requests[1].text).toContain("No. [key] [key]");
  await expect(app.locator(".stage")).toContainText(`tiny @ Local, ${BIG.model} @ Hosted`);

  otherModel.script('{"score": 1}');
  await app.locator(".retry-offer button").click();
  await app.locator(".versus.ended").waitFor();
  expect([model.requests.length, otherModel.requests.length]).toEqual([4, 3]);
  expectKeysApart(model, otherModel);

  const recipe = textIn(await share(app));
  expect(JSON.parse(recipe).roles).toEqual({ judge: BIG });
  const run = await download(app, button(app, "Export run").first());
  expectPrivate(recipe + textIn(await share(app, "Run")) + run.text, model, otherModel);
});

test("one model on two servers is two arms, named in the results and in every export", async ({
  app,
  model,
  otherModel,
}) => {
  model.answer = () => `bad ${KEYS[1]}`;
  otherModel.answer = () => `GOOD TRUE ${KEYS[0]}`;
  await connectBoth(app, model, otherModel);
  await openCompare(app);
  const compare = { strategies: ["single"] };
  await upload(app, "recipe.json", { ...withCases("a", "b"), compare });
  await expect(app.locator(".field.title")).toContainText(RECIPE.title);
  await forms(app).locator("details:has(.add:has-text('Add a model')) > summary").click();
  await press(app, "Add a model to compare");
  await press(app, "Add a model to compare");
  await press(app, "Run");
  await finished(app, 4);
  expect([model.requests.length, otherModel.requests.length]).toEqual([2, 2]);
  expectKeysApart(model, otherModel);

  const texts = [];
  for (const name of ["Report (HTML)", "Runs (CSV)", "Everything (JSON)"]) {
    texts.push((await download(app, button(app, name))).text);
  }
  const draft = await download(app, button(forms(app), "Export"));
  expectPrivate(texts.join() + draft.text, model, otherModel);
  for (const arm of ["tiny @ Local", "tiny @ Hosted"]) expect(texts[0]).toContain(arm);
  const [header, ...rows] = texts[1].trim().split("\r\n");
  const cells = (name) => rows.map((row) => row.split(",")[header.split(",").indexOf(name)]);
  expect(cells("connection")).toEqual(['"Local"', '"Hosted"', '"Local"', '"Hosted"']);
  expect(cells("solved")).toEqual(["0", "1", "0", "1"]);
  await app.getByText("Prices", { exact: true }).click();
  await expect(app.getByLabel(/tiny @ Hosted/).and(app.locator("input"))).toHaveCount(2);

  // Other work that names the same models is asked about, and scoring again keeps the arms apart.
  const checks = [{ type: "contains", value: "bad" }];
  const models = ["Local", "Hosted"].map((connection) => ({ model: "tiny", connection }));
  await upload(app, "other.json", {
    ...withCases("a", "b"),
    checks,
    compare: { ...compare, models },
  });
  await expect(forms(app)).not.toContainText("GOOD");
  await press(app, "Run");
  await press(app, "Run on these");
  const solved = async () => {
    const { text } = await download(app, button(app, "Runs (CSV)"));
    return text
      .trim()
      .split("\r\n")
      .slice(1)
      .map((row) => row.split(",")[header.split(",").indexOf("solved")]);
  };
  await expect.poll(solved).toEqual(["1", "0", "1", "0"]);
  expect([model.requests.length, otherModel.requests.length]).toEqual([2, 2]);
});

test("a pause names the server that is down, and resuming keeps each arm on its own", async ({
  app,
  model,
  otherModel,
}) => {
  model.answer = () => "near";
  otherModel.answer = () => json(402, { error: { message: `Pay at ${otherModel.origin}` } });
  await connectBoth(app, model, otherModel);
  await openCompare(app);
  await upload(app, "recipe.json", { ...withCases(..."abcdefgh"), compare: ON_BOTH });
  await expect(app.locator(".field.title")).toContainText(RECIPE.title);
  await press(app, "Run");
  await press(app, "Run on these");
  await expect(app.locator("main")).toContainText("On the connection “Hosted”");
  await expect(button(goingOn(app), "Resume")).toBeEnabled();

  await openDialog(app);
  await dialog(app)
    .getByRole("radio", { name: /Hosted/ })
    .check();
  await app.keyboard.press("Escape");
  await app.reload();
  await ready(app);
  otherModel.requests.length = 0;
  otherModel.answer = () => "far";
  await button(goingOn(app), "Resume").click();
  await expect(dialog(app)).toContainText(model.connection.baseUrl);
  await press(app, "Run on these");
  await finished(app, 16);
  expect([model.requests.length, otherModel.requests.length]).toEqual([8, 8]);
  expectKeysApart(model, otherModel);
});

test("a link spends on a named connection only once the person has seen which", async ({
  app,
  model,
  otherModel,
  site,
}) => {
  model.answer = () => "yes";
  otherModel.answer = () => '{"score": 1}';
  await connectBoth(app, model, otherModel);
  for (const [runs, title] of ["One", "Another"].entries()) {
    await app.goto(linkTo(site, { ...JUDGED, title }));
    await expect(app.locator(".toolbar h2")).toHaveText(title);
    await press(app, "Run");
    await expect(dialog(app)).toContainText(BIG.model);
    await expect(dialog(app)).toContainText(otherModel.connection.baseUrl);
    expect([model.requests.length, otherModel.requests.length]).toEqual([runs, runs]);
    await press(app, "Run on these");
    await expect.poll(() => otherModel.requests.length).toBe(runs + 1);
    await skipToEnd(app);
  }
  await runToEnd(app);
  expect(otherModel.requests).toHaveLength(3);
});

test("a missing connection is added, or another is chosen for it, before any call", async ({
  app,
  model,
  otherModel,
}) => {
  model.script("yes", '{"score": 1}', "yes");
  otherModel.script('{"score": 1}');
  await connect(app, { ...model.connection, apiKey: KEYS[0] });
  await upload(app, "recipe.json", JUDGED);
  await press(app, "Dismiss");
  await press(app, "Run");
  await expect(dialog(app)).toContainText("no connection named “Hosted”");
  await expect(button(app, "Run on these")).toBeDisabled();
  expect(model.all).toEqual([]);
  await app.getByLabel("Or use this for “Hosted”").selectOption({ index: 1 });
  await press(app, "Run on these");
  await expect(app.locator(".stage")).toContainText(`${BIG.model} @ Local`);
  await skipToEnd(app);

  await openDialog(app);
  await press(app, "Stop using it for “Hosted”");
  await app.keyboard.press("Escape");
  await press(app, "Run");
  await press(app, "Add “Hosted”");
  await fill(app, otherModel, KEYS[1]);
  await press(app, "Save");
  await press(app, "Run on these");
  await expect(app.locator(".stage")).toContainText(`${BIG.model} @ Hosted`);
  await skipToEnd(app);
  expect([model.requests.length, otherModel.requests.length]).toEqual([3, 1]);
  expectKeysApart(model, otherModel);
});

test("a first connection that is added for the judge does not take the actor unseen", async ({
  app,
  otherModel,
}) => {
  await upload(app, "recipe.json", JUDGED);
  await press(app, "Dismiss");
  await press(app, "Run");
  await press(app, "Add “Hosted”");
  await fill(app, otherModel, KEYS[1]);
  await press(app, "Save");
  const usual = dialog(app).getByRole("listitem").filter({ hasText: "Default" });
  await expect(usual).toContainText(`Hosted · ${otherModel.connection.baseUrl}`);
  expect(otherModel.all).toEqual([]);
});

test("a comparison that began on one connection does not pass to a new default", async ({
  app,
  model,
  otherModel,
}) => {
  model.answer = () => json(402, { error: { message: "Pay." } });
  await connectBoth(app, model, otherModel, KEYS[1], async () => {
    await openCompare(app);
    const compare = { strategies: ["single"] };
    await upload(app, "recipe.json", { ...withCases("a", "b"), compare });
    await expect(app.locator(".field.title")).toContainText(RECIPE.title);
    await press(app, "Run");
    await expect(button(goingOn(app), "Resume")).toBeEnabled();
  });
  await openDialog(app);
  await dialog(app)
    .getByRole("radio", { name: /Hosted/ })
    .check();
  await app.keyboard.press("Escape");
  model.answer = () => "GOOD TRUE";
  await button(goingOn(app), "Resume").click();
  await expect(button(app, "Run on these")).toBeDisabled();
  await app.getByLabel("Which is it to go on with?").selectOption(model.connection.baseUrl);
  await press(app, "Run on these");
  await finished(app, 2);
  expect(otherModel.all).toEqual([]);
});

test("a tab that lacks a key asks for it, and a failure opens the right connection", async ({
  app,
  model,
  otherModel,
  site,
}) => {
  model.answer = () => "yes";
  otherModel.answer = () => json(401, { error: { message: "Bad key" } });
  await connectBoth(app, model, otherModel);
  await openDialog(app);
  await app.getByLabel("Remember the key").check();
  await press(app, "Save");
  const tab = await app.context().newPage();
  await tab.goto(linkTo(site, JUDGED));
  await expect(tab.locator(".toolbar h2")).toHaveText(RECIPE.title);
  await press(tab, "Run");
  await expect(dialog(tab)).toContainText("does not have the key of “Hosted”");
  await expect(button(tab, "Run on these")).toBeDisabled();
  await press(tab, "Edit “Hosted”");
  await tab.getByLabel("API key").fill(KEYS[1]);
  await press(tab, "Save");
  await press(tab, "Run on these");
  await expect.poll(() => otherModel.requests.length).toBe(1);
  await skipToEnd(tab);
  await button(tab.locator(".result"), "Change the model").click();
  await expect(tab.getByLabel("Base URL")).toHaveValue(otherModel.connection.baseUrl);
  expectKeysApart(model, otherModel);
});

test("connections are renamed, removed and forgotten, each with its own key", async ({
  app,
  model,
  otherModel,
}) => {
  // One key may be good for two servers.
  await connectBoth(app, model, otherModel, KEYS[0]);
  await app.reload();
  await openDialog(app);
  await expect(app.getByLabel("API key")).toHaveValue(KEYS[0]);
  await press(app, "Edit “Hosted”");
  await expect(app.getByLabel("Base URL")).toHaveValue(otherModel.connection.baseUrl);
  await app.getByLabel("API key").fill(KEYS[1]);
  for (const [name, refusal] of [
    ["local", "already named"],
    ["At 127.0.0.1", "cannot hold the server’s host"],
  ]) {
    await field(dialog(app), "Name").fill(name);
    await press(app, "Save");
    await expect(dialog(app)).toContainText(refusal);
  }
  await field(dialog(app), "Name").fill("Judge");
  await press(app, "Save");

  await openDialog(app);
  await expect(dialog(app)).toContainText("Also used for “Hosted”");
  expect(await stored(app)).toContain(KEYS[1]);
  await press(app, "Remove “Judge” and its key");
  await expect(dialog(app).getByRole("radio")).toHaveCount(0);
  expect(await stored(app)).not.toContain(KEYS[1]);
  expect(await stored(app)).toContain(KEYS[0]);

  await press(app, "Add another connection");
  await fill(app, otherModel, KEYS[1]);
  await app.getByLabel("Remember the key").check();
  await press(app, "Save");
  await openDialog(app);
  await press(app, "Disconnect all");
  expectPrivate(await stored(app), model, otherModel);
});

test("a program passes named connections, and is refused without one", async ({
  app,
  model,
  otherModel,
}) => {
  model.answer = () => "GOOD TRUE";
  otherModel.answer = () => '{"score": 1}';
  const near = { ...model.connection, apiKey: KEYS[0] };
  const Hosted = { baseUrl: otherModel.connection.baseUrl, apiKey: KEYS[1] };
  const both = { ...near, connections: { Hosted } };
  const compare = (to) =>
    app.evaluate((given) => window.reflexion.compare(...given), [withCases("a"), to, ON_BOTH]);
  await expect(apiRun(app, near, JUDGED)).rejects.toThrow("no connection named “Hosted”");
  await expect(compare(near)).rejects.toThrow("no connection named “Hosted”");
  await expect(apiRun(app, { ...near, connections: [Hosted] })).rejects.toThrow("an object");
  expect(model.all).toEqual([]);

  expect(await apiRun(app, both, JUDGED)).toMatchObject({ outcome: "passed" });
  expect((await compare(both)).strategies).toMatchObject([
    { model: "tiny", connection: "default", solved: 1 },
    { model: "tiny", connection: "Hosted", solved: 0 },
  ]);
  expectKeysApart(model, otherModel);

  await otherModel.close();
  const failed = JSON.stringify(await apiRun(app, both, JUDGED));
  expect(failed).toContain("On the connection “Hosted”: Could not reach the server.");
  expectPrivate(failed, model, otherModel);
});

test("a key in a dropped recipe, or pasted into its YAML, is not kept", async ({ app }) => {
  const key = `sk-proj-${"a1B2".repeat(6)}`;
  const yaml = (word) => `# ${key}\nprompt: ${word} ${key}\nchecks: [{type: is-json}]\n`;
  await upload(app, "recipe.yaml", yaml("Dropped"));
  await expect(app.locator(".recipe")).toContainText("replaced by REMOVED_KEY");
  await press(app, "YAML");
  await expect(app.locator("#yaml")).toHaveValue(yaml("Dropped").replaceAll(key, "REMOVED_KEY"));
  await app.locator("#yaml").fill(yaml("Pasted"));
  await expect(app.locator("#yaml")).toHaveValue(yaml("Pasted").replaceAll(key, "REMOVED_KEY"));
  await expect.poll(async () => textIn(await share(app))).toContain("Pasted REMOVED_KEY");
});
