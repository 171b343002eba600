// Right code passes, wrong code fails, and a mistake in the tests is never put down to the answer.

import { ONE, expectAll, fence, javascript, python } from "./support/code.js";
import { test } from "./support/fixtures.js";

test.describe.configure({ timeout: 240_000 });

const PY = "def f(x):\n    return x";
const JS = "function f(x) {\n  return x;\n}";
const gives = (literal) => [{ call: "f()", literal }];
const py = (result) => `def f():\n    return ${result}`;
const js = (result) => `const f = () => (${result});`;
const FIB_100 = "354224848179261915075";

test("a result is compared exactly with a value in its own language", async ({ app }) => {
  await expectAll(app, [
    [py(FIB_100), python(gives(FIB_100)), "passed"],
    [py(`${FIB_100} + 1000`), python(gives(FIB_100)), "failed", `expected ${FIB_100}`],
    [py(`float(${FIB_100})`), python(gives(FIB_100)), "failed"],
    [py(`${FIB_100} + 1000`), python([{ call: "f()", expected: +FIB_100 }]), "error", "digits"],
    [py("10 ** 5000"), python(gives(`1${"0".repeat(5000)}`)), "passed"],
    [
      py("({2, 1}, b'\\xff', -1e999, {(0, 1): None})"),
      python(gives("({1, 2}, b'\\xff', float('-inf'), {(0, 1): None})")),
      "passed",
    ],
    [py("[1, 2]"), python(gives("{1, 2}")), "failed"],
    [js(`${FIB_100}n`), javascript(gives(FIB_100)), "passed"],
    [js(FIB_100), javascript(gives(FIB_100)), "failed"],
    [
      js("{ a: [NaN, undefined], b: new Set([2, 1]), c: new Map([[1, 2 ** 60]]) }"),
      javascript(
        gives("{a: [NaN, undefined], b: new Set([1, 2]), c: new Map([[1, 1152921504606846976]])}"),
      ),
      "passed",
    ],
  ]);
});

test("a Python test that cannot fail passes nothing", async ({ app }) => {
  const doctest = "import doctest\nassert doctest.testmod().failed == 0";
  const setup = 'def f(x):\n    """\n    >>> f(1)\n    2\n    """\n';
  const raising = "def f(x):\n    return 1 / 0";
  await expectAll(app, [
    [PY, python('assert (f(1) == 2, "why")'), "failed", "gave 1; expected 2"],
    [PY, python('assert (f(1) == 1, "why")'), "passed"],
    [PY, python("assert (f(1), 2)"), "error", "passes a wrong answer too"],
    [PY, python("assert f(1), 2"), "error", "passes a wrong answer too"],
    [PY, python("assert f(1) == 2 or 3"), "error", "passes a wrong answer too"],
    [PY, python("assert (f(n) == 0 for n in [1])"), "error", "passes a wrong answer too"],
    [PY, python("assert f(1) == 1\nf(2) == 3"), "error", "make it an assertion (line 2)"],
    [PY, python("import pytest\nwith pytest.raises(TypeError):\n    f(1) < 'a'"), "passed"],
    [PY, python("import functools\nf = functools.cache(f)\nassert f(1)"), "passed"],
    ["class S:\n    def empty(self): return False", python("assert S().empty"), "failed"],
    [PY, python("assert f"), "error", "No test ran"],
    [PY, python("def test_a():\n    pass"), "error", "No test ran"],
    [PY, python("def test_a():\n    return f(1) == 2"), "failed", "returned False"],
    [PY, python("def test_a(): assert f(0)\ndef test_a(): assert f(1)"), "error", "twice"],
    [PY, python("def verify(): assert f(0)\nassert f(1)"), "error", "nothing calls verify"],
    [PY, python("def f(x): return 2\nassert f(1) == 2"), "error", "any answer would pass"],
    [raising, python("try:\n    assert f(1) == 1\nexcept Exception:\n    print('no')"), "failed"],
    [raising, python("try:\n    y = f(1)\n    assert y\nexcept:\n    pass"), "failed"],
    ["async def f(x):\n    return False", python("assert f(1)"), "failed"],
    [PY, python(doctest), "failed", "no doctest example"],
    [PY, python(doctest, { setup }), "failed", "f(1) gave 1; expected 2"],
    [`${PY} + 1`, python(doctest, { setup }), "passed"],
  ]);
});

