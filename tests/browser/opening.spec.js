// The first minute: what is painted before the WebAssembly, the run that plays by itself, the
// recipe that is one press away, and the gallery.

import { readFileSync } from "node:fs";

import {
  RECIPE,
  chooseExample,
  expect,
  openRecipe,
  press,
  ready,
  skipToEnd,
  trial,
  upload,
} from "./support/fixtures.js";
import { faultsOf } from "./support/inspect.js";
import { linkTo, test } from "./support/share.js";

const read = (path) => JSON.parse(readFileSync(new URL(`../../public/${path}`, import.meta.url)));
const INDEX = read("examples/index.json");
const WORDS = read("locales/en/ui.json");
const HEADLINE = WORDS["opening.headline"];
const SCREENS = [
  { width: 1280, height: 720 },
  { width: 360, height: 740 },
];

const recording = read("examples/order-json/recording.json");
const eventsOf = (record, type) => record.events.filter((event) => event.type === type);
const trialsOf = (record) => eventsOf(record, "trial-started").length;
const lessons = eventsOf(recording, "reflected").map((event) => event.lesson);

const position = (page) => page.getByLabel("Position in the run");
const play = (page) => page.locator(".transport .play");
const recipeButton = (page) => page.getByRole("button", { name: "Recipe", exact: true });
const task = (page) => page.getByLabel("Task", { exact: true });
const withMotion = (page) => page.emulateMedia({ reducedMotion: "no-preference" });

/** Keeps the WebAssembly, or other `files`, away until the function that it gives is called. */
async function holdBack(page, files = "**/*.wasm") {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(files, (route) => released.then(() => route.fallback()));
  return release;
}

/** Most of it is on the screen, with nothing in front of its middle. */
async function expectInSight(locator, timeout) {
  await expect(locator).toBeInViewport({ ratio: 0.9, timeout });
  const isOnTop = (element) => {
    const { x, y, width, height } = element.getClientRects()[0];
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  };
  await expect.poll(() => locator.evaluate(isOnTop), { timeout }).toBe(true);
}

test.describe("before the WebAssembly", () => {
  for (const viewport of SCREENS) {
    test(`at ${viewport.width} px the headline and the loop are there, and stay in place`, async ({
      page,
      site,
    }) => {
      await page.setViewportSize(viewport);
      const release = await holdBack(page);
      await page.goto(site.url, { waitUntil: "commit" });
      await expect(page.getByRole("heading", { name: HEADLINE })).toBeInViewport();
      await expect(page.locator(".node strong")).toHaveCount(4);
      const texts = await page
        .locator("[data-words]")
        .evaluateAll((all) => all.map((it) => [it.dataset.words, it.textContent]));
      for (const [code, text] of texts) expect(text.trim().replace(/\s+/g, " ")).toBe(WORDS[code]);

      await page.waitForFunction(() => document.fonts.status === "loaded");
      const places = () =>
        page.locator("hgroup h2, .node, .stage").evaluateAll((all) =>
          all.map((it) => {
            const { x, y, bottom } = it.getBoundingClientRect();
            return [x, y, bottom].map(Math.round);
          }),
        );
      const before = await places();
      release();
      await ready(page);
      await expect(page.getByRole("heading", { name: HEADLINE })).toBeInViewport();
      expect(await places()).toEqual(before);
    });
  }

  test("it has the reader's theme, and is never in the wrong language", async ({ page, site }) => {
    await page.addInitScript(() => {
      localStorage.setItem("reflexion.theme", "dark");
      localStorage.setItem("reflexion.language", "ko");
    });
    await holdBack(page);
    const release = await holdBack(page, "**/ko/ui.json*");
    await page.goto(site.url, { waitUntil: "commit" });
    await expect(page.locator(".node.actor")).toBeVisible();
    await expect(page.locator("body")).toHaveCSS("background-color", "rgb(14, 17, 24)");
    await expect(page.getByText(HEADLINE)).toBeHidden();
    release();
    await expect(page.getByText(read("locales/ko/ui.json")["opening.headline"])).toBeVisible();
  });

  test("it is left out where the page opens on something else", async ({ app, context, site }) => {
    const expectOnlyLogo = async (url) => {
      const page = await context.newPage();
      await holdBack(page);
      await page.goto(url, { waitUntil: "commit" });
      await expect(page.locator(".boot-notice img")).toBeVisible();
      await expect(page.getByText(HEADLINE)).toBeHidden();
      await page.close();
    };
    const link = linkTo(site, RECIPE);
    for (const url of [`${site.url}#/learn`, link, link.replace("/open/", "/embed/")]) {
      await expectOnlyLogo(url);
    }
    await upload(app, "recipe.json", RECIPE);
    await expect(task(app)).toHaveValue(RECIPE.prompt);
    await expectOnlyLogo(site.url);
  });

  test("a page that cannot start says so", async ({ browser, site }) => {
    const plain = await browser.newPage({ javaScriptEnabled: false });
    await plain.goto(site.url);
    await expect(plain.getByText(HEADLINE)).toBeVisible();
    await expect(plain.locator("noscript")).toBeInViewport();
    await plain.close();

    const page = await browser.newPage();
    await page.route("**/*.wasm", (route) => route.abort());
    await page.goto(site.url);
    await expect(page.getByText("could not start")).toBeVisible();
    await expect(page.getByText(HEADLINE)).toBeHidden();
    await page.close();
  });
});

