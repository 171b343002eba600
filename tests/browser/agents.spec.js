// The actors that take many steps, and tree search, as the stage shows them.

import {
  download,
  expect,
  openExample,
  prepare,
  press,
  ready,
  runToEnd,
  skipToEnd,
  test,
  trial,
  upload,
} from "./support/fixtures.js";
import { DONE, delta, finish, json, stream } from "./support/model.js";
import { faultsOf } from "./support/inspect.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const sources = {
  documents: [
    { title: "Red Kite", text: "Red Kite is a barge that was built by Ola Brandt." },
    {
      title: "Ola Brandt",
      text: `Ola Brandt built barges on the river for forty years, ${MARKUP}.\n\nShe was born in Tolby.`,
    },
  ],
};
const caption = (page) => page.locator(".caption");
const place = (page, name) =>
  page.locator(".place", { has: page.getByText(name, { exact: true }) });

/** The captions of the next `count` steps, from the start. */
async function stepThrough(page, ...captions) {
  await page.getByLabel("Position in the run").press("Home");
  for (const expected of captions) {
    await page.keyboard.press("PageDown");
    await expect(caption(page)).toContainText(expected);
  }
}

test("ReAct searches, is helped past a malformed action, and is replayed move by move", async ({
  app,
  model,
}) => {
  model.script(
    "Thought: Find the barge.\nAction: Search[Red Kite]\nObservation: It was built in Rome.",
    "I should google it.",
    "Action: Search[Ola Brandt]",
    "Action: Lookup[born]",
    "Thought: Found it.\nAction: Finish[Tolby]",
  );
  await prepare(app, model, {
    actor: "react",
    sources,
    checks: [{ type: "exact-match", value: "tolby" }],
  });
  await runToEnd(app);
  const moves = trial(app, 1).locator(".moves > li");
  await expect(moves).toHaveCount(5);
  await expect(moves.nth(1).locator(".observation.warn")).toContainText("That is not an action.");
  await expect(moves.nth(2)).toContainText(MARKUP);
  await expect(moves.nth(3)).toContainText("(Result 1 of 1) She was born in Tolby.");
  await expect(app.locator(".result")).toContainText("Passed");
  expect(model.requests[1].text).not.toContain("Rome");

  await stepThrough(app, "move 1: Search[Red Kite]", "move 2: the reply has no action.");
  await expect(moves).toHaveCount(2);
  await moves.nth(1).getByRole("button", { name: "2" }).click();
  await expect(app.getByRole("dialog")).toContainText(
    "Observation: (Red Kite) Red Kite is a barge",
  );
});

test("a person plays the household by clicking and typing, with no model", async ({ app }) => {
  const value = { seed: 3, task: "heat", places: 6 };
  await upload(app, "recipe.json", {
    prompt: "Do it.",
    actor: "react",
    checks: [{ type: "household", value }],
  });
  await press(app, "Dismiss");
  await press(app, "Play it yourself");
  await expect(app.locator(".place")).toHaveCount(6);
  await expect(app.locator(".thing")).toHaveCount(0);
  const [, thing, target] = /^heat the (\w+) and put it \w+ the (\w+)$/.exec(
    await app.locator(".room-card h3").textContent(),
  );

  let made = 0;
  const move = async (action) => {
    await action;
    await expect(app.locator(".moves .observation")).toHaveCount(++made);
    await app.getByLabel("Your action").waitFor();
  };
  const type = async (text) => {
    await app.getByLabel("Your action").fill(text);
    await app.keyboard.press("Enter");
  };
  const click = (name) => app.locator(".room").getByRole("button", { name }).click();
  await move(type("dance"));
  await expect(app.locator(".observation.warn")).toContainText("That is not a command.");
  for (const name of await app.locator(".place b").allTextContents()) {
    await move(click(`go to ${name}`));
    if ((await place(app, name).getAttribute("data-status")) === "closed")
      await move(click(`open ${name}`));
    await expect(place(app, name)).toHaveAttribute("data-status", /^(searched|empty)$/);
    await expect(place(app, name)).toHaveAttribute("aria-current", "location");
    if (await place(app, name).getByText(thing).count()) break;
  }
  await move(click(`take ${thing}`));
  await app.reload();
  await ready(app);
  await press(app, "Continue");
  await move(type("go to the microwave"));
  await move(press(app, `heat ${thing} with microwave`));
  await expect(app.locator(".agent")).toHaveText(`hot ${thing}`);
  await move(click(`go to ${target}`));
  if (await app.getByRole("button", { name: `open ${target}` }).count())
    await move(click(`open ${target}`));
  await click(`put ${thing}`);
  await skipToEnd(app);
  await expect(caption(app)).toHaveText("Passed at the first trial.");
  await expect(app.locator("[data-figure=calls] dd")).toHaveText("0");
  await expect(app.locator(".stale")).toHaveCount(0);
});

