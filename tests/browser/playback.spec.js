// The bundled recordings, the transport, and how the page holds up on any screen.

import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";

import { GOALS, passesOf } from "../../scripts/lib/goals.js";
import { expect, openExample, openRecipe, press, ready, test, trial } from "./support/fixtures.js";
import { faultsOf } from "./support/inspect.js";

const fileAt = (path) => new URL(`../../public/examples/${path}`, import.meta.url);
const bundled = (path) => readFileSync(fileAt(path), "utf8");
const hashOf = (path) =>
  existsSync(fileAt(path)) ? createHash("sha256").update(bundled(path)).digest("hex") : undefined;
const caption = (page) => page.locator(".caption");

const withMotion = (page) => page.emulateMedia({ reducedMotion: "no-preference" });

test("the page opens on a recording that fails, reflects and passes, asking nothing of anyone", async ({
  page,
  site,
}) => {
  const asked = [];
  page.on("request", (request) => asked.push(request.url()));
  await page.goto(site.url);
  await ready(page);
  await withMotion(page);
  await expect(page.locator(".source")).toHaveText(
    /^Recording · smollm3:3b · \d{4}-\d\d-\d\d · chosen from \d+ runs?$/,
  );
  await page.getByLabel("Speed").selectOption("8");
  await press(page, "Watch the run");
  await expect(page.locator(".result")).toContainText(/Passed.*It passes the hidden checks/);
  await expect(trial(page, 1).locator(".badge")).toContainText("failure");
  await expect(trial(page, 1).locator(".lesson")).not.toBeEmpty();
  expect(asked.filter((url) => !url.startsWith(site.url) || url.includes("worker"))).toEqual([]);
});

for (const { id, title, shows, passes } of JSON.parse(bundled("index.json"))) {
  test(`the recording of ${id} is the recorder's, and is of the example as it stands`, async ({
    app,
  }) => {
    const { sha256, runs, retry } = JSON.parse(bundled(`${id}/provenance.json`));
    expect(hashOf(`${id}/recording.json`)).toBe(sha256);
    expect(hashOf(`${id}/retry.json`)).toBe(retry?.sha256);
    await openExample(app, title);
    await expect(app.locator(".source")).toContainText(`chosen from ${runs.length} run`);
    await app.getByLabel("Position in the run").press("End");
    await expect(app.locator(".result")).toBeVisible();
    await expect(app.locator(".stale")).toHaveCount(0);

    // Its card in the gallery says what really happened.
    const loop = passesOf(bundled(`${id}/recording.json`));
    expect(passes).toEqual({ loop, retry: retry && passesOf(bundled(`${id}/retry.json`)) });
    const outcome = await app.locator(".result .badge").innerText();
    expect(GOALS[shows].fits({ outcome, trials: loop.length }), outcome).toBe(true);
    expect(Boolean(passes.retry?.slice(0, loop.length).includes(true))).toBe(shows === "tie");
    if (retry) {
      await press(app, "Show plain retry beside it");
      await expect(app.locator(".versus-sentence")).toContainText(/plain retry/i);
      await expect(app.locator(".versus")).not.toContainText("Not a fair comparison");
    }
  });
}

test("all examples but the one exercise have several cases", () => {
  const count = ({ id }) => JSON.parse(bundled(`${id}/recipe.json`)).cases?.length ?? 1;
  const few = JSON.parse(bundled("index.json")).filter((example) => count(example) < 3);
  expect(few.map(({ id }) => id)).toEqual(["korean-currency"]);
});

test("an edited example says that its recording no longer applies", async ({ app }) => {
  await openRecipe(app);
  await press(app, "Next case");
  await expect(app.locator(".stale")).toContainText("not the case that is shown");
  await app.getByRole("button", { name: /^Show case/ }).click();
  await app.getByLabel("Trials, at most").fill("2");
  await expect(app.locator(".stale")).toContainText("its recording no longer applies");
  await press(app, "Restore the example");
  await expect(app.locator(".stale")).toHaveCount(0);
});

