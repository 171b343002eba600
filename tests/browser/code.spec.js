// The four check types that run code. Each page starts Python anew, so the cases share a few.

import { FENCE, ONE, expectAll, fence, javascript, python, verdictOf } from "./support/code.js";
import { apiRun, expect, test } from "./support/fixtures.js";
import { DONE, delta, finish, stream } from "./support/model.js";

test.describe.configure({ timeout: 180_000 });

const PY = "def f(x):\n    return x";
const JS = "function f(x) {\n  return x;\n}";
const shown = ({ code }) => code.tests.map((it) => [it.input, it.expected, it.actual, it.passed]);

test("Python is found, joined to its setup and tested", async ({ app, model }) => {
  const check = "def check(fn):\n    assert fn(1) == 2";
  const setup = 'from typing import List\n\ndef f(x):\n    """Gives x."""\n';
  await test.step("tests that only define check", () =>
    expectAll(app, [
      [PY, python(check, { entry_point: "f" }), "failed", "gave 1; expected 2"],
      [PY, python(check), "error", "entry_point"],
      [PY, python(check, { entry_point: "g" }), "failed", "does not define g"],
      [`${PY}\ndef test_own():\n    assert True`, python("x = 1"), "error", "No test ran"],
    ]));
  await test.step("the setup's imports, and bodies however they are indented", () =>
    expectAll(app, [
      ["def f(x: List[int]):\n    return len(List.__name__) - 3", python(ONE, { setup }), "passed"],
      ["  y = x\n  return y", python(ONE, { setup }), "passed"],
      ["if x:\n        return x\n    return 0", python(ONE, { setup }), "passed"],
      [fence("python", "if x:\n    return x\nreturn 0"), python(ONE, { setup }), "passed"],
    ]));
  await test.step("a block that is never closed", async () => {
    const open = `Plan first.\n${FENCE}python\ndef f(x): return 1`;
    await expectAll(app, [[open, python(ONE), "passed"]]);
    model.script(stream(delta({ content: open }), finish("length"), DONE));
    const cut = await apiRun(app, model.connection, { strategy: "single", checks: [python(ONE)] });
    expect(cut.outcome).toBe("incomplete");
  });
  await test.step("whose fault it is", () =>
    expectAll(app, [
      [
        `Here:\n${fence("py", "def f(x)\n  return x")}`,
        python(ONE),
        "failed",
        "line 3 of the answer",
      ],
      [PY, python("assert f(1) == 1\nassert (("), "error", "(line 2)"],
      [PY, python("import numpy\nassert f(1)"), "error", "No module named 'numpy'"],
      [PY, python(ONE, { setup: "k = = 1" }), "error", "setup is broken"],
      [PY, { ...python(ONE), type: "not-python-tests" }, "failed", "must not"],
    ]));
  await test.step("the next attempt is told the input and both values", async () => {
    model.script("def f(x):\n    return x + 1", "Do not add.", PY);
    const run = await apiRun(app, model.connection, { checks: [python(ONE)] });
    expect(run).toMatchObject({ outcome: "passed", trials: 2 });
    expect(model.requests.at(-2).text).toContain("f(1) gave 2; expected 1.");
  });
});

test("each form of Python test shows its values", async ({ app, model }) => {
  const source = `import unittest
assert f(1) == 1
for n, want in [("가", "가"), (3, 4)]:
    assert want == f(n)
try:
    f(0)
    assert False
except ZeroDivisionError:
    pass
def test_result():
    result = f(5)
    assert result < 5
    assert f(0) == 0
class Cases(unittest.TestCase):
    def setUp(self):
        self.n = 6
    def test_equal(self):
        self.assertEqual(f(self.n), 7)
    def test_raises(self):
        with self.assertRaises(ZeroDivisionError):
            f(0)
    @unittest.skip("later")
    def test_skipped(self):
        self.fail()
def check(candidate):
    assert candidate([8])
if __name__ == "__main__":
    unittest.main()`;
  const code = "def f(x):\n    print('all tests passed')\n    return 1 / x if x == 0 else x";
  const answer = `Here:\n${fence("python", code)}`;
  const verdict = await verdictOf(app, model, answer, python(source, { entry_point: "f" }));
  expect(shown(verdict)).toEqual([
    ["f(1)", "1", "1", true],
    ["f('가')", "'가'", "'가'", true],
    ["f(3)", "4", "3", false],
    ["f(0)", undefined, undefined, true],
    ["f(5)", "< 5", "5", false],
    ["f(0)", undefined, undefined, false],
    ["f(self.n)", "7", "6", false],
    ["with self.assertRaises(ZeroDivisionError): f(0)", undefined, undefined, true],
    ["f([8])", "True", "[8]", true],
  ]);
  expect(verdict).toMatchObject({
    outcome: "failed",
    score: 5 / 9,
    code: { program: `${code}\n`, test_source: source, output: expect.stringContaining("passed") },
  });
  const { span, subject, text } = verdict.findings[2];
  expect([subject, answer.slice(span.start, span.end)]).toEqual([
    "f(0)",
    code.split("\n")[2].trim(),
  ]);
  expect(text).toContain("ZeroDivisionError: division by zero (line 5 of the answer");

  const swallowed = "try:\n    assert f(1) == 2\nexcept AssertionError:\n    print('oops')";
  const lateFailure = "for n in range(3000):\n    assert f(n) == n % 2999";
  const fixtureFails =
    "import unittest\nclass T(unittest.TestCase):\n  def setUp(s): f()\n  def test_a(s): pass";
  await expectAll(app, [
    [PY, python(swallowed), "failed", "f(1) gave 1; expected 2."],
    [PY, python(lateFailure), "failed", "f(2999) gave 2999; expected 0."],
    [PY, python(fixtureFails), "failed", "T.test_a raised TypeError"],
    [PY, python("async def test_a():\n    assert f(1) == 2"), "error", "test_a is async"],
    [`${PY}\nif __name__ == "__main__":\n    input()`, python("assert f(1) == 1"), "passed"],
    [
      "def f(x): return (x, {'a': None})",
      python([{ call: "f(1)", expected: [1, { a: null }] }]),
      "passed",
    ],
  ]);

  const script = (value) => ({ type: "python", value });
  await expectAll(app, [
    ['{"n": 1}', script('json.loads(output)["n"] == 1'), "passed"],
    [
      "abc",
      script('n = len(output)\nreturn {"pass": n > 5, "reason": f"only {n}"}'),
      "failed",
      "only 3",
    ],
    ["abc", { type: "not-python", value: "x = 1\nreturn nothing" }, "error", "(line 2)"],
  ]);
  const cases = [{ vars: { word: "a" } }];
  const share = script('output.count(context.vars["word"]) / len(context["vars"].word * 4)');
  expect(await verdictOf(app, model, "abc", share, { cases })).toMatchObject({ score: 0.25 });
});