test.describe("the opening run", () => {
  for (const viewport of SCREENS) {
    test(`at ${viewport.width} px it shows the failure, the lesson and plain retry, with no input`, async ({
      page,
      site,
    }) => {
      test.slow();
      await page.setViewportSize(viewport);
      await withMotion(page);
      await page.goto(site.url);
      await ready(page);
      const began = Date.now();
      const first = trial(page, 1);
      await expectInSight(first.locator(".verdicts .bad").first());
      await expect(page.locator(".caption")).toContainText("Trial 1 failed");
      await expect(first.locator(".lesson")).toHaveText(lessons[0]);
      await expectInSight(first.locator(".lesson"));
      const carried = (card) => card.locator(".added[data-piece=lessons] span");
      await expect(carried(trial(page, 2))).toHaveText(lessons[0]);
      await expectInSight(carried(trial(page, 2)));

      await expectInSight(page.locator(".versus-sentence"), 45_000);
      expect(Date.now() - began).toBeLessThan(45_000);
      const [own, retry] = ["Reflexion", "Plain retry"].map((name) =>
        page.getByRole("region", { name, exact: true }),
      );
      await expect(retry.locator(".trial")).toHaveCount(
        trialsOf(read("examples/order-json/retry.json")) - 1,
      );
      await expectInSight(retry.locator(".as-before.all").first());
      await expectInSight(carried(trial(own, trialsOf(recording))));
      await expectInSight(page.getByRole("heading", { name: HEADLINE }));
    });
  }

  test("the transport takes over, and a second visit waits", async ({ page, site }) => {
    await withMotion(page);
    await page.goto(site.url);
    await ready(page);
    await expect(play(page)).toHaveText("Pause");
    await press(page, "Step");
    await expect(position(page)).toHaveValue(/^[12]$/);
    await expect(play(page)).toHaveText("Play");
    await page.getByLabel("Speed").selectOption("8");
    await play(page).click();
    await expect(page.locator(".result")).toBeVisible();
    await expect(page.locator(".retry-offer")).toBeVisible();

    await page.reload();
    await ready(page);
    await expect(play(page)).toHaveText("Play");
  });

  test("it plays neither over a link, nor in an embed, nor behind another view", async ({
    site,
    visit,
  }) => {
    const link = linkTo(site, recording);
    for (const url of [link, link.replace("/open/", "/embed/"), `${site.url}#/library`]) {
      const page = await visit(url, { reducedMotion: "no-preference" });
      if (url.endsWith("library")) await page.getByRole("link", { name: "Playground" }).click();
      await expect(page.locator("main:not([aria-busy]) .invitation")).toBeVisible();
      await expect(play(page)).toHaveText("Play");
    }
  });

  test("under reduced motion it invites, and one press plays all of it", async ({ app }) => {
    await app.setViewportSize(SCREENS[1]);
    await expect(play(app)).toHaveText("Play");
    await expectInSight(app.getByRole("button", { name: "Watch the run" }));
    await app.getByLabel("Speed").selectOption("8");
    await press(app, "Watch the run");
    await expectInSight(app.locator(".versus-sentence"));
    expect(await faultsOf(app)).toEqual([]);
  });

  test("on a phone the stage stops following once the person scrolls", async ({ app }) => {
    await app.setViewportSize(SCREENS[1]);
    await app.getByLabel("Speed").selectOption("4");
    await press(app, "Watch the run");
    await trial(app, 1).locator(".answer").hover();
    await app.mouse.wheel(0, -2000);
    await expect(trial(app, 2).locator(".verdicts")).toHaveCount(1);
    await expect(app.locator(".stage")).toHaveJSProperty("scrollTop", 0);
  });

  test("Present ends on what plain retry did", async ({ app }) => {
    await press(app, "Present");
    await expect(app.locator(".present")).toBeFocused();
    await app.keyboard.press("End");
    const trials = trialsOf(read("examples/order-json/retry.json"));
    await expect(app.locator(".context")).toContainText(
      new RegExp(`Plain retry${trials} trials\\d+ tokens`),
    );
    await expect(app.locator(".context .versus-sentence")).toBeInViewport({ ratio: 1 });
  });
});