test("buttons, keys and the scrubber move through the steps", async ({ page: app, site }) => {
  await app.goto(site.url);
  await ready(app);
  await withMotion(app);
  await openRecipe(app);
  const active = app.locator(".node.active strong");
  await press(app, "Step");
  await expect(caption(app)).toHaveText("Trial 1: the actor has answered.");
  await expect(app.locator(".verdicts")).toHaveCount(0);
  await app.keyboard.press("PageDown");
  await expect(caption(app)).toContainText("Trial 1 failed on");
  await app.keyboard.press("PageUp");
  await expect(caption(app)).toHaveText("Trial 1: the actor has answered.");
  await app.keyboard.press("ArrowRight");
  await expect(caption(app)).toContainText("Trial 1 failed on");
  await expect(active).toHaveText("Evaluator");
  await press(app, "Back");
  await expect(active).toHaveText("Actor");

  await app.getByLabel("Position in the run").fill("2.5");
  await expect(caption(app)).toHaveText("Trial 1 failed. The reflector is working out why.");
  await expect(app.locator(".parcel")).toContainText("failure");
  const half = await trial(app, 1).locator(".lesson").innerText();
  await app.keyboard.press("ArrowRight");
  await expect(caption(app)).toContainText("has written a lesson");
  const whole = await trial(app, 1).locator(".lesson").innerText();
  expect(whole.startsWith(half) && half.length > 0 && half.length < whole.length).toBe(true);

  await app.keyboard.press("Home");
  await expect(app.locator(".trial")).toHaveCount(0);
  await app.keyboard.press("Space");
  await expect(app.getByRole("button", { name: "Pause" })).toBeVisible();
  await app.keyboard.press("Space");
  await app.getByLabel("Title").press("End");
  await app.keyboard.press("Space");
  await expect(app.getByRole("button", { name: "Play", exact: true })).toBeVisible();
  await expect(app.locator(".result")).toHaveCount(0);
});

test("with reduced motion nothing is animated", async ({ page, site }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.goto(site.url);
  await page.getByLabel("Position in the run").fill("2.5");
  await expect(page.locator(".node.busy")).toBeVisible();
  expect(await page.evaluate(() => document.getAnimations().length)).toBe(0);
});

test("the theme can be switched, and is remembered", async ({ app }) => {
  await press(app, "Language and settings");
  await press(app, "Switch between light and dark");
  await app.reload();
  await expect(app.locator("body")).toHaveCSS("background-color", "rgb(14, 17, 24)");
});

// The tours of access.spec.js take the phone and the projector.
for (const [width, height, colorScheme] of [
  [900, 700, "dark"],
  [1920, 1080, "light"],
]) {
  test(`at ${width} px, ${colorScheme}, nothing overflows and axe finds nothing serious`, async ({
    page,
    site,
  }) => {
    await page.setViewportSize({ width, height });
    await page.emulateMedia({ colorScheme });
    await page.goto(site.url);
    await ready(page);
    const inspect = async (view) => expect(await faultsOf(page), view).toEqual([]);

    await inspect("opening");
    await page.keyboard.press("End");
    await inspect("finished");
    await trial(page, 2).getByRole("button", { name: "see the whole prompt" }).click();
    await inspect("prompt");
    await page.keyboard.press("Escape");
    await openRecipe(page);
    await page.locator(".check .entry").first().click();
    await page.getByText("Actor: prompt and model").click();
    await page.getByLabel("Trials, at most").fill("0");
    await press(page, "YAML");
    await expect(page.getByLabel("The recipe as YAML")).toBeEnabled();
    await inspect("forms");
    await press(page, "Connect a model");
    await inspect("connection");
    await page.keyboard.press("Escape");
    await page.getByRole("link", { name: "Library" }).click();
    await expect(page.locator(".library li")).toHaveCount(1);
    await inspect("library");
    await page.getByRole("link", { name: "Compare" }).click();
    await expect(page.locator("main:not([aria-busy]) .sentence")).toBeVisible();
    await inspect("results");
    await press(page, "Paste");
    await page.getByLabel("Rows from").fill("note,__expected\nRoom 1,is-json");
    await expect(page.getByRole("cell", { name: "Room 1", exact: true })).toBeVisible();
    await inspect("cases");
  });
}

test("the page's policy refuses inline script", async ({ browser, site }) => {
  const page = await browser.newPage();
  await page.goto(site.url);
  const policy = await page.locator("meta[http-equiv]").getAttribute("content");
  expect(policy).toContain("script-src 'self' 'wasm-unsafe-eval';");
  await expect(page.addScriptTag({ content: "window.ran = true" })).rejects.toThrow(
    /Content Security Policy/,
  );
  await page.close();
});
