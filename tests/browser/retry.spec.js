// Plain retry beside a run: live for a person's own, and recorded for an example.

import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { openLog, store } from "../../scripts/lib/recording.js";
import {
  RECIPE,
  connect,
  expect,
  exportRetry,
  fillConnection,
  prepare,
  press,
  ready,
  runToEnd,
  skipToEnd,
  test,
  trial,
  uncached,
  upload,
} from "./support/fixtures.js";
import { faultsOf } from "./support/inspect.js";
import { held, json } from "./support/model.js";
import { share } from "./support/share.js";

const TRY = "Try plain retry beside it (up to 2 calls)";
const SHOW = "Show plain retry beside it";

const offer = (page) => page.locator(".retry-offer");
const board = (page) => page.getByRole("region", { name: "This run compared with plain retry" });
const row = (page, name) => board(page).getByRole("row").filter({ hasText: name });
const column = (page, name) => page.getByRole("region", { name, exact: true });
const sentence = (page) => page.locator(".versus-sentence");

/** A run that fails, reflects and passes, in three calls. */
async function recover(page, model, changes) {
  await prepare(page, model, changes);
  model.script("no", "Agree.", "yes");
  await runToEnd(page);
}

async function reload(page) {
  await page.reload();
  await ready(page);
}

async function expectMarks(page, name, marks) {
  const labels = () =>
    row(page, name)
      .getByRole("img")
      .evaluateAll((all) => all.map((mark) => mark.ariaLabel.split(": ")[1]));
  await expect.poll(labels).toEqual(marks);
}

