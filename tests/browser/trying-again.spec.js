// What Compare fetches when the site's server is away, and once it is back.

import { forms, gridRows, openCompare } from "./support/compare.js";
import { expect, press, test } from "./support/fixtures.js";

const alertOf = (page, path) => page.getByRole("alert").filter({ hasText: path });

test("a recording that does not come is named, and can be asked for again", async ({ app }) => {
  await app.context().route("**/sets/recording.json*", (route) => route.abort());
  await openCompare(app);
  await expect(alertOf(app, "sets/recording.json")).toContainText("Could not load");
  await app.context().unrouteAll();
  await press(app, "Try again");
  await expect(gridRows(app).first()).toBeVisible();
  await expect(alertOf(app, "sets/recording.json")).toHaveCount(0);
});

test("a task set that does not come is named, and can be asked for again", async ({ app }) => {
  await openCompare(app);
  await app.context().route("**/sets/game-of-24/recipe.json*", (route) => route.abort());
  await press(app, "Tasks");
  await app.getByRole("button", { name: /^Game of 24/ }).click();
  await expect(alertOf(app, "sets/game-of-24/recipe.json")).toContainText("Could not load");
  await app.context().unrouteAll();
  await press(app, "Try again");
  await expect(forms(app).locator(".field.title")).toContainText("Game of 24");
});
