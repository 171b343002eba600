import { defineConfig } from "@playwright/test";

import { launchOptions, uncached } from "./scripts/lib/browser.js";
import { systemFirefox } from "./scripts/lib/tools.js";

export default defineConfig({
  testDir: "tests/browser",
  reporter: "list",
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  timeout: 90_000,
  expect: { timeout: 20_000 },
  use: { launchOptions, ...uncached, viewport: { width: 1440, height: 900 } },
  projects: [
    // Drawing motion with no GPU is a fifth of the work. The tests of playback turn it on again.
    {
      name: "scripted",
      testIgnore: ["real-*.spec.js", "webkit.spec.js"],
      fullyParallel: true,
      use: { contextOptions: { reducedMotion: "reduce" } },
    },
    {
      name: "firefox",
      testMatch: "smoke.spec.js",
      use: {
        browserName: "firefox",
        // A stock Firefox, not Playwright's patched one. From 1.65 on, Playwright sends it a command
        // that ESR 153 lacks.
        channel: "moz-firefox",
        launchOptions: { executablePath: systemFirefox(), args: [] },
      },
    },
    { name: "webkit", testMatch: "webkit.spec.js", fullyParallel: true },
    // A real model would starve the others' deadlines. In the page it takes one core; served, all.
    {
      name: "in-page",
      testMatch: "real-in-page.spec.js",
      dependencies: ["scripted", "firefox", "webkit"],
      fullyParallel: true,
    },
    {
      name: "real",
      testMatch: "real-models.spec.js",
      dependencies: ["in-page"],
      workers: 1,
    },
  ],
});
