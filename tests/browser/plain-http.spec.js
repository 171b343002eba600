// The page as a classroom gets it: over plain http from another computer, so in no secure context.

import { finished, goingOn, prepareComparison, withCases } from "./support/compare.js";
import { test as base, expect, launchOptions, press, ready } from "./support/fixtures.js";
import { held } from "./support/model.js";
import { liveRun, pythonCheck, stepRecording } from "./support/smoke.js";

const NAME = "classroom.test";

const test = base.extend({
  app: async ({ page, site }, use) => {
    await page.goto(site.url.replace("127.0.0.1", NAME));
    await ready(page);
    const granted = await page.evaluate(() =>
      [navigator.serviceWorker, navigator.clipboard, navigator.locks, crypto.subtle].some(Boolean),
    );
    expect(granted).toBe(false);
    await use(page);
  },
});
test.use({
  serviceWorkers: "allow",
  launchOptions: {
    ...launchOptions,
    args: [
      ...launchOptions.args,
      `--host-resolver-rules=MAP ${NAME} 127.0.0.1`,
      "--no-proxy-server",
    ],
  },
});

test("the recording, a live run, Python and the Library work", async ({ app, model }) => {
  await stepRecording(app);
  await liveRun(app, model);
  await pythonCheck(app);
  await app.reload();
  await app.getByRole("link", { name: "Library" }).click();
  await expect(app.getByRole("region", { name: "Runs" })).toContainText("Agree");
});

test("a comparison runs, and a second tab follows it and cannot run it too", async ({
  app,
  model,
}) => {
  await prepareComparison(app, model, withCases("taught"));
  await app.getByLabel("Cap on calls").fill("1");
  await press(app, "Run");
  await expect(app.locator(".remarks")).toContainText("Paused at the cap");
  await goingOn(app).getByLabel("Cap on calls").fill("");
  await expect(app.locator(".remarks")).toBeHidden();

  // While it is hidden it does not notice the first tab, and so still offers Resume.
  const other = await app.context().newPage();
  await other.goto(app.url());
  await expect(goingOn(other).getByLabel("Cap on calls")).toHaveValue("");
  await other.evaluate(() =>
    Object.defineProperty(document, "hidden", { get: () => !window.seen }),
  );
  await other.waitForTimeout(1500);
  const turn = held("");
  model.script(turn);
  await press(app, "Resume");
  await turn.arrival;
  await press(other, "Resume");
  await expect(other.locator(".toast")).toContainText("running in another tab");
  await other.evaluate(() => (window.seen = true));
  await expect(other.locator(".remarks")).toContainText("Another tab is running");
  expect(model.requests).toHaveLength(2);

  await turn.release("bad");
  await finished(app, 3);
  await finished(other, 3);
  expect(model.requests).toHaveLength(7);
});
