import { defineConfig } from "@playwright/test";

import { launchOptions, uncached } from "./scripts/lib/browser.js";

export default defineConfig({
  testDir: "tests/browser",
  reporter: "list",
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  timeout: 90_000,
  expect: { timeout: 20_000 },
  use: { launchOptions, ...uncached, viewport: { width: 1440, height: 900 } },
  projects: [
    { name: "scripted", testIgnore: "real-*.spec.js", fullyParallel: true },
    // A real model takes every core, and would starve the others' deadlines.
    { name: "real", testMatch: "real-*.spec.js", dependencies: ["scripted"], workers: 1 },
  ],
});