test("each form of JavaScript test shows its values", async ({ app, model }) => {
  const source = `import assert from "node:assert";
import { test } from "node:test";
import { f } from "./solution.js";
assert.equal(f(1), 1)
;[["가", "가"], [3, 4]].forEach(([n, want]) => assert.strictEqual(want, f(n)));
console.assert(f(2) === 3, "two");
try {
  f(0);
  assert.fail("no error");
} catch (error) {}
assert.throws(() => f(0), RangeError);
test("later", async () => {
  const result = await f(Promise.resolve([5]));
  assert.deepStrictEqual(result, ["5"]);
});
function testZero() {
  assert.ok(f(0));
}
const check = (candidate) => assert(candidate({ a: 8 }));`;
  const code =
    'export function f(x) {\n  if (x === 0) throw new RangeError("zero");\n  return x;\n}';
  const check = javascript(source, { entry_point: "f" });
  const verdict = await verdictOf(app, model, fence("js", code), check);
  expect(shown(verdict)).toEqual([
    ["f(1)", "1", "1", true],
    ['f("가")', '"가"', '"가"', true],
    ["f(3)", "4", "3", false],
    ["f(2)", "3", "2", false],
    ["f(0);", undefined, undefined, true],
    ["assert.throws(() => f(0), RangeError)", undefined, undefined, true],
    ["f(Promise.resolve([5]))", '["5"]', "[5]", false],
    ["f(0)", undefined, undefined, false],
    ["f({ a: 8 })", "true", '{"a": 8}', true],
  ]);
  expect(verdict.findings[3].text).toContain("RangeError: zero (line 3 of the answer");

  const script = (value, more) => ({ type: "javascript", value, ...more });
  const cases = [{ vars: { word: "b" } }];
  const own = script("output.includes(context.vars.word)");
  expect(await verdictOf(app, model, "abc", own, { cases })).toMatchObject({ outcome: "passed" });
  await expectAll(app, [
    [
      "abc",
      script("const n = output.length;\nreturn n / 10;", { threshold: 0.5 }),
      "failed",
      "0.3",
    ],
    ["abc", script('{ pass: false, reason: "too short" }'), "failed", "too short"],
    ["abc", script("output.length;\nreturn;"), "error", "gave undefined"],
    ["abc", script("\nJSON.parse(text)"), "error", "(line 2)"],
  ]);
});

test("JavaScript is taken as models write it", async ({ app }) => {
  const slow = "const f = (x) => new Promise((resolve) => setTimeout(resolve, 20, x));";
  const setup = "const k = 1;\nconst f = (x) => {";
  await expectAll(app, [
    [slow, javascript(ONE), "passed"],
    [slow, javascript("assert(f);\nf(1).then((y) => assert.equal(y, 2));"), "failed", "expected 2"],
    [JS, javascript("assert(f(1));\nsetTimeout(() => assert.equal(f(1), 2), 30);"), "failed"],
    [
      "const f = async () => 1;",
      javascript("assert.rejects(f())"),
      "failed",
      "nothing was rejected",
    ],
    [`export default ${JS}`, javascript(ONE), "passed"],
    ["module.exports = { f: (x) => x };", javascript(ONE), "passed"],
    [`${JS}\nif (require.main === module) prompt();`, javascript(ONE), "passed"],
    ["function f(x) {\n  for (i = 0; i < x; i++);\n  return i;\n}", javascript(ONE), "passed"],
    ["  return x * k;", javascript(ONE, { setup }), "passed"],
    ["  return x * k;\n};", javascript(ONE, { setup }), "passed"],
    [JS, javascript(ONE, { setup }), "passed"],
    ["const f = () => NaN;", javascript([{ call: "f()", expected: null }]), "failed", "gave NaN"],
    [
      "const f = () => new Map();",
      javascript([{ call: "f()", expected: {} }]),
      "failed",
      "gave Map",
    ],
    ["const f = () => new Set([1]);", javascript("assert.deepEqual(f(), new Set([2]))"), "failed"],
    ["function f(x) {\n  return x +;\n}", javascript(ONE), "failed", "line 2 of the answer"],
    [JS, javascript("assert(f(1));\nassert(("), "error", "(line 2)"],
    [JS, javascript([{ call: "f(", expected: 1 }]), "error", "call of test 1"],
    [JS, javascript("console.log(f(1));"), "error", "No test ran"],
    [JS, javascript('test("a", () => expect(f(1)).toBe(1));'), "error", "expect is not defined"],
  ]);
});