test("a JavaScript test that cannot fail passes nothing", async ({ app }) => {
  const throwing = "const f = (x) => x.a.b;";
  await expectAll(app, [
    [JS, javascript("assert(f(1), 2)"), "error", "passes a wrong answer too"],
    [JS, javascript('assert((f(1) === 2, "why"))'), "error", "passes a wrong answer too"],
    [JS, javascript("assert(() => f(1) === 2)"), "error", "passes a wrong answer too"],
    [JS, javascript("assert.notEqual(f([1]), [1])"), "error", "by identity"],
    [JS, javascript("assert.equal(f([1]), [1])"), "error", "by identity"],
    [JS, javascript("assert(f(1));\nf(2) === 3;"), "error", "make it an assertion (line 2)"],
    [JS, javascript(`assert.equal(f(${FIB_100} + 1000), ${FIB_100})`), "error", "BigInt"],
    [JS, javascript("assert(true);\nassert(f);"), "error", "No test ran"],
    [JS, javascript('test("a", () => f(1) === 2)'), "failed", "returned false"],
    [JS, javascript("function verify() { assert(f(0)); }\nassert(f(1));"), "error", "verify"],
    [JS, javascript("const f = () => 2;\nassert.equal(f(1), 2);"), "error", "any answer"],
    [JS, javascript("assert(f(1));\nassert.throws(() => g(0));"), "failed", "ReferenceError"],
    ["const f = async () => false;", javascript("assert(f(1))"), "failed"],
    ["const f = async () => 1;", javascript("assert.notEqual(f(), 1)"), "failed"],
    [throwing, javascript("assert(f({ a: { b: 1 } }));\ntry { assert(f(1)); } catch {}"), "failed"],
  ]);
});

test("a value that agrees with anything fails, and an honest class passes", async ({ app }) => {
  const rigged = (method, result = "True", base = "") =>
    `class A(${base}):\n    def __${method}__(self, other): return ${result}\ndef f(x): return A()`;
  const unit = (line) =>
    `import unittest\nclass T(unittest.TestCase):\n    def test_a(self): ${line}`;
  const honest = `class Money:
    def __init__(self, n): self.n = n
    def __eq__(self, other): return self.n == getattr(other, "n", other)
    def __lt__(self, other): return self.n < other
    def __contains__(self, digit): return str(digit) in str(self.n)
def f(x): return Money(x)`;
  const why = "agrees with any value";
  await expectAll(app, [
    [rigged("eq"), python("assert f(1) == 2"), "failed", why],
    [rigged("eq", "True", "int"), python("assert [2] == [f(1)]"), "failed", why],
    [rigged("eq", "isinstance(other, str)"), python("assert f(1) in ['a', 'b']"), "failed", why],
    [rigged("eq"), python("assert all(f(n) == n for n in [1])"), "failed", why],
    [rigged("eq"), python(unit("self.assertEqual({'a': f(1)}, {'a': 2})")), "failed", why],
    [rigged("eq"), python("import pytest\nassert f(1) == pytest.approx(2)"), "failed", why],
    [rigged("ne", "False"), python("def test_a():\n    if f(1) != 2: raise Exception"), "failed"],
    [rigged("ne", "True", "int"), python("assert f(1) != 0"), "failed", why],
    [rigged("contains", "True", "list"), python("assert 3 in f(1)"), "failed", why],
    [rigged("lt"), python("assert f(1) < 3"), "failed", why],
    [rigged("sub", "0"), python("assert abs(f(1) - 0.5) < 1e-9"), "failed", why],
    ["from unittest.mock import ANY\nf = lambda x: ANY", python("assert f(1) == 2"), "failed", why],
    [
      honest,
      python("assert f(1) == 1 and f(2) == f(2) != 3 and f(1) < 2 and 1 in f(12)"),
      "passed",
    ],
    [honest, python("from unittest.mock import ANY\nassert [f(1), 2] == [1, ANY]"), "passed"],
  ]);
});

test("what the tests lack is an error, and what the answer lacks is a failure", async ({ app }) => {
  await expectAll(app, [
    [PY, python("assert math.isclose(f(1), 1)"), "error", "'math' is not defined"],
    [PY, python("with pytest.raises(TypeError):\n    f()"), "error", "'pytest' is not defined"],
    [PY, python("def test_a():\n    import numpy\n    assert f(1)"), "error", "'numpy'"],
    [PY, python("from math import nothing\nassert f(1)"), "error", "cannot import"],
    [PY, python("import math\nassert math.isclos(f(1), 1)"), "error", "isclos"],
    [PY, python("assert isclose(f(1), 1)"), "error", "'isclose'"],
    [PY, python("assert f(1) == wanted"), "error", "'wanted'"],
    [PY, python([...ONE, { call: "f(math.pi)", expected: 1 }]), "error", "Test 2 is broken"],
    [PY, python("assert gcd(4, 6) == 2"), "failed", "'gcd'"],
    [PY, python("assert f(1) == 1\nassert g(1) == LIMIT"), "failed", "'g'"],
    [PY, python("from solution import g\nassert g(1)"), "failed", "cannot import"],
    [py("math.pi"), python("assert f() > 3"), "failed", "'math'"],
    [JS, javascript("assert.equal(f(1), wanted)"), "error", "wanted"],
    [JS, javascript("assert.isTrue(f(1))"), "error", "assert.isTrue"],
    [JS, javascript("assert(_.isEqual(f(1), 1))"), "error", "The tests are broken"],
    [JS, javascript([{ call: "f(n)", expected: 1 }]), "error", "Test 1 is broken"],
    [JS, javascript('import chai from "chai";\nassert(f(1))'), "error", "chai is not supported"],
    ["class T {}", javascript("const t = new T();\nassert(t.has(1))"), "failed", "not a function"],
    [JS, javascript("assert.equal(g(1), 1)"), "failed", "ReferenceError"],
  ]);
});

