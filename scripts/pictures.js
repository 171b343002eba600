// node scripts/pictures.js
//
// Makes docs/pictures/ from the site in dist/: the tutorial's pictures, and the opening run as an
// animation. It needs ffmpeg on PATH.

import { mkdirSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { chromium } from "@playwright/test";

import { launchOptions, openRecipe, ready, skipToEnd, uncached } from "./lib/browser.js";
import { serve } from "./lib/serve.js";
import { fail, find, root, run } from "./lib/shell.js";

const SCREEN = { ...uncached, viewport: { width: 1280, height: 720 } };
/** The page's clock moves on this much between two frames, which are shown at twice that speed. */
const FRAME_MS = 250;
const FRAMES_A_SECOND = 8;
const LONGEST_MS = 60_000;
const LARGEST_BYTES = 1_000_000;

if (!find("ffmpeg")) fail("The animation needs ffmpeg on PATH.");
const folder = join(root, "docs", "pictures");
mkdirSync(folder, { recursive: true });
const site = await serve();
const browser = await chromium.launch(launchOptions);
await stills();
await animation();
await browser.close();
site.close();

async function stills() {
  // Tall enough for any card to be whole.
  const viewport = { width: 1280, height: 1100 };
  const page = await browser.newPage({ ...uncached, viewport, reducedMotion: "reduce" });
  /** @type {(name: string, selector: string) => Promise<unknown>} */
  const take = (name, selector) =>
    page.locator(selector).screenshot({ path: join(folder, `${name}.png`) });
  await page.goto(site.url);
  await ready(page);
  await page.evaluate(() => document.fonts.ready);

  await skipToEnd(page);
  await take("failure", ".trial >> nth=0");
  await take("lesson", ".trial >> nth=-1");
  await page.locator(".retry-offer button").click();
  await take("retry", ".versus.ended");

  await page.setViewportSize(SCREEN.viewport);
  await openRecipe(page);
  await take("recipe", ".recipe");
  await page.getByRole("button", { name: "Examples" }).click();
  await page.locator(".shelves").waitFor();
  await take("gallery", ".gallery");
  await page.close();
}

/** A first visit. The clock is stepped, so that a slow machine makes the same frames. */
async function animation() {
  const frames = mkdtempSync(join(tmpdir(), "reflexion-frames-"));
  const page = await browser.newPage(SCREEN);
  await page.clock.install();
  await page.goto(site.url);
  await page.locator(".transport .play").waitFor();
  await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 500);

  let count = 0;
  const take = () => page.screenshot({ path: join(frames, `${count++}.png`) });
  while ((await page.locator(".versus.ended").count()) === 0) {
    if (count * FRAME_MS > LONGEST_MS) fail("Plain retry did not come beside the opening run.");
    await take();
    await page.clock.runFor(FRAME_MS);
  }
  await page.clock.runFor(FRAME_MS);
  await page.waitForTimeout(1500);
  await take();
  await page.close();

  const file = join(folder, "run.gif");
  const filter =
    "scale=960:-1:flags=area,split[a][b];[a]palettegen=stats_mode=diff[p];" +
    "[b][p]paletteuse=dither=none:diff_mode=rectangle";
  const input = ["-framerate", `${FRAMES_A_SECOND}`, "-i", join(frames, "%d.png")];
  // The last frame stays for six seconds.
  run("ffmpeg", ["-v", "error", "-y", ...input, "-vf", filter, "-final_delay", "600", file]);
  rmSync(frames, { recursive: true });
  const { size } = statSync(file);
  if (size > LARGEST_BYTES) fail(`${file} has ${size} bytes, and may have ${LARGEST_BYTES}.`);
  console.log(`${file}: ${count} frames, ${Math.round(size / 1000)} KB`);
}
