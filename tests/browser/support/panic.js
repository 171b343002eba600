// A real panic of the page, which has no hook for one.

import { expect, press } from "./fixtures.js";
import { test as base } from "./share.js";
import { goTo } from "./work.js";

/** For tests that provoke the very page errors that fail every other. */
export const test = base.extend({
  context: async ({ browser }, use) => {
    const context = await browser.newContext();
    await use(context);
    await context.close();
  },
});

export const rescue = (page) => page.getByRole("alertdialog");

/** The class table reads a range of keys, and expects that the browser makes one. */
export async function breakDown(page) {
  await goTo(page, "Library");
  await page.evaluate(() => {
    IDBKeyRange.bound = undefined;
  });
  const [error] = await Promise.all([page.waitForEvent("pageerror"), press(page, "Class table")]);
  expect(error).toMatchObject({ name: "RuntimeError", message: "unreachable" });
  await expect(rescue(page)).toContainText("The page broke down");
}