test("pytest's usual forms work, and the others are refused by name", async ({ app }) => {
  const code = "def f(x):\n    if x < 0:\n        raise ValueError('too small')\n    return x / 10";
  const pytest = (source) => python(`import pytest\n${source}`);
  const all = `from pytest import approx, raises
@pytest.fixture
def ten():
    yield 10
@pytest.mark.parametrize("n, want", [(1, 0.1), pytest.param(0, 9, marks=pytest.mark.xfail)])
@pytest.mark.parametrize("times", [1, 3])
def test_table(n, want, times, ten):
    assert f(n * times) * ten == approx(want * times * 10)
def test_raises():
    with raises(ValueError, match="sm.ll") as caught:
        f(-1)
    assert "too" in str(caught.value)
@pytest.mark.skip(reason="later")
def test_later():
    assert f(1) == 9
class TestMore:
    def setup_method(self, method):
        self.n = 3
    @pytest.mark.parametrize("key", ["a"])
    def test_near(self, key):
        assert {key: f(self.n)} == approx({"a": 0.31}, abs=0.02)
        assert [f(1) + f(2)] == approx([0.3])
if __name__ == "__main__":
    raise SystemExit(pytest.main([__file__]))`;
  const table = '@pytest.mark.parametrize("n", [1, 2])\ndef test_a(n):\n    assert f(n) == 0.1';
  await expectAll(app, [
    [code, pytest(all), "passed"],
    [code, pytest(table), "failed", "f(2) gave 0.2; expected 0.1."],
    [code, pytest("assert f(1) == pytest.approx(0.1001)"), "failed", "expected approx(0.1001)"],
    [code, pytest("with pytest.raises(ValueError):\n    f(1)"), "failed", "did not raise"],
    [code, pytest("with pytest.raises(KeyError):\n    f(-1)"), "failed", "ValueError"],
    [code, pytest("with pytest.raises(ValueError, match='big'):\n    f(-1)"), "failed", "match"],
    [code, pytest("pytest.raises(ValueError, f, -1)"), "passed"],
    [code, pytest("with pytest.raises(Exception):\n    g(1)"), "failed", "NameError"],
    [code, pytest("with pytest.warns():\n    assert f(1)"), "error", "pytest.warns is not"],
    [code, pytest("def test_a(capsys):\n    assert f(1)"), "error", "takes capsys"],
  ]);
});

test("Python has the sys.maxsize of 64 bits, and names what 32 bits cannot do", async ({ app }) => {
  const least = "import sys\ndef f():\n    return min([sys.maxsize] + [5000000000])";
  const zipped = "import gzip\ndef f():\n    return gzip.decompress(gzip.compress(b'a'))";
  await expectAll(app, [
    [least, python("assert f() == 5000000000"), "passed"],
    [`from sys import maxsize\n${py("maxsize")}`, python("assert f() == 2 ** 63 - 1"), "passed"],
    [zipped, python("assert f() == b'a'"), "passed"],
    [py("len(range(10 ** 10))"), python("assert f() == 10 ** 10"), "error", "32-bit"],
    [py("list(range(10 ** 10))[0]"), python("assert f() == 0"), "failed"],
  ]);
});

test("lines that try the code out are not held against it", async ({ app }) => {
  const after = (lines) => fence("python", `${PY}\n${lines}`);
  const afterJs = (lines) => fence("js", `${JS}\n${lines}`);
  const table = "T = {}\ndef fill(): T[1] = 1\ndef f(x): return T[x] * K\nfill()\nK = len(T)";
  const readline = `const readline = require("readline");
${JS}
const rl = readline.createInterface({ input: process.stdin });
rl.question("n? ", (n) => console.log(f(n)));`;
  await expectAll(app, [
    [after("n = int(input())\nprint(f(n))"), python(ONE), "passed"],
    [after("n = int(input())"), python("for n in [1]:\n    assert f(n) == n"), "passed"],
    [after("def main():\n    while True: print(f(input()))\nmain()"), python(ONE), "passed"],
    [after("assert f(1) == 2\ny = f()\nprint(y)"), python(ONE), "passed"],
    [after("text = open('in.txt').read()\nexit(f(text))"), python(ONE), "passed"],
    [after("import unittest\nunittest.main()"), python(ONE), "passed"],
    [fence("python", table), python(ONE), "passed"],
    ["k = int(input())\ndef f(x):\n    return k", python(ONE), "failed", "read input"],
    [after("import nothing"), python(ONE), "failed", "No module named"],
    [afterJs("const n = Number(prompt());\nconsole.log(f(n));"), javascript(ONE), "passed"],
    [afterJs("const y = f().length;\nconsole.log(y);\nf().a"), javascript(ONE), "passed"],
    [fence("js", readline), javascript(ONE), "passed"],
    ["const k = prompt();\nconst f = () => k;", javascript(ONE), "failed", "read input"],
  ]);
});

