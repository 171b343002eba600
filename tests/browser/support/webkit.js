// WebKitGTK, which has Safari's engine. Playwright cannot drive it, so this goes through WebDriver.

import { spawn } from "node:child_process";

import { test as base, expect } from "@playwright/test";
import { Builder, By } from "selenium-webdriver";
import { findFreePort } from "selenium-webdriver/net/portprober.js";
import sirv from "sirv";

import { dist, listen } from "../../../scripts/lib/serve.js";
import { listenSecurely } from "./tls.js";

const PATIENCE_MS = 120_000;

/** Starts the driver on a screen of its own, and a browser with an empty profile. */
async function launch() {
  const port = await findFreePort("127.0.0.1");
  const server = spawn("xvfb-run", ["-a", "WebKitWebDriver", `--port=${port}`], {
    detached: true,
    stdio: "ignore",
    env: { ...process.env, no_proxy: "*" },
  });
  const url = `http://127.0.0.1:${port}`;
  await expect(() => fetch(`${url}/status`)).toPass({ timeout: PATIENCE_MS });
  const driver = await new Builder()
    .usingServer(url)
    .withCapabilities({ browserName: "MiniBrowser", acceptInsecureCerts: true })
    .build();
  await driver.manage().setTimeouts({ script: 3 * PATIENCE_MS });
  await driver.manage().window().setRect({ width: 1280, height: 900 });
  return { driver, close: () => process.kill(-server.pid) };
}

/** A page. `evaluate` is as in Playwright, so helpers that need no more work on both. */
function pageOf(driver) {
  const page = {
    driver,
    async evaluate(work, argument = null) {
      // As text, since WebDriver reorders keys.
      const script = `return Promise.resolve((${work})(JSON.parse(arguments[0]))).then(JSON.stringify)`;
      return JSON.parse((await driver.executeScript(script, JSON.stringify(argument))) ?? "null");
    },
    /** The last that is on show, which is a dialog's if one is open. */
    find(locator) {
      const shown = async () => {
        const all = await driver.findElements(locator);
        for (const one of all.toReversed()) if (await one.isDisplayed()) return one;
      };
      return driver.wait(shown, PATIENCE_MS, `Nothing on show is ${locator}.`);
    },
    field: (label) => page.find(By.xpath(`//*[@id=//label[normalize-space()="${label}"]/@for]`)),
    /** WebDriver does not wait for a button to come out from behind a dialog. */
    press(name) {
      const button = By.xpath(`//button[normalize-space()="${name}"]`);
      return expect(async () => (await page.find(button)).click()).toPass({ timeout: PATIENCE_MS });
    },
    shows(selector, text) {
      const read = (css) => [...document.querySelectorAll(css)].map((it) => it.textContent).join();
      const polled = expect.poll(() => page.evaluate(read, selector), { timeout: PATIENCE_MS });
      return polled.toContain(text);
    },
    ready() {
      const isReady = () => performance.getEntriesByName("ready").length > 0;
      return driver.wait(() => page.evaluate(isReady), PATIENCE_MS);
    },
  };
  return page;
}

export const test = base.extend({
  scheme: ["http", { option: true }],
  listen: ({ scheme }, use) => use(scheme === "https" ? listenSecurely : listen),
  site: async ({ listen }, use) => {
    const site = await listen(0, "/", sirv(dist, { dev: true, etag: true }));
    // Spelt so, loopback is no secure context, like a teacher's laptop across the room.
    await use({ url: site.url.replace("http://127.0.0.1", "http://[::ffff:7f00:1]") });
    site.close();
  },
  app: async ({ site, scheme }, use) => {
    const { driver, close } = await launch();
    const page = pageOf(driver);
    try {
      await driver.get(site.url);
      await page.ready();
      expect(await page.evaluate(() => isSecureContext)).toBe(scheme === "https");
      await use(page);
    } finally {
      close();
    }
  },
});
