// The limits that only a browser can reach, at them and just past them. tests/limits.rs has the rest.

import { randomBytes } from "node:crypto";

import { ONE, expectAll, javascript, python } from "./support/code.js";
import { prepareComparison, runComparison, withCases } from "./support/compare.js";
import {
  RECIPE,
  download,
  expect,
  fillConnection,
  prepare,
  press,
  runToEnd,
  test,
  upload,
} from "./support/fixtures.js";
import { linkIn } from "./support/share.js";

const MB = 2 ** 20;

/** Drops `text`, filled up with spaces to `size` bytes. They are one megabyte, used many times. */
function dropPadded(page, name, text, size) {
  return page.evaluate(
    ([name, text, size]) => {
      const [start, spaces] = [new Blob([text]), new Blob([" ".repeat(2 ** 20)])];
      const padded = new Blob([start, ...Array(Math.ceil(size / spaces.size)).fill(spaces)]);
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([padded.slice(0, size)], name));
      dispatchEvent(new DragEvent("drop", { dataTransfer }));
    },
    [name, text, size],
  );
}

test("an experiment's file may have 500 MB, and so may one of rescued work", async ({
  app,
  model,
}) => {
  await prepareComparison(app, model, withCases("easy"));
  await runComparison(app, 3);
  const { text } = await download(app, app.getByRole("button", { name: "Everything (JSON)" }));
  const experiment = text.replace("Agree", "Large");
  const files = { "a.json": experiment, "b.jsonl": '{"format":"reflexion-library","version":1}\n' };
  for (const [name, start] of Object.entries(files)) {
    await dropPadded(app, name, start, 500 * MB + 1);
    await expect(app.locator(".toast")).toContainText(new RegExp(`${name} was not.*500 MB`));
  }
  await expect(app.locator(".field.title")).toContainText("Agree");
  await dropPadded(app, "a.json", experiment, 500 * MB);
  await expect(app.locator(".field.title")).toContainText("Large", { timeout: 60_000 });
});

test("the cost is mentioned above 5 trials", async ({ app, model }) => {
  await prepare(app, model);
  await app.getByLabel("Trials, at most").fill("6");
  await expect(app.getByText("6 trials can take 11 calls")).toBeVisible();
  await app.getByLabel("Trials, at most").fill("5");
  await expect(app.getByText("This may be expensive")).toHaveCount(0);
});

test("a link may have 64,000 characters", async ({ app, site }) => {
  await upload(app, "recipe.json", {
    ...RECIPE,
    description: randomBytes(46_000).toString("base64"),
  });
  await press(app, "Dismiss");
  await press(app, "Share");
  const spare = 64_000 - (await linkIn(app)).length;
  // The page's own address is part of a link, and its length is easy to choose.
  const shareFrom = async (length) => {
    await press(app.getByRole("dialog"), "Close");
    await app.evaluate((url) => history.replaceState(null, "", url), site.url + "a".repeat(length));
    await press(app, "Share");
  };
  await shareFrom(spare);
  expect(await linkIn(app)).toHaveLength(64_000);
  await shareFrom(spare + 1);
  await expect(app.getByRole("dialog")).toContainText("too long for a link");
});

test("the wait for a silent server can be set from 1 to 3,600 seconds", async ({ app, model }) => {
  const wait = app.getByLabel("Seconds to wait");
  await prepare(app, model);
  for (const [past, at] of [
    ["3601", "3600"],
    ["0", "1"],
  ]) {
    await fillConnection(app, model.connection);
    await app.getByRole("dialog").locator("summary").click();
    await wait.fill(past);
    await press(app, "Save");
    await expect(app.getByRole("dialog")).toContainText(/from 1 to 3,?600/);
    await wait.fill(at);
    await press(app, "Save");
    await expect(app.getByRole("dialog")).toHaveCount(0);
  }
  const neverAnswers = () => {};
  model.script(neverAnswers);
  await runToEnd(app);
  await expect(app.locator(".result")).toContainText("sent nothing for 1 second.");
});

test("code may print 64 KB, and has 5 seconds unless it is given more", async ({ app }) => {
  const doing = (step) => `async function f(x) {\n  ${step};\n  return x;\n}`;
  // Each letter is two bytes, and the line's end is one.
  const printing = (start) => doing(`console.log("${start}" + "é".repeat(32 * 1024 - 1))`);
  await expectAll(app, [
    [printing("x"), javascript(ONE), "passed"],
    [printing("xx"), javascript(ONE), "failed", "64 KB"],
    [
      doing("await new Promise((done) => setTimeout(done, 9000))"),
      javascript(ONE),
      "failed",
      "5 seconds",
    ],
  ]);
});

test("Python may have 256 MB, its own included", async ({ app }) => {
  const taking = (megabytes) => `def f(x):\n    return len(bytearray(${megabytes} << 20)) and x`;
  await expectAll(app, [
    [taking(210), python(ONE, { timeout: 30 }), "passed"],
    [taking(256), python(ONE, { timeout: 30 }), "failed", "256 MB"],
  ]);
});