test("a household trial that goes in circles is classed, and can be forked", async ({
  app,
  model,
}) => {
  model.answer = ({ text }) =>
    text.includes("Failures:") ? "Search first." : "Action: put unicorn on moon";
  await prepare(app, model, {
    actor: "react",
    checks: [{ type: "household" }],
    stop: { max_trials: 2 },
  });
  await runToEnd(app);
  await expect(trial(app, 1).locator(".moves > li")).toHaveCount(4);
  await expect(trial(app, 1).locator(".verdicts")).toContainText(
    "four times running. Hallucination: action 1",
  );
  expect(model.requests[5].text).toContain("- Search first.");

  await trial(app, 2).getByRole("button", { name: "Rewrite this attempt" }).click();
  await app.getByRole("dialog").getByRole("textbox").fill("look");
  await app.getByRole("dialog").locator(".primary").click();
  await expect(app.locator(".branch").last()).toContainText("Inefficient planning");
});

const draft = (answer, references) =>
  JSON.stringify({
    answer,
    reflection: { missing: "The builder.", superfluous: "The guess." },
    search_queries: ["Red Kite barge"],
    references,
  });
const called = (args) =>
  stream(
    delta({ tool_calls: [{ function: { name: "submit", arguments: args } }] }),
    finish(),
    DONE,
  );
const RESEARCH = { actor: "researcher", rounds: 1, sources, checks: [], strategy: "single" };

test("the researcher answers by tool call, and an invented citation fails", async ({
  app,
  model,
}) => {
  model.script(
    called('{"answer": 1}'),
    called(draft("A boat.")),
    called(draft("By Ola [1], of oak [2].", ["Red Kite", "Oak Barges"])),
  );
  await prepare(app, model, RESEARCH);
  await runToEnd(app);
  expect(model.requests[0].body.tool_choice.function.name).toBe("submit");
  const card = trial(app, 1);
  await expect(card.locator(".asked-again")).toHaveCount(1);
  await expect(card.locator(".critique").first().locator("dd")).toHaveText([
    "The builder.",
    "The guess.",
    "Red Kite barge",
  ]);
  await expect(card.locator(".searches .passages b").first()).toHaveText("Red Kite");
  await expect(card.locator(".answer .failure")).toHaveText("[2] Oak Barges");
  await expect(card.locator(".verdicts")).toContainText("which was never retrieved");
  await stepThrough(app, "has a draft", "“Red Kite barge” finds", "has revised", "failed on");
});

test("on a server without tools, the researcher answers in prompted JSON", async ({
  app,
  model,
}) => {
  model.script(
    json(400, { error: { message: "tiny does not support tools" } }),
    "Here: " + draft("A boat."),
    draft("By Ola [1].", ["Red Kite"]),
  );
  await prepare(app, model, RESEARCH);
  await runToEnd(app);
  expect(model.requests.map(({ body }) => "tools" in body)).toEqual([true, false, false]);
  await expect(trial(app, 1)).toContainText("has no tool calls");
  await expect(app.locator(".result")).toContainText("Passed");
});

