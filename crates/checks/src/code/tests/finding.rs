use proptest::prelude::*;

use super::*;
use crate::tests::thorough;

const F: &str = "def f(x):\n    return x";
const JS_F: &str = "function f(x) {\n  return x;\n}";

fn programs(kind: &str, setup: &str, answer: &str) -> Vec<String> {
    let mut fields = json!({"type": kind, "value": [{"call": "f(1)", "expected": 1}]});
    if !setup.is_empty() {
        fields["setup"] = setup.into();
    }
    let order = order_of(begin(fenced(answer), check(fields), &Vars::new()));
    serde_json::from_value(order["programs"].clone()).unwrap()
}

#[track_caller]
fn expect(kind: &str, answer: &str, code: &str) {
    assert_eq!(programs(kind, "", answer)[0], format!("{}\n", fenced(code)), "in {answer}");
}

#[test]
fn the_function_is_found_however_it_is_wrapped() {
    for wrapping in [
        "@",
        "Plan first.\n'''python\n@",
        "'''Python3\n@\n'''\nIt returns x.",
        "'''\n@\n``\nIt returns x.",
        "~~~py\n@\n~~~",
        "Here you go: '''python\n@'''",
        "Sure! Here is the function:\n\n@\n\nThis returns `x` (unchanged).",
        "다음은 함수입니다.\n@\n이 함수는 x를 반환합니다.",
        "## Solution\n[PYTHON]\n@\n[/PYTHON]",
        "@\n'''\nThat is all.",
        "[BEGIN]\n@\n[DONE]",
        "[BEGIN] @ [DONE]",
        "'''python\n[BEGIN]\n@\n[DONE]\n'''",
        "<code>@</code>",
        "'''python\n@\n''' Hope it helps.",
        "'''python\n@''' That's all.",
        "'''text\nf(1)\n''' Now the code:\n'''python\n@\n'''",
        "'''python\ndef f(x): return 0\n'''python\n@\n'''",
        "@\n\nFor example:\n'''python\nprint(f(1))\n'''",
        "'''bash\npip install x\n'''\n'''python\n@\n'''\n'''\n>>> f(1)\n1\n'''",
        "'''python\n@\n'''\nUse:\n'''python\nfrom solution import f\nx = f(input())\n'''\n'''\n1\n'''",
        "Before:\n'''python\ndef f(x): return 0\n'''\nAfter:\n'''python\n@\n'''",
        "'''python\n@\n'''\n'''python\ndef test_f():\n    assert f(1) == 2\n'''",
        "<think>\n'''python\ndef f(x): return 0\n'''\n</think>\n@",
        "'''python\ndef f(x): return 0\n'''\n</think>\n@",
    ] {
        let answer = wrapping.replace('@', F);
        expect("python-tests", &answer, F);
        expect("python-tests", &answer.replace('\n', "\r\n"), F);
        let answer = fenced(&answer);
        assert_eq!(&answer[find(&answer, Language::Python).unwrap().range()], F, "in {answer}");
    }
    for wrapping in [
        "@",
        "Here it is:\n@\nIt returns x.",
        "[BEGIN]\n@\n[DONE]",
        "'''js\n@\n''' Hope it helps.",
        "'''python\ndef f(x): pass\n'''\n'''js\n@\n'''\n'''js\nconst x = f(1);\n'''",
        "'''js\nconst f = (x) => 0;\n'''\nFixed:\n'''javascript\n@",
    ] {
        expect("javascript-tests", &wrapping.replace('@', JS_F), JS_F);
    }
}

#[test]
fn odd_places_hold_code_too() {
    expect("python-tests", "1. Write:\n   '''python\n   def f(x):\n       return x\n   '''", F);
    expect("python-tests", "'''python def f(x): return x'''", "def f(x): return x");
    expect("python-tests", "`f = lambda x: x`", "f = lambda x: x");
    for code in [
        "def f(x):\n    \"\"\"Use it so:\n'''\nf(1)\n'''\nThat is all.\n\"\"\"\n    return x",
        "def f(x):\n    return x.split(\"</think>\")",
        "def f(x):\n    return x.strip(\"'''\")",
    ] {
        expect("python-tests", code, code);
        expect("python-tests", &format!("'''python\n{code}\n'''"), code);
    }
}

#[test]
fn blocks_that_the_function_needs_come_with_it() {
    let blocks =
        ["import math", "LIMIT = 2", "def f(x): return g(x)", "def g(x): return math.e * LIMIT"];
    let answer: String = blocks.iter().map(|it| format!("Next:\n'''python\n{it}\n'''\n")).collect();
    expect("python-tests", &format!("{answer}'''python\nx = f(1)\n'''"), &blocks.join("\n"));
}

#[test]
fn quotes_in_the_code_do_not_hide_its_end() {
    let triple = "'".repeat(3);
    for (kind, code) in [
        ("python-tests", "def f(x):\n    q = '\"\"\"'\n    return x".to_owned()),
        ("python-tests", "def f(x):\n    return x  # not ``` or \"\"\"".to_owned()),
        (
            "python-tests",
            format!("def f(x):\n    {triple}So:\n```\nf(1)\n```\n{triple}\n    return x"),
        ),
        ("python-tests", "def f(x):\n    return [DONE]".to_owned()),
        (
            "javascript-tests",
            "/**\n * ```\n * f(1)\n * ```\n */\nconst f = (x) => /```/;".to_owned(),
        ),
    ] {
        let tests = check(json!({"type": kind, "value": "f(1)"}));
        let order = order_of(begin(format!("```\n{code}\n```\nThat is all."), tests, &Vars::new()));
        assert_eq!(order["programs"][0], format!("{code}\n"));
    }
}

