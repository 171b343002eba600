import { defineConfig } from "@playwright/test";

import { launchOptions } from "./scripts/lib/browser.js";

export default defineConfig({
  testDir: "tests/browser",
  reporter: "list",
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  timeout: 90_000,
  expect: { timeout: 20_000 },
  use: { launchOptions, viewport: { width: 1440, height: 900 } },
  projects: [
    { name: "scripted", testIgnore: "real-models.spec.js", fullyParallel: true },
    // A real model takes every core, and would starve the others' deadlines.
    { name: "real", testMatch: "real-models.spec.js", dependencies: ["scripted"] },
  ],
});