test("a grounded judge shows the passages that it was given", async ({ app, model }) => {
  model.script("Ola Brandt was born in Rome.", '{"score": 0, "reason": "She was born in Tolby."}');
  const checks = [{ type: "llm-rubric", value: "It is true.", grounded: true }];
  await prepare(app, model, { prompt: "Who built Red Kite?", strategy: "single", sources, checks });
  await runToEnd(app);
  expect(model.requests.map(({ text }) => text.includes("born in Tolby"))).toEqual([false, true]);
  await app.locator(".evidence summary", { hasText: "born in Tolby" }).click();
  await expect(app.locator(".evidence [open] p")).toHaveText("She was born in Tolby.");
});

test("a plan is a checklist, and a step that fails has its own small loop", async ({
  app,
  model,
}) => {
  const [good, bad] = ['{"score": 1}', '{"score": 0, "reason": "No verb."}'];
  model.script(
    "1. Pick a word\n2. Say it",
    "yes",
    good,
    "hm",
    bad,
    "Use a verb.",
    "I say yes",
    good,
    "Yes, yes.",
  );
  await prepare(app, model, { actor: "planner" });
  await runToEnd(app);
  const steps = app.locator(".plan > li");
  const standing = () => steps.evaluateAll((all) => all.map((step) => step.dataset.standing));
  expect(await standing()).toEqual(["done", "done"]);
  await steps.nth(1).locator("summary").click();
  await expect(steps.nth(1).getByRole("article", { name: "Try 1" })).toContainText("Use a verb.");
  await expect(app.locator("[data-figure=calls] dd")).toHaveText("9");

  const { text } = await download(app, app.getByRole("button", { name: "Export run" }));
  await upload(app, "plan.run.json", text);
  await expect(app.locator(".toast")).toContainText("Imported plan.run.json");
  await stepThrough(
    app,
    "the plan has 2 steps",
    "Step 1 of the plan",
    "passes",
    "Step 2",
    "failed on",
    "a lesson",
  );
  expect(await standing()).toEqual(["done", "begun"]);
  await expect(app.locator(".node.active strong")).toHaveText("Reflector");
});

test("the tree is drawn as it grows, with scores, visits and the chosen path", async ({
  app,
  model,
}) => {
  model.script("a", "root lesson", "x", "weak lesson", "a b", "strong lesson", "a b c");
  const checks = ["a", "b", "c"].map((value) => ({ type: "contains", value }));
  await prepare(app, model, { strategy: "tree-search", checks, stop: { max_trials: 6 } });
  await runToEnd(app);
  await expect(app.locator(".tree-node b")).toHaveText(
    ["33%", "0", "66%", "100%"].map((score) => RegExp(`^${score}`)),
  );
  await expect(app.locator(".tree-node").first()).toContainText("4 visitsmean 0.50");
  await expect(app.locator(".tree-node.on-path i")).toHaveText(["1", "3", "4"]);
  await expect(app.locator(".notes li span")).toHaveText(["root lesson", "strong lesson"]);
  await stepThrough(app, "has answered");
  await expect(app.locator(".tree-node")).toHaveCount(1);
});

for (const [width, height, colorScheme] of [
  [360, 740, "dark"],
  [1280, 720, "light"],
]) {
  test(`at ${width} px, ${colorScheme}, the agents' recordings fit and axe finds nothing serious`, async ({
    app,
  }) => {
    await app.emulateMedia({ colorScheme });
    for (const title of ["household", "Two hops", "Research", "Plan, then", "tree search"]) {
      await app.setViewportSize({ width: 1280, height });
      await openExample(app, title);
      await app.setViewportSize({ width, height });
      await skipToEnd(app);
      expect(await faultsOf(app), title).toEqual([]);
    }
  });
}

test("the room follows commands that a person has rewritten", async ({ app }) => {
  await openExample(app, "household");
  await skipToEnd(app);
  await expect(place(app, "drawer")).toHaveAttribute("data-status", "closed");
  await app.getByRole("button", { name: "Rewrite this attempt" }).last().click();
  await app.getByRole("dialog").getByLabel("Attempt").fill("go to drawer");
  await press(app, "Continue from here");
  await app.locator(".branches").waitFor();
  await skipToEnd(app);
  await expect(place(app, "drawer")).toHaveAttribute("aria-current", "location");
});
