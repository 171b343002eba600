// Links as docs/formats.md describes them, made and read without the page; and other people's browsers.

import { deflateSync, inflateSync } from "node:zlib";

import { test as base, expect, press, ready, uncached } from "./fixtures.js";

export const test = base.extend({
  /** Opens a URL in a browser context of its own. */
  visit: async ({ browser }, use) => {
    const [contexts, faults] = [[], []];
    await use(async (url, options = {}) => {
      const context = await browser.newContext({ ...uncached, ...options });
      contexts.push(context);
      context.on("weberror", (error) => faults.push(error.error().stack));
      context.on("console", (message) => {
        if (/Content.Security.Policy/i.test(message.text())) faults.push(message.text());
      });
      const page = await context.newPage();
      await page.goto(url);
      await ready(page);
      return page;
    });
    await Promise.all(contexts.map((context) => context.close()));
    expect(faults).toEqual([]);
  },
});

export function linkTo(site, content) {
  const text = typeof content === "string" ? content : JSON.stringify(content);
  const body = `${deflateSync(text).toString("base64url")}z`;
  return `${site.url}#/open/1.${body.length}.${body}`;
}

export const textIn = (link) =>
  inflateSync(Buffer.from(link.split(".").at(-1).slice(0, -1), "base64url")).toString();

export const linkIn = (page) => page.getByLabel("Link", { exact: true }).inputValue();

/** The link of the recipe in the forms, or of the run on the stage. */
export async function share(page, what = "Recipe") {
  await page.locator(".toolbar").getByRole("button", { name: "Share" }).click();
  if (what === "Run") await press(page.getByRole("dialog"), "Run");
  const link = await linkIn(page);
  await page.keyboard.press("Escape");
  return link;
}