test.describe("the recipe", () => {
  const other = INDEX.at(-1);

  test("is closed beside a recording, and stays open once the person has opened it", async ({
    app,
  }) => {
    await expect(app.locator(".recipe")).toHaveCount(0);
    for (const name of ["Examples", "File", "Run it yourself", "Share"]) {
      await expect(app.getByRole("button", { name, exact: true })).toBeVisible();
    }
    await press(app, "New");
    await expect(task(app)).toHaveValue("");
    await chooseExample(app, other.title);
    await expect(app.getByRole("heading", { name: other.title })).toBeVisible();
    await expect(recipeButton(app)).toHaveAttribute("aria-expanded", "false");

    await recipeButton(app).click();
    await chooseExample(app, INDEX[0].title);
    await app.reload();
    await expect(app.getByLabel("Title")).toHaveValue(INDEX[0].title);
    await recipeButton(app).click();
    await expect(app.locator(".recipe")).toHaveCount(0);
  });

  test("takes the stage's place on a phone", async ({ app }) => {
    await app.setViewportSize(SCREENS[1]);
    await openRecipe(app);
    await expect(app.locator(".stage")).toBeHidden();
    await expect(app.getByRole("button", { name: "File", exact: true })).toBeInViewport();
    await recipeButton(app).click();
    await expect(app.locator(".stage")).toBeVisible();
    await expect(task(app)).toBeHidden();
  });

  test("can be written and played as docs/tutorial.md says", async ({ app }) => {
    await press(app, "New");
    await task(app).fill("Name a fruit.");
    await press(app, "Add a check");
    await app.getByLabel("Type of check").selectOption({ label: "Contains" });
    await app.getByLabel("Expected text").fill("mango");
    await app.getByText("You in the loop").click();
    for (const role of ["actor", "reflector"]) await app.getByLabel(`I play the ${role}`).check();
    await press(app, "Run");
    for (const [at, text] of ["apple", "The fruit must be mango.", "mango"].entries()) {
      await app.getByLabel(at % 2 ? "What caused" : "Your answer").fill(text);
      await press(app, "Send");
    }
    await skipToEnd(app);
    await expect(app.locator(".caption")).toHaveText("Passed at trial 2.");
  });

  test("leaves room for a whole trial at 1280×720", async ({ app }) => {
    await app.setViewportSize(SCREENS[0]);
    await position(app).fill("3");
    for (const part of [".pieces", ".answer", ".verdicts", ".lesson"]) {
      await expectInSight(trial(app, 1).locator(part));
    }
  });
});

test.describe("the gallery", () => {
  test("has a card for each example, under what it shows, and a card plays its run", async ({
    app,
  }) => {
    const groups = {
      recovery: "When a lesson works",
      failure: "When it fails",
      "false-pass": "When it fails",
      tie: "When retry is enough",
    };
    await press(app, "Examples");
    await expect(app.locator(".gallery li")).toHaveCount(INDEX.length + 1);
    for (const { title, blurb, shows, passes } of INDEX) {
      const group = app.locator(".gallery section", { hasText: groups[shows] });
      const card = group.locator("li", { has: app.getByText(title, { exact: true }) });
      await expect(card).toContainText(blurb);
      const failed = await card
        .getByRole("img")
        .evaluateAll((marks) => marks.map((mark) => mark.ariaLabel.endsWith("Failed")));
      const trials = [...(passes?.loop ?? []), ...(passes?.retry ?? [])];
      expect(failed, title).toEqual(trials.map((passed) => !passed));
    }
    for (const viewport of SCREENS) {
      await app.setViewportSize(viewport);
      expect(await faultsOf(app)).toEqual([]);
    }
    await app.keyboard.press("Escape");
    await chooseExample(app, INDEX.at(-1).title);
    await expect(play(app)).toHaveText("Pause");
    await expect(play(app)).toBeFocused();
    await expect(trial(app, 1)).toBeVisible();
  });

  test("that does not come can be asked for again", async ({ app }) => {
    await app.route("**/examples/index.json", (route) => route.abort(), { times: 1 });
    await press(app, "Examples");
    await expect(app.getByRole("dialog")).toContainText("Could not load examples/index.json");
    await press(app, "Try again");
    await expect(app.locator(".gallery li")).toHaveCount(INDEX.length + 1);
  });

  test("an example that is no longer bundled gives way, and a draft of it still opens", async ({
    app,
  }) => {
    const { id, title } = INDEX.at(-1);
    const comeBackWithoutIt = async () => {
      await app.route(`**/examples/${id}/*`, (route) => route.fulfill({ status: 404 }));
      await app.reload();
      await ready(app);
      await expect(app.locator(".toast")).toHaveCount(0);
      await app.unrouteAll();
    };
    await chooseExample(app, title);
    await comeBackWithoutIt();
    await expect(app.getByRole("heading", { name: HEADLINE })).toBeVisible();
    await skipToEnd(app);
    await expect(app.locator(".trial")).toHaveCount(trialsOf(recording));

    await chooseExample(app, title);
    await openRecipe(app);
    await task(app).fill("My own words");
    await app.getByRole("link", { name: "Library" }).click();
    await app.getByRole("region", { name: "Recipes" }).getByText(title).click();
    await comeBackWithoutIt();
    await expect(task(app)).toHaveValue("My own words");
    await expect(app.locator(".stale")).toHaveCount(0);
  });
});