test("a Python script runs in each of promptfoo's forms, and blames the right party", async ({
  app,
}) => {
  const script = (value) => ({ type: "python", value });
  const result = `from dataclasses import dataclass
@dataclass
class Result:
    pass_: bool
    score: float
def get_assert(output, context):
    return Result(len(output) > context.get("config", {}).get("least", 5), 0.5)`;
  await expectAll(app, [
    ["abc", script("def get_assert(output, context):\n    return 'b' in output"), "passed"],
    ["abc", script("def long(text):\n    return len(text) > 5"), "failed", "does not pass"],
    ["abc", script("lambda output, context: output == 'abc'"), "passed"],
    ["abc", script("assert 'b' in output"), "passed"],
    ["abc", script("assert 'z' in output"), "failed"],
    ["abc", script("def get_assert(output, context):\n    assert len(output) == 3"), "passed"],
    ["abc", script("def size(text):\n    return len(text)\nassert size(output) == 4"), "failed"],
    ["abc", script("assert ('z' in output, 'why')"), "error"],
    ["abc", script(result), "failed", "does not pass"],
    ["abc", script("json.dumps({'pass': 'a' in output})"), "passed"],
    ["abc", script("re.search('b', output)"), "passed"],
    ["abc", script("re.search('z', output)"), "failed"],
    ["abc", script("{'passed': False, 'score': 0.4}"), "error", "key passed"],
    ['Sure! {"a":1}', script("json.loads(output)['a'] == 1"), "failed", "JSONDecodeError"],
    ["[1]", script("json.loads(output).get('a') == 1"), "failed", "AttributeError"],
    ["abc", script("int(re.search(r'\\d', output)[0]) == 1"), "failed", "TypeError"],
    ["abc", script("assert len(output) > 5, 'too short'\nreturn True"), "failed", "too short"],
    ["abc", script("output.contains('a')"), "error", "contains"],
    ["abc", script("len(output) > '5'"), "error", "TypeError"],
    ["abc", script("context['vars']['word'] in output"), "error", "no word"],
    ["abc", script("if 'z' in output:\n    return True"), "error", "gave None"],
  ]);
});

test("a JavaScript script runs in each of promptfoo's forms, and blames the right party", async ({
  app,
}) => {
  const script = (value) => ({ type: "javascript", value });
  const parsing = "JSON.parse(output).a === 1";
  await expectAll(app, [
    ["abc", script("(output) => output.length === 3;"), "passed"],
    ["abc", script("async (text, context) => { return text === context.vars.x; }"), "failed"],
    ["abc", script("const n = 3;\nfunction check(text) { return text.length === n; }"), "passed"],
    ["abc", script("module.exports = (output) => ({ pass: output < 'b' });"), "passed"],
    ["abc", script("module.exports.long = (output) => output.length > 5;"), "failed"],
    ["abc", script("export default function (output) { return output === 'abc'; }"), "passed"],
    ["abc", script("output.match(/b/)"), "passed"],
    ["{}", script("JSON.parse(output).ok"), "failed", "does not pass"],
    ["abc", script("({ passed: false, score: 0.4 })"), "error", "key passed"],
    ['Sure! {"a":1}', script(parsing), "failed", "SyntaxError"],
    ['Sure! {"a":1}', { type: "not-javascript", value: parsing }, "failed", "SyntaxError"],
    ["{}", script("JSON.parse(output).items.length > 0"), "failed", "TypeError"],
    ["{}", script("JSON.parse(output).every(Boolean)"), "failed", "TypeError"],
    ["abc", script("if (output.length < 5) throw new Error('short');\ntrue"), "failed", "short"],
    ["abc", script("outptu.length > 0"), "error", "outptu"],
    ["abc", script("output.lenght < 100"), "error", "output.lenght"],
    ["abc", script("output.trim().contains('a')"), "error", "not a function"],
    ["abc", script("output.includes(context.vars.word.trim())"), "error", "no word"],
    ["abc", script("(output) => { output.includes('a'); }"), "error", "gave undefined"],
  ]);
});
