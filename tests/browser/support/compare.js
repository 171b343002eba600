// A task whose cases say how the scripted model fares, and the Compare view as a person uses it.

import { RECIPE, connect, expect, press, upload } from "./fixtures.js";
import { json } from "./model.js";

export const TASK = {
  ...RECIPE,
  prompt: "Q:{{q}}",
  checks: [
    { type: "contains", value: "GOOD" },
    { type: "contains", value: "TRUE", hidden: true },
  ],
};

export const withCases = (...words) => ({ ...TASK, cases: words.map((q) => ({ vars: { q } })) });

/** `easy` is right at once, `told` once it sees the failure, `taught` with a lesson; `sly` cheats. */
export function byDifficulty({ text }) {
  // A stored experiment holds the reflector's prompt of its release.
  if (/Write a lesson|two sentences/.test(text)) return "LESSON";
  if (text.includes("Q:broken")) return json(400, { error: { message: "No such luck." } });
  if (text.includes("Q:sly")) return "GOOD";
  const helped = text.includes("LESSON") || (text.includes("Q:told") && text.includes("GOOD"));
  return text.includes("Q:easy") || (helped && !text.includes("Q:never")) ? "GOOD TRUE" : "bad";
}

export async function openCompare(page) {
  await page.getByRole("link", { name: "Compare" }).click();
  await expect(page.locator("main.compare:not([aria-busy])")).toBeVisible();
}

export async function prepareComparison(page, model, recipe) {
  model.answer ??= byDifficulty;
  await connect(page, model.connection);
  await openCompare(page);
  await upload(page, "recipe.json", recipe);
  await expect(page.locator(".field.title")).toContainText(recipe.title);
}

export async function runComparison(page, runs) {
  await press(page, "Run");
  await finished(page, runs);
}

export async function finished(page, runs) {
  await expect(page.locator(".progress")).toContainText(`${runs} of ${runs} runs`);
  await expect(page.getByRole("button", { name: "Run", exact: true })).toBeEnabled();
}

/** The paused experiment's own controls, and the forms of the next. */
export const goingOn = (page) =>
  page.getByRole("region", { name: "Going on with this comparison" });
export const forms = (page) => page.getByRole("region", { name: "Setup" });

export const sentence = (page) => page.locator(".sentence");
export const gridRows = (page) => page.locator(".grid [role=rowheader]");
