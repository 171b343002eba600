// The shortest walk through every moving part, from a sub-path. Firefox runs it too.

import { systemFirefox } from "../../scripts/lib/tools.js";
import { prepareComparison, runComparison, sentence, withCases } from "./support/compare.js";
import { expect, ready, test, trial } from "./support/fixtures.js";
import { liveRun, pythonCheck, stepRecording } from "./support/smoke.js";

test.skip(
  ({ browserName }) => browserName === "firefox" && !systemFirefox(),
  "needs Firefox on PATH, or FIREFOX set to its full path",
);
// As it is for a visitor.
test.use({ serviceWorkers: "allow" });

test("the page opens and its recording steps", ({ app }) => stepRecording(app));

test("a live run passes at its second trial, and is there after a reload", async ({
  app,
  model,
}) => {
  await liveRun(app, model);
  await app.reload();
  await ready(app);
  await expect(trial(app, 1).locator(".lesson")).toHaveText("Say 네, then yes.");
});

test("Python tests fail a wrong answer and pass a right one", ({ app }) => pythonCheck(app));

test("a comparison comes to its verdict", async ({ app, model }) => {
  await prepareComparison(app, model, withCases("easy", "taught"));
  await runComparison(app, 6);
  await expect(sentence(app)).toContainText("Reflexion solved 1 more of 2");
});
