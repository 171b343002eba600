// What a workshop leaves behind: links, a hand-in, the class table, and runs of agents.

import { expect, press, RECIPE, runToEnd, skipToEnd, upload } from "../browser/support/fixtures.js";
import { linkIn, share } from "../browser/support/share.js";
import { exported, open } from "./work.js";

const EXERCISE = {
  ...RECIPE,
  title: "Manners",
  checks: [...RECIPE.checks, { type: "contains", value: "please", hidden: true }],
  exercise: { instructions: "Be polite.", locked: ["checks"], goal: { trials: 2 } },
};
const sources = { documents: [{ title: "Red Kite", text: "Red Kite was built in Tolby." }] };
const AGENTS = {
  react: [
    { title: "Searched", actor: "react", sources, checks: [{ type: "equals", value: "Tolby" }] },
    ["Thought: Look.\nAction: Search[Red Kite]", "Action: Lookup[built]", "Action: Finish[Tolby]"],
  ],
  planner: [
    { title: "Planned", actor: "planner", language: "nl" },
    ["1. Pick a word\n2. Say it", "ja", '{"score": 1}', "yes", '{"score": 1}', "Well, yes."],
  ],
  tree: [{ title: "Branched", strategy: "tree-search" }, ["no", "Agree.", "yes"]],
};

const fragment = (link) => new URL(link).hash;

/** Adds what it exports to `files`, by name. The page has a connection. */
export async function workshop(page, model, files) {
  for (const [name, [changes, turns]] of Object.entries(AGENTS)) {
    model.script(...turns);
    await open(page, { ...RECIPE, ...changes });
    await runToEnd(page);
    files[`${name}.run.json`] = await exported(page, "Export run");
  }
  files["tree.run.link"] = fragment(await share(page, "Run"));

  await open(page, EXERCISE);
  const link = await share(page);
  files["exercise.recipe.link"] = fragment(link);
  await page.goto(link);
  await expect(page.getByRole("button", { name: "Add a check" })).toHaveCount(0);
  await press(page, "Solve by hand");
  await page.getByLabel("Your answer").fill("yes please");
  await press(page, "Send");
  await skipToEnd(page);
  await press(page, "Hand in");
  await page.getByLabel("Your name").fill("Attendee 가");
  await page.keyboard.press("Enter");
  files["one.hand-in.json"] = await exported(page, "Save as a file");
  files["one.hand-in.link"] = fragment(await linkIn(page));
  await page.keyboard.press("Escape");

  await upload(page, "one.hand-in.json", files["one.hand-in.json"]);
  files["one.hand-in.csv"] = await exported(page, "Export CSV");
  await page.getByRole("link", { name: "Playground" }).click();
}

/** The file that the page offers once it has broken down. It leaves the page so. */
export async function rescued(page) {
  await page.evaluate(() =>
    import(new URL("rescue/dialog.js", document.baseURI).href).then(() => {}),
  );
  return exported(page, "Download saved work");
}
