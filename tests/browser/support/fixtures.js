// Every test gets the built site under a sub-path, and fails on any page error or CSP violation.

import { test as base, expect } from "@playwright/test";

import { connect, ready, upload } from "../../../scripts/lib/browser.js";
import { serve } from "../../../scripts/lib/serve.js";
import { startModel } from "./model.js";

export * from "../../../scripts/lib/browser.js";
export { expect };

async function provide(resource, use) {
  await use(resource);
  resource.close();
}

/** Adds each page error and CSP violation to `faults`. */
export function watch(context, faults) {
  context.on("weberror", (error) => faults.push(error.error().stack));
  context.on("console", (message) => {
    if (/Content.Security.Policy/i.test(message.text())) faults.push(message.text());
  });
}

/* eslint-disable no-empty-pattern -- Playwright reads a fixture's needs from this pattern. */
export const test = base.extend({
  site: [
    async ({}, use) => provide(await serve({ base: "/a/sub/path/" }), use),
    { scope: "worker" },
  ],
  model: async ({}, use) => provide(await startModel(), use),
  otherModel: async ({}, use) => provide(await startModel(), use),

  context: async ({ context, browserName }, use) => {
    const faults = [];
    watch(context, faults);
    await use(context);
    // The page fetches ahead, so a test can end with a request still in one of its routes.
    for (const routed of [context, ...context.pages()]) {
      if (browserName === "chromium") await routed.unrouteAll({ behavior: "ignoreErrors" });
    }
    expect(faults).toEqual([]);
  },

  /** The page, opened and ready. */
  app: async ({ page, site }, use) => {
    await page.goto(site.url);
    await ready(page);
    await use(page);
  },
});

/** A recipe that wants the word "yes". */
export const RECIPE = {
  title: "Agree",
  prompt: "Say yes.",
  checks: [{ type: "contains", value: "yes" }],
};

/** Connects `model` and opens RECIPE with `changes`. */
export async function prepare(page, model, changes = {}) {
  await connect(page, model.connection);
  await upload(page, "recipe.json", { ...RECIPE, ...changes });
  await expect(page.locator(".toast")).toContainText("Imported recipe.json");
  await page.getByRole("button", { name: "Dismiss" }).click();
}

export const press = (page, name) =>
  page.getByRole("button", { name, exact: true }).first().click();
export const trial = (page, number) =>
  page.getByRole("article", { name: `Trial ${number}`, exact: true });

export function apiRun(page, connection, changes = {}) {
  return page.evaluate(
    ([recipe, to]) => window.reflexion.run(recipe, to),
    [{ ...RECIPE, ...changes }, connection],
  );
}

export function apiCheck(page, answer, ...checks) {
  return page.evaluate(([text, list]) => window.reflexion.check(text, list), [answer, checks]);
}

export const replies = ({ record }) =>
  record.events.filter((e) => e.type === "call-finished").map((e) => e.reply);
