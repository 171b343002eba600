// The steps of the smoke test, for any browser and any way of serving the page.

import { ONE, python } from "./code.js";
import { apiCheck, expect, prepare, press, runToEnd, trial } from "./fixtures.js";

export async function stepRecording(page) {
  await expect(page.locator(".source")).toContainText("Recording");
  const position = page.getByLabel("Position in the run");
  // On a first visit it may be playing already.
  await position.press("Home");
  await press(page, "Step");
  await expect(position).toHaveValue("1");
  await position.press("End");
  await expect(trial(page, 1).locator(".lesson")).not.toBeEmpty();
  await expect(page.locator(".result")).toContainText("Passed");
}

export async function liveRun(page, model) {
  model.script("no", "Say 네, then yes.", "네, yes");
  await prepare(page, model);
  await runToEnd(page);
  await expect(page.locator(".caption")).toHaveText("Passed at trial 2.");
  expect(model.requests[2].text).toContain("Say 네, then yes.");
}

export async function pythonCheck(page) {
  expect(await apiCheck(page, "def f(n):\n    return n // 0", python(ONE))).toMatchObject([
    { outcome: "failed", reason: expect.stringContaining("ZeroDivisionError") },
  ]);
  expect(await apiCheck(page, "def f(n):\n    return n", python(ONE))).toMatchObject([
    { outcome: "passed" },
  ]);
}
