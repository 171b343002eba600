// Code tests in the page: their forms, their results, and self-written tests.

import {
  apiRun,
  expect,
  prepare,
  press,
  ready,
  runToEnd,
  test,
  trial,
} from "./support/fixtures.js";

const python = (code) => `Here it is:\n\`\`\`python\n${code}\n\`\`\``;

test("tests typed into the form run in Python, and each shows what it got", async ({
  app,
  model,
}) => {
  model.script(
    python('def won(n):\n    return f"{10 // n}"'),
    "Add the unit.",
    python('def won(n):\n    return f"{n}원"'),
  );
  await prepare(app, model);
  await app.locator(".check .entry").click();
  await app.getByLabel("Type of check").selectOption("python-tests");
  for (const n of [0, 5]) {
    await press(app, "Add a test");
    await app.getByLabel("Call", { exact: true }).last().fill(`won(${n})`);
    await app.getByLabel("Expected value").last().fill(`${n}원`);
  }
  await press(app, "Test code");
  await press(app, "Calls");
  await expect(app.getByLabel("Expected value").last()).toHaveValue('"5원"');
  await expect(app.locator(".test-row [data-token=number]").last()).toHaveText("5");
  await runToEnd(app, 80_000);

  const tests = trial(app, 1).locator(".tests li");
  await expect(tests.first()).toContainText(/won\(0\).*ZeroDivisionError/s);
  await expect(tests.first()).toContainText(/line 4 of the answer/);
  await expect(tests.last()).toContainText(/won\(5\)expected.5원.got.2./);
  await expect(trial(app, 1).locator(".answer [data-token=keyword]").first()).toHaveText("def");
  await expect(app.locator(".caption")).toHaveText("Passed at trial 2.");
  await press(app, "see the program that ran");
  await expect(app.getByRole("dialog").locator(".listing").first()).toContainText("10 // n");
});

test("an expected value is typed as Python writes it, and keeps every digit", async ({
  app,
  model,
}) => {
  const long = "354224848179261915075";
  const typed = ["True", "None", "'abc'", "(1, 2)", long];
  const answer = (last) => python(`def f(n):\n    return [True, None, "abc", (1, 2), ${last}][n]`);
  model.script(answer(`${long} + 1000`), "Add nothing.", answer(long));
  const value = typed.map((_, n) => ({ call: `f(${n})`, expected: 0 }));
  await prepare(app, model, { checks: [{ type: "python-tests", value }] });
  await app.locator(".check .entry").click();
  const fields = app.getByLabel("Expected value");
  await fields.first().fill("[1, 2");
  await expect(app.locator(".check")).toContainText("[1, 2 is not a plain Python value");
  for (const [n, text] of typed.entries()) await fields.nth(n).fill(text);
  await runToEnd(app, 80_000);
  await expect(app.locator(".caption")).toHaveText("Passed at trial 2.");

  await app.reload();
  await ready(app);
  await expect(trial(app, 1)).toContainText("4 of 5 pass");
  await expect(trial(app, 1).locator(".tests li").last()).toContainText(`expected${long}got`);
  await app.locator(".check .entry").click();
  await expect(fields.last()).toHaveValue(long);
});

test("a list of assertions runs, and those after an endless loop are counted", async ({
  app,
  model,
}) => {
  model.script(python("def f(n):\n    while n == 2: pass\n    return n"));
  const value = [1, 2, 3, 4, 5].map((n) => `assert f(${n}) == ${n}`);
  const loop = "for n in [1, 2, 3, 4, 5]:\n    assert f(n) == n";
  const checks = [value, loop].map((value) => ({ type: "python-tests", value, timeout: 3 }));
  await prepare(app, model, { strategy: "single", checks });
  await app.locator(".check .entry").first().click();
  await expect(app.locator(".test-row textarea").last()).toHaveValue(value[4]);
  await runToEnd(app, 80_000);
  await expect(trial(app, 1).getByText("1 of 5 pass, with 3 not run")).toHaveCount(2);
});

test("a script that throws on an answer fails it, and the loop goes on", async ({ app, model }) => {
  model.script('Sure! {"a":1}', "Give JSON only.", '{"a":1}');
  const value = "JSON.parse(output).a === 1 && context.prompt === 'Give a.'";
  await prepare(app, model, { prompt: "Give a.", checks: [{ type: "javascript", value }] });
  await runToEnd(app);
  await expect(app.locator(".caption")).toHaveText("Passed at trial 2.");
  expect(model.requests[1].text).toContain("failed on the answer: SyntaxError");
});

test("test code or a script that cannot work ends the run before any call", async ({
  app,
  model,
}) => {
  for (const [check, error] of [
    [{ type: "python-tests", value: "assert f(1) == 1\nassert f(2) ==" }, "line 2"],
    [{ type: "python-tests", value: "assert f(1), 2", hidden: true }, "f(1)"],
    [{ type: "python-tests", value: "assert f(1) == 1", setup: "import (" }, "setup"],
    [{ type: "javascript-tests", value: "assert.equal(f(1), 1" }, "SyntaxError"],
    [{ type: "javascript", value: "output.length >" }, "SyntaxError"],
    [{ type: "python", value: "len(output) >" }, "SyntaxError"],
  ]) {
    const result = await apiRun(app, model.connection, { checks: [{ type: "is-json" }, check] });
    expect(result).toMatchObject({ calls: 0, error: expect.stringContaining(error) });
  }
  expect(model.requests).toEqual([]);
});

test("self-written tests drive the loop, and a false pass is shown as one", async ({
  app,
  model,
}) => {
  const tests = `assert.equal(half(4), 2);
assert.equal(half(, 3);
assert(isClose(half(1), 0.5));
assert(half(6), 3);
That should do.`;
  model.script(tests, "const half = (n) => n;", "Divide.", "const half = (n) => n >> 1;");
  const hidden = {
    type: "javascript-tests",
    value: [{ call: "half(7)", expected: 3.5 }],
    hidden: true,
  };
  await prepare(app, model, { prompt: "Write half(n).", self_tests: true, checks: [hidden] });
  await runToEnd(app);
  await expect(trial(app, 1).locator(".tester .listing > div").last()).toHaveText(
    /^assert.equal\(half\(4\), 2\);?$/,
  );
  await expect(app.locator(".result .badge")).toHaveText("False pass");
  await expect(trial(app, 2).locator("[data-pitfall=false-pass]")).toBeVisible();
  expect(model.requests.filter(({ text }) => text.includes("half(7)"))).toEqual([]);
});

test("a run whose tab died in its code reopens without running it", async ({ app, model }) => {
  model.script("function f() { for (;;); }");
  const checks = [
    { type: "javascript-tests", value: [{ call: "f()", expected: 1 }], timeout: 300 },
  ];
  await prepare(app, model, { checks });
  await press(app, "Run");
  await trial(app, 1).getByText("Checking…").waitFor();
  await app.reload();
  await ready(app);
  await expect(app.locator(".result")).toContainText("the code has not been run again");
  expect(app.frames()).toHaveLength(1);

  await press(app, "Continue");
  await expect.poll(() => app.frames().length).toBeGreaterThan(1);
  await press(app, "Stop");
  await expect(app.locator(".caption")).toHaveText("The run was stopped by hand.");
});
