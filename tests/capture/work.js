// A sitting that fills every store and logs many kinds of event.

import { byDifficulty, openCompare, runComparison, withCases } from "../browser/support/compare.js";
import {
  RECIPE,
  download,
  expect,
  press,
  ready,
  runToEnd,
  skipToEnd,
  upload,
} from "../browser/support/fixtures.js";
import { held, json } from "../browser/support/model.js";
import { goTo, saved } from "../browser/support/work.js";

const PARCEL = {
  title: "Parcel 소포",
  description: "Every kind of setting: # not a comment.",
  system: "Be brief.",
  prompt: "Give the weight as JSON.\nNote: {{note}}",
  checks: [
    {
      type: "contains-json",
      name: "shape",
      weight: 2,
      value: { type: "object", required: ["grams"], properties: { grams: { type: "integer" } } },
    },
    { type: "not-regex", value: "\\bkilo\\b" },
  ],
  memory: { kind: "notebook", size: 2 },
  stop: { max_trials: 4, tokens: 9000 },
  roles: { actor: { temperature: 0.5, max_tokens: 200 }, reflector: { prompt: "Be blunt." } },
  cases: [
    { vars: { note: "1,5 kg 📦" }, checks: [{ type: "contains", value: "1500", hidden: true }] },
    { vars: { note: "007" } },
  ],
};
const verdict = (score) =>
  JSON.stringify({
    criteria: [{ name: "tone", score, reason: "As it reads." }],
    feedback: "Add a greeting.",
    weaknesses: ["curt"],
  });

/** Each is a recipe, or changes to RECIPE, and the model's turns. */
const RUNS = {
  parcel: [PARCEL, ['{"grams": "1.5 kilo"}', "그램은 정수로. <b>No</b> units.", '{"grams": 1500}']],
  judge: [
    { title: "Judged", strategy: "refine", checks: [{ type: "llm-rubric", value: ["tone"] }] },
    ["Go.", verdict(0.2), "Hello, please go.", verdict(0.9)],
  ],
  code: [
    {
      title: "Halve",
      prompt: "Write half(n).",
      self_tests: true,
      checks: [
        { type: "javascript-tests", value: [{ call: "half(7)", expected: 3.5 }], hidden: true },
      ],
    },
    [
      "assert.equal(half(4), 2);",
      "const half = (n) => n;",
      "Divide.",
      "const half = (n) => n >> 1;",
    ],
  ],
  error: [{ title: "Refused" }, ["no", json(400, { error: { message: "No such luck." } })]],
};

export const exported = async (page, name) =>
  (await download(page, page.getByRole("button", { name, exact: true }).first())).text;

export async function open(page, recipe) {
  await upload(page, "recipe.json", recipe);
  await expect(page.locator(".field.title")).toContainText(recipe.title);
  // Compare says nothing of a recipe that replaces no work.
  if (!page.url().endsWith("#/compare")) await press(page, "Dismiss");
}

/** Adds what it exports to `files`, by name. */
export async function work(page, model, files) {
  for (const [name, [changes, turns]] of Object.entries(RUNS)) {
    model.script(...turns);
    await open(page, { ...RECIPE, ...changes });
    await runToEnd(page, 60_000);
    files[`${name}.run.json`] = await exported(page, "Export run");
    await press(page, "File");
    files[`${name}.yaml`] = await exported(page, "Export this recipe");
  }
  await manyCases(page, files);
  await binnedRecipe(page);
  await forkedRun(page, model, files);
  await unfinishedRun(page, model, files);
  await experiments(page, model, files);
}

/** A draft of more than 100 cases is stored in parts, with its comments in the first. */
async function manyCases(page, files) {
  const cases = Array.from({ length: 250 }, (_, n) => `  - vars: { n: ${n} } # Case ${n + 1}\n`);
  const head = "# Mine\ntitle: Few\nprompt: Say {{n}}.\nchecks: [{ type: is-json }]\ncases:\n";
  await upload(page, "many.yaml", head + cases.join(""));
  await expect(page.locator(".toast")).toContainText("Imported many.yaml");
  await press(page, "Dismiss");
  await page.getByLabel("Title").fill("Many");
  await press(page, "File");
  files["many.yaml"] = await exported(page, "Export this recipe");
}

async function binnedRecipe(page) {
  await open(page, { ...RECIPE, title: "Binned" });
  await goTo(page, "Library");
  const row = saved(page, "Recipes").filter({ hasText: "Binned" });
  await row.getByRole("button", { name: "Delete", exact: true }).click();
  await expect(saved(page, "Bin")).toHaveCount(1);
  await press(page, "Dismiss");
  await goTo(page, "Playground");
}

async function forkedRun(page, model, files) {
  model.script("no", "Be firmer.", "never", "yes");
  await open(page, { ...RECIPE, title: "Forked", stop: { max_trials: 2 } });
  await runToEnd(page);
  await press(page, "Rewrite this lesson");
  await page.getByRole("dialog").getByLabel("Lesson").fill("Use the word yes.");
  await press(page, "Continue from here");
  await page.getByRole("region", { name: "With the rewritten lesson" }).waitFor();
  await skipToEnd(page);
  files["fork.run.json"] = await exported(page, "Export run");
}

async function unfinishedRun(page, model, files) {
  const cutShort = held("ye");
  model.script("no", "Say the word.", cutShort);
  await open(page, { ...RECIPE, title: "Cut short" });
  await press(page, "Run");
  await cutShort.arrival;
  await page.reload();
  await ready(page);
  await expect(page.locator(".result")).toContainText("Unfinished");
  files["unfinished.run.json"] = await exported(page, "Export run");
}

async function experiments(page, model, files) {
  model.answer = byDifficulty;
  await openCompare(page);
  await open(page, { ...withCases("easy", "told", "taught", "sly", "broken"), title: "Finished" });
  await runComparison(page, 15);
  files["finished.experiment.json"] = await exported(page, "Everything (JSON)");
  files["finished.experiment.csv"] = await exported(page, "Runs (CSV)");

  await open(page, { ...withCases("easy", "taught"), title: "Paused" });
  await page.getByText("Pace", { exact: true }).click();
  await page.getByLabel("Requests at once").fill("1");
  await page.getByLabel("Cap on calls").fill("3");
  await press(page, "Run");
  await expect(page.locator(".remarks")).toContainText("Paused at the cap of 3 calls");
  files["paused.experiment.json"] = await exported(page, "Everything (JSON)");
  files["paused.experiment.csv"] = await exported(page, "Runs (CSV)");

  // Reading the Library waits for the writes before it.
  await page.getByRole("link", { name: "Library" }).click();
  await expect(page.getByRole("region", { name: "Comparisons" })).toContainText("Paused");
}
