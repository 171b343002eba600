// The page as a classroom gets it: over plain http from another computer, so in no secure context.

import { prepareComparison, runComparison, withCases } from "./support/compare.js";
import { test as base, expect, launchOptions, ready } from "./support/fixtures.js";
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

test("a comparison runs, and says that nothing keeps a second tab from it", async ({
  app,
  model,
}) => {
  await prepareComparison(app, model, withCases("easy", "taught"));
  await runComparison(app, 6);
  await expect(app.locator(".toast")).toContainText("in one tab only");
});
