// In the Playground, each button and key runs what the forms hold.

import {
  RECIPE,
  expect,
  prepare,
  press,
  ready,
  runToEnd,
  skipToEnd,
  test,
  upload,
} from "./support/fixtures.js";
import { held, json } from "./support/model.js";
import { linkIn } from "./support/share.js";

test("Continue after a reload calls the model that the form now names", async ({ app, model }) => {
  await prepare(app, model, { roles: { actor: { model: "large" } } });
  const turn = held("y");
  model.script(turn, "yes");
  await press(app, "Run");
  await turn.arrival;
  await app.reload();
  await ready(app);
  const actor = app.locator("details", { hasText: "Actor: prompt" }).first();
  await actor.locator("summary").first().click();
  await actor.getByLabel("Model", { exact: true }).fill("small");
  await press(app, "Continue");
  await expect.poll(() => model.requests.map(({ body }) => body.model)).toEqual(["large", "small"]);
});

test("Try again waits for YAML that cannot be read", async ({ app, model }) => {
  await prepare(app, model);
  model.script(json(400, { error: { message: "No." } }), "yes");
  await runToEnd(app);
  await press(app, "YAML");
  const yaml = app.locator(".yaml textarea");
  await expect(yaml).toHaveValue(/Say yes/);
  await yaml.fill("prompt: [Mended");
  const again = app.getByRole("button", { name: "Try again" });
  await again.dispatchEvent("click");
  await expect(app.locator("main.on-recipe")).toBeVisible();
  await yaml.fill(JSON.stringify({ ...RECIPE, title: "Renamed", prompt: "Mended" }));
  await again.dispatchEvent("click");
  await expect.poll(() => model.requests.map(({ text }) => text)).toEqual(["Say yes.", "Mended"]);
});

test("Enter that is held on Run starts one run, and does not stop it", async ({ app, model }) => {
  await prepare(app, model);
  const turn = held("y");
  model.script(turn);
  await app.getByRole("button", { name: "Run", exact: true }).first().focus();
  await app.keyboard.down("Enter");
  await turn.arrival;
  await app.keyboard.down("Enter");
  await app.keyboard.up("Enter");
  await turn.release("es");
  await skipToEnd(app);
  await expect(app.locator(".result")).toContainText("Passed");
});

test("Ctrl+Enter does what an attendee's Run by hand does", async ({ app }) => {
  await upload(app, "recipe.json", { ...RECIPE, exercise: { locked: ["stop"] } });
  await press(app, "Dismiss");
  await app.locator(".toolbar").getByRole("button", { name: "Share" }).click();
  await app.goto(await linkIn(app));
  await app.reload();
  await expect(app.getByRole("button", { name: "Run by hand" })).toBeVisible();
  await app.keyboard.press("Control+Enter");
  await expect(app.getByLabel("Your answer")).toBeVisible();
});