#[test]
fn a_block_of_constants_or_imports_comes_with_the_function() {
    let code = "def f(x): return x + STEP";
    for first in [
        "STEP: int = 1",
        "LIMIT, STEP = 9, 1",
        "from steps import (\n    STEP,\n)",
        "from steps import *",
        "try:\n    from steps import STEP\nexcept ImportError:\n    pass",
        "STEP = 1\ndef f(x): return 0",
    ] {
        let answer = format!("```python\n{first}\n```\nThen:\n```python\n{code}\n```");
        expect("python-tests", &answer, &format!("{first}\n{code}"));
    }
    let after = format!("```python\n{code}\n```\nWith:\n```python\nSTEP = 1\n```");
    expect("python-tests", &after, &format!("{code}\nSTEP = 1"));
}

#[test]
fn an_answer_without_code_fails_without_the_sandbox() {
    for answer in ["", "I cannot do that.", "<think>def f(x): return x", "'''sh\nls\n'''"] {
        let tests = check(json!({"type": "python-tests", "value": "assert f(1) == 1"}));
        let verdict = verdict_of(begin(fenced(answer), tests, &Vars::new()));
        assert_eq!(verdict.reason(), "The answer has no Python code; it must have some.");
        assert_eq!(find(&fenced(answer), Language::Python), None);
    }
}

#[test]
fn a_body_goes_on_from_the_setup() {
    let setup = "from typing import List\ndef f(x):\n    \"\"\"Doc.\"\"\"\n";
    let body = "    y = x\n    return y\n";
    assert_eq!(programs("python-tests", setup, body)[0], [setup, body].concat());
    for answer in ["y = x\n    return y", "y = x\nreturn y", "'''python\n  y = x\n  return y\n'''"]
    {
        assert!(
            programs("python-tests", setup, answer).contains(&[setup, body].concat()),
            "{answer}"
        );
    }
    let closed = "const f = (x) => {\nreturn x;\n}\n".to_owned();
    assert!(programs("javascript-tests", "const f = (x) => {", "return x;").contains(&closed));
}

#[test]
fn a_whole_function_replaces_the_one_in_the_setup() {
    let future = "from __future__ import annotations";
    let whole = programs("python-tests", "import re\ndef f(x):", &format!("{future}\n{F}"));
    assert_eq!(whole, [format!("{future}\nimport re\ndef f(x):\n    pass\n{F}\n")]);
    let indented = programs("python-tests", "def f(x): ...", "    def f(x):\n        return x");
    assert_eq!(indented, [format!("def f(x): ...\n{F}\n")]);
    let script = programs("javascript-tests", "const k = 1;\nconst f = (x) => {", JS_F);
    assert_eq!(script, [format!("const k = 1;\n{JS_F}\n")]);
}

#[test]
fn assertions_are_cut_out_of_prose_lists_and_functions() {
    let reply = "<think>assert f(0)</think>Tests:\n1. `assert f(1) == 1` checks one.\n\
        - assert f(')') == 2  # it's (odd\n'''python\ndef test():\n    assert f([\n  3]) == 3\n    \
        # assert f(4)\n    self.assertEqual(f(5), 5)'''";
    let order = order_of(usable_tests(Language::Python, &fenced(reply)));
    let items = [
        "assert f(1) == 1",
        "assert f(')') == 2  # it's (odd",
        "assert f([\n  3]) == 3",
        "self.assertEqual(f(5), 5)",
    ];
    assert_eq!(order["items"], json!(items));
}

#[test]
fn a_huge_reply_is_still_read() {
    let answer = format!("{}'''python\n{F}", "'''python\ndef g(): pass\n'''\nNo.\n".repeat(50_000));
    expect("python-tests", &answer, F);
}

proptest! {
    #![proptest_config(thorough())]

    #[test]
    fn whatever_the_reply_the_code_is_a_part_of_it(
        answer in "(```|~~~|`|python|js| |\n|\r\n|\t|def f\\(|function f\\(|\\):|\"\"\"|</think>|한|\u{3000}|assert |\\\\|=|return|#|\\[DONE\\]|</code>|<|/\\*|'){0,24}",
    ) {
        for (kind, language) in [("python-tests", Language::Python), ("javascript-tests", Language::JavaScript)] {
            let span = find(&answer, language);
            prop_assert!(span.is_none_or(|it| answer.get(it.range()).is_some_and(|it| !it.is_empty())));
            let tests = check(json!({"type": kind, "value": "f()", "setup": "def f():"}));
            let asks = matches!(begin(answer.clone(), tests, &Vars::new()), Step::Sandbox(_));
            prop_assert_eq!(asks, span.is_some());
            prop_assert!(assertions::candidates(&answer, language).iter().all(|it| answer.contains(it)));
        }
    }
}