test("one press runs plain retry from the same first attempt, and it comes back with the run", async ({
  app,
  model,
}) => {
  await recover(app, model, { roles: { actor: { max_tokens: 50 } } });
  model.script("never", "nope");
  await app.getByRole("button", { name: TRY }).dblclick();
  await expect(sentence(app)).toHaveText(
    "Here Reflexion solved the task at trial 2, and plain retry did not solve it.",
  );
  await expect(board(app)).toBeFocused();
  await expect(board(app)).toContainText("One run proves little.");
  await expect(row(app, "Reflexion")).toContainText(/Passed.*30 tokens/);
  await expect(row(app, "Plain retry")).toContainText(/Failed.*30 tokens/);
  const first = model.requests[0].body;
  expect(model.requests.slice(3).map(({ body }) => body)).toEqual([first, first]);
  await expect(trial(app, 1)).toHaveCount(1);
  await expect(trial(column(app, "Plain retry"), 3)).toContainText("nope");
  await expect(column(app, "Plain retry").getByRole("button", { name: /Rewrite/ })).toHaveCount(0);

  await reload(app);
  await expect(sentence(app)).toContainText("plain retry did not");
  await press(app, "Hide plain retry");
  await expect(app.locator(".branches")).toHaveCount(0);
  await press(app, SHOW);
  await expect(sentence(app)).toBeVisible();

  await app.getByRole("link", { name: "Library" }).click();
  const runs = app.getByRole("region", { name: "Runs" }).getByRole("listitem");
  await expect(runs).toHaveText([/From another run's first attempt · Plain retry/, /Reflexion/]);
  await runs.first().getByRole("button", { name: "Delete" }).click();
  await app.getByRole("link", { name: "Playground", exact: true }).click();
  await expect(offer(app)).toContainText(TRY);
  expect(model.requests).toHaveLength(5);
});

test("the two keep step, and a win of plain retry is told as one", async ({ app, model }) => {
  await prepare(app, model);
  model.script("no", "Agree.", "never", "Do agree.", "yes", "oh yes");
  await runToEnd(app);
  await press(app, TRY);
  await expect(sentence(app)).toHaveText(
    "Here plain retry did better: it solved the task at trial 2, and Reflexion only at trial 3.",
  );
  await app.getByLabel("Position in the run").fill("5");
  for (const name of ["Reflexion", "Plain retry"]) {
    await expectMarks(app, name, ["Failed", "Unfinished"]);
  }
  await expect(sentence(app)).toHaveCount(0);
  await press(app, "Step");
  await expectMarks(app, "Reflexion", ["Failed", "Failed"]);
  await expectMarks(app, "Plain retry", ["Failed", "Passed"]);
  await app.getByLabel("Position in the run").fill("2");
  await expectMarks(app, "Plain retry", ["Failed"]);
});

test("Stop, a reload and an error each leave it to be continued, and nothing goes on by itself", async ({
  app,
  model,
}) => {
  await recover(app, model);
  const [stopped, reloaded] = [held("hm"), held("well")];
  const goOn = () => board(app).getByRole("button", { name: "Continue" }).click();
  model.script("never", stopped, reloaded, json(400, { error: { message: "Refused." } }), "yes");
  await press(app, TRY);
  await expect(trial(column(app, "Plain retry"), 3)).toContainText("hm");
  await board(app).getByRole("button", { name: "Stop" }).click();
  await stopped.aborted;
  await expect(sentence(app)).toContainText("did not finish");

  await goOn();
  await reloaded.arrival;
  await reload(app);
  await expect(sentence(app)).toContainText("did not finish");
  expect(model.requests).toHaveLength(6);
  await goOn();
  await expect(board(app)).toContainText("Refused.");
  await goOn();
  await expect(sentence(app)).toContainText("plain retry later, at trial 3");
  await expect(trial(column(app, "Plain retry"), 2)).toContainText("never");
  expect(model.requests).toHaveLength(8);
});

test("opening something else stops it", async ({ app, model }) => {
  await recover(app, model);
  const slow = held("hm");
  model.script(slow);
  await press(app, TRY);
  await slow.arrival;
  await press(app, "New");
  await slow.aborted;
  await expect(board(app)).toHaveCount(0);
});

test("a second tab finds the one that the first has made", async ({ app, model, site }) => {
  await recover(app, model);
  const other = await app.context().newPage();
  await other.goto(site.url);
  await expect(offer(other)).toContainText(TRY);
  model.script("yes");
  await press(app, TRY);
  await expect(sentence(app)).toContainText("did just as well");
  await press(other, TRY);
  await expect(sentence(other)).toContainText("did just as well");
  expect(model.requests).toHaveLength(4);
});

test("it asks nobody when it is stuck, and says that the run had help", async ({ app, model }) => {
  await prepare(app, model, { ask_for_hints: true, stop: { max_trials: 4, repeats: 2 } });
  model.script("no", "Agree.", "yes", "no");
  await press(app, "Run");
  await app.locator(".turn textarea").fill("Just agree.");
  await app.keyboard.press("Control+Enter");
  await skipToEnd(app);
  await offer(app).getByRole("button").click();
  await expect(sentence(app)).toContainText("plain retry did not solve it");
  await expect(board(app)).toContainText("A person helped this run");
  await expectMarks(app, "Plain retry", ["Failed", "Failed"]);
});

test("it is offered only where it means something", async ({ app, model }) => {
  test.slow();
  await connect(app, model.connection);
  for (const [changes, turns, offers] of [
    [{ strategy: "feedback" }, ["no", "yes"], 1],
    [{}, ["yes"], 0],
    [{ strategy: "retry" }, ["no", "yes"], 0],
    [{ exercise: { instructions: "Agree." } }, ["no", "Agree.", "yes"], 1],
  ]) {
    await upload(app, "recipe.json", { ...RECIPE, ...changes });
    await press(app, "Dismiss");
    model.script(...turns);
    await runToEnd(app);
    await expect(offer(app)).toHaveCount(offers);
  }

  // The author of an exercise has it, and an attendee does not.
  await app.goto(await share(app));
  await expect(app.locator(".result")).toHaveCount(0);
  model.script("no", "Agree.", "yes");
  await runToEnd(app);
  await expect(app.getByRole("button", { name: "Hand in" }).first()).toBeVisible();
  await expect(offer(app)).toHaveCount(0);
});

test.describe("the opening example", () => {
  test.use(uncached);
  const provenance = JSON.parse(
    readFileSync(new URL("../../public/examples/order-json/provenance.json", import.meta.url)),
  );

  /** Opens it as if it had `retry` as a recording, or had none. Gives the requests for that file. */
  async function open(page, site, retry) {
    const asked = [];
    const json = { ...provenance, retry: retry && { sha256: "" } };
    await page.route("**/order-json/provenance.json", (route) => route.fulfill({ json }));
    await page.route("**/retry.json", (route) => {
      asked.push(route.request().url());
      return route.fulfill({ body: retry });
    });
    await page.goto(site.url);
    await ready(page);
    await expect(offer(page)).toHaveCount(0);
    await page.getByLabel("Position in the run").press("End");
    return asked;
  }

  test("without a recording of it, it runs live, and says that the model is another", async ({
    page,
    site,
    model,
  }) => {
    const asked = await open(page, site);
    await expect(offer(page)).toContainText("It needs a model.");
    await fillConnection(page, model.connection);
    await press(page, "Save");
    await expect(offer(page)).toContainText("Not a fair comparison: plain retry uses tiny");
    model.answer = () => "{}";
    await offer(page).getByRole("button").click();
    await expect(sentence(page)).toContainText("plain retry did not solve it");
    await expect(board(page)).toContainText("Not a fair comparison: plain retry uses tiny");
    expect(asked).toEqual([]);
  });

  test("with a recording of it, one press shows that, on any screen and with no model", async ({
    page,
    otherModel,
    site,
    context,
  }) => {
    test.slow();
    await open(page, site);
    await connect(page, otherModel.connection);
    otherModel.answer = () => "{}";
    await offer(page).waitFor();
    const retry = await exportRetry(page);
    const calls = otherModel.requests.length;
    await page.evaluate(() => localStorage.clear());

    const visitor = await context.newPage();
    const asked = await open(visitor, site, retry);
    await expect(offer(visitor)).toContainText(SHOW);
    expect(asked).toEqual([]);
    await press(visitor, SHOW);
    await expect(sentence(visitor)).toContainText("plain retry did not solve it");
    await expect(column(visitor, "Plain retry")).toContainText("Recording · ");
    expect([asked.length, otherModel.requests.length]).toEqual([1, calls]);
    for (const [width, height] of [
      [1280, 720],
      [360, 740],
    ]) {
      await visitor.setViewportSize({ width, height });
      await visitor.getByLabel("Position in the run").press("Home");
      await expect(sentence(visitor)).toHaveCount(0);
      await visitor.getByLabel("Position in the run").press("End");
      await expect(board(visitor)).toBeInViewport({ ratio: 0.99 });
      expect(await faultsOf(visitor)).toEqual([]);
    }

    const mixed = await context.newPage();
    await open(mixed, site, JSON.stringify({ ...JSON.parse(retry), retry_of: "another" }));
    await press(mixed, SHOW);
    await expect(mixed.locator(".toast")).toContainText("belongs to another run");
  });
});

test("the recorder counts the runs of all its sittings, and keeps no retry of an earlier run", async () => {
  const [file, folder] = ["runs.jsonl", "example"].map((name) => test.info().outputPath(name));
  const run = { case: 1, outcome: "Failed", trials: 3 };
  const place = async (recipe, model) => (await openLog(file, "id", recipe, model)).add(run);
  writeFileSync(file, "");
  expect(await place(RECIPE, "tiny")).toBe(1);
  expect(await place(RECIPE, "large")).toBe(1);
  expect(await place({ ...RECIPE, prompt: "Say no." }, "tiny")).toBe(2);
  expect(await (await openLog(file, "another", RECIPE, "tiny")).add(run)).toBe(1);

  mkdirSync(folder);
  const keys = () => Object.keys(JSON.parse(readFileSync(join(folder, "provenance.json"))));
  await store(folder, "run", {}, "retry");
  expect([keys(), readdirSync(folder).length]).toEqual([["sha256", "retry"], 3]);
  await store(folder, "later run", {});
  expect([keys(), readdirSync(folder).length]).toEqual([["sha256"], 2]);
});
