// Saved work of each kind: making it, and finding it again.

import { RECIPE, apiRun, expect, press, upload } from "./fixtures.js";
import { share, textIn } from "./share.js";

export const goTo = (page, view) => page.getByRole("link", { name: view, exact: true }).click();
export const saved = (page, section) =>
  page.getByRole("region", { name: section, exact: true }).getByRole("listitem");
export const lessons = (page) => page.getByLabel("Lesson", { exact: true });
export const attendees = (page) => page.locator(".class-sheet tbody tr");

/** Opens RECIPE with `changes` as an exercise, and has `model` solve it. Gives a maker of hand-ins. */
export async function solvedExercise(page, model, changes = {}) {
  await upload(page, "exercise.json", {
    ...RECIPE,
    exercise: { instructions: "Agree." },
    ...changes,
  });
  await expect(page.locator(".toast")).toContainText("Imported exercise.json");
  await press(page, "Dismiss");
  const { record } = await apiRun(page, model.connection, JSON.parse(textIn(await share(page))));
  return (name) => ({
    format: "reflexion-hand-in",
    version: 1,
    name,
    sender: name,
    handed: "2026-01-01T00:00:00Z",
    run: { ...record, id: name },
  });
}
