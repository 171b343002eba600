// An exercise, and what an attendee does with it.

import { RECIPE, download, press, skipToEnd } from "./fixtures.js";
import { linkIn } from "./share.js";

/** "yes" passes the visible check, and "yes please" the hidden one too. */
export const MANNERS = {
  ...RECIPE,
  prompt: "Say yes to {{who}}.",
  checks: [...RECIPE.checks, { type: "contains", value: "{{word}}", hidden: true }],
  cases: [{ vars: { word: "please", who: "Bo" } }],
};

export const brief = (page) => page.getByRole("region", { name: "Exercise" });

/** Answers and lessons in turn. */
export async function solveByHand(page, ...turns) {
  await press(page, "Solve by hand");
  for (const [at, text] of turns.entries()) {
    await page.getByLabel(at % 2 ? "What caused" : "Your answer").fill(text);
    await press(page, "Send");
  }
  await skipToEnd(page);
}

export async function handIn(page, name) {
  await press(page, "Hand in");
  await page.getByLabel("Your name").fill(name);
  await page.keyboard.press("Enter");
  const file = await download(page, page.getByRole("button", { name: "Save as a file" }));
  const link = await linkIn(page);
  await page.keyboard.press("Escape");
  return { ...file, link };
}
