use super::*;
use reflexion_core::record::Outcome::{self, Error, Failed, Passed};

const ANSWER: &str = "Here:\n```python\ndef f(x):\n    return 1 / x\n```";

fn judged(fields: Value, report: Value) -> Verdict {
    let errand = errand_of(begin(ANSWER.to_owned(), check(fields), &Vars::new()));
    verdict_of(conclude(&errand.memo, &report.to_string()))
}

fn call(expected: Value) -> Value {
    json!({"type": "python-tests", "value": [{"call": "f(1)", "expected": expected}]})
}

fn done(tests: Value) -> Value {
    json!({"tests": tests, "end": {"cause": "done"}})
}

#[test]
fn a_call_is_compared_here_and_its_expected_value_is_never_sent() {
    let order = order_of(begin(ANSWER.to_owned(), check(call("secret".into())), &Vars::new()));
    assert!(!order.to_string().contains("secret"));
    for (expected, actual, outcome) in [
        (json!(1), Some("1.0"), Passed),
        (json!(1), Some("true"), Failed),
        (json!({"a": [1], "b": null}), Some(r#"{"b": null, "a": [1.0]}"#), Passed),
        (json!([1]), Some("[1, 2]"), Failed),
        (json!(9007199254740993u64), Some("9007199254740992"), Failed),
        (json!(null), None, Failed),
    ] {
        let report = done(json!([{"passed": true, "literal": actual}]));
        assert_eq!(judged(call(expected), report).outcome, outcome, "{actual:?}");
    }
    assert_eq!(judged(call(1.into()), done(json!([]))).outcome, Failed);
}

#[test]
fn a_failure_gives_the_input_both_values_and_the_line() {
    let calls = json!([
        {"call": "f(1)", "expected": 1},
        {"call": "f(2)", "expected": ["a", null]},
        {"call": "f(0)", "expected": true},
        {"call": "f(4)", "expected": 0.25},
    ]);
    let fault = json!({"text": "ZeroDivisionError", "lines": [3]});
    let tests = json!([{"literal": "1"}, {"literal": "0.5", "actual": "0.5"}, {"fault": fault}, {"literal": "0.25"}]);
    let verdict =
        judged(json!({"type": "python-tests", "value": calls, "setup": "import re"}), done(tests));
    assert_eq!(
        verdict.reason(),
        "f(2) gave 0.5; expected ['a', None].\n\
         f(0) raised ZeroDivisionError (line 4 of the answer: return 1 / x); expected True."
    );
    assert_eq!((verdict.outcome, verdict.score), (Failed, 0.5));
    assert_eq!(verdict.findings[1].subject.as_deref(), Some("f(0)"));
    assert_eq!(&ANSWER[verdict.findings[1].span.unwrap().range()], "return 1 / x");
    assert_eq!(&ANSWER[verdict.used.unwrap().range()], "def f(x):\n    return 1 / x");
    assert_eq!(verdict.code.unwrap().program, "import re\ndef f(x):\n    return 1 / x\n");
}

#[test]
fn every_end_has_its_outcome_and_not_turns_no_error() {
    let ends: [(&str, usize, Outcome, &str); 18] = [
        ("syntax", 2, Failed, "does not compile: E (line 3 of the answer"),
        ("raised", 3, Failed, "line 4 of the answer"),
        ("missing", 0, Failed, "does not define f"),
        ("timeout", 0, Failed, "within 5 seconds"),
        ("memory", 0, Failed, "256 MB"),
        ("output", 0, Failed, "64 KB"),
        ("input", 0, Failed, "read input"),
        ("exit", 0, Failed, "exited"),
        ("crash", 0, Failed, "crashed"),
        ("raised", 1, Error, "setup is broken: E (line 1)"),
        ("setup", 1, Error, "setup is broken"),
        ("tests", 0, Error, "tests are broken"),
        ("done", 0, Error, "No test ran"),
        ("no-entry-point", 0, Error, "entry_point"),
        ("stack", 0, Error, "limit of the sandbox"),
        ("narrow", 0, Error, "this one is 32-bit"),
        ("unavailable", 0, Error, "could not be loaded"),
        ("unheard-of", 0, Error, "could not be loaded"),
    ];
    for (cause, line, outcome, words) in ends {
        let report = json!({"end": {"cause": cause, "fault": {"text": "E", "lines": [line]}}});
        let fields =
            |kind| json!({"type": kind, "value": "x", "setup": "k = 1", "entry_point": "f"});
        let verdict = judged(fields("python-tests"), report.clone());
        assert_eq!((verdict.outcome, verdict.score), (outcome, 0.0), "{cause}");
        assert!(verdict.reason().contains(words), "{}", verdict.reason());
        let opposite = if outcome == Error { Error } else { Passed };
        assert_eq!(judged(fields("not-python-tests"), report).outcome, opposite, "{cause}");
    }
}

#[test]
fn the_score_counts_tests_that_were_never_reached() {
    let fields = json!({"type": "python-tests", "value": "x", "threshold": 0.25});
    let tests = json!([{"input": "f(1)", "passed": true}]);
    let end = json!({"cause": "timeout"});
    let report = json!({"planned": 4, "tests": tests, "running": "f(2)", "end": end});
    let verdict = judged(fields.clone(), report);
    assert_eq!((verdict.outcome, verdict.score), (Failed, 0.25));
    assert_eq!(verdict.findings[0].subject.as_deref(), Some("f(2)"));

    let verdict = judged(fields, done(json!([{"passed": true}, {"passed": false}])));
    assert_eq!((verdict.outcome, verdict.score), (Passed, 0.5));
}

#[test]
fn a_list_of_assertions_is_test_source() {
    let lines = json!(["assert f(1) == 1", "assert f(2) == 2"]);
    for value in
        [lines.clone(), lines.to_string().into(), lines.to_string().replace('"', "'").into()]
    {
        let tests = check(json!({"type": "python-tests", "value": value}));
        let order = order_of(begin(ANSWER.to_owned(), tests, &Vars::new()));
        assert_eq!(order["source"], "assert f(1) == 1\nassert f(2) == 2", "{value}");
    }
}

#[test]
fn a_script_that_throws_on_the_answer_fails_it_even_under_not() {
    let threw = json!({"end": {"cause": "threw", "fault": {"text": "SyntaxError"}}});
    for kind in ["javascript", "not-javascript"] {
        let verdict = judged(json!({"type": kind, "value": "x"}), threw.clone());
        assert_eq!(verdict.outcome, Failed);
        assert_eq!(verdict.reason(), "The scripted check failed on the answer: SyntaxError");
    }
}

#[test]
fn a_script_is_given_the_task_apart_from_the_variables() {
    let script = check(json!({"type": "python", "value": "x"}));
    let vars = with_prompt(json!({"prompt": "own"}).as_object().unwrap(), "Task", &script);
    let order = order_of(begin(String::new(), script, &vars));
    assert_eq!([&order["prompt"], &order["vars"]], ["Task", r#"{"prompt":"own"}"#]);
    let file = lint(&check(json!({"type": "python", "value": "file://check.py"})));
    assert_eq!(file.unwrap().code, "code.script.file");
}

#[test]
fn a_self_written_test_that_calls_what_no_answer_defines_is_not_kept() {
    let tests = [
        "assert isclose(area(1), 3.14)",
        "assert area(Circle(2)) == round(12.6)",
        "assert area(1) == approx(3.14)",
        "assert not (area(0))",
        "assert str(area(-1)).startswith('nope(')",
        "assert len([1]) == 1",
    ];
    for (task, kept) in [
        ("Write area(shape) for a Circle.", vec![1, 3, 4]),
        ("함수 area를 쓰세요.", vec![3, 4]),
        ("Write a function.", vec![3, 4]),
    ] {
        let found = about_task(tests.map(String::from).into(), task, Language::Python);
        assert_eq!(found, kept.into_iter().map(|at| tests[at]).collect::<Vec<_>>(), "{task}");
    }
}

#[test]
fn a_script_gives_a_truth_a_score_or_both() {
    for (value, threshold, outcome, score) in [
        ("true", None, Passed, 1.0),
        ("false", None, Failed, 0.0),
        ("0.3", None, Passed, 0.3),
        ("0", None, Failed, 0.0),
        ("0.3", Some(0.5), Failed, 0.3),
        ("7", Some(5.0), Passed, 1.0),
        (r#"{"pass": false, "score": 0.9}"#, None, Failed, 0.9),
        (r#"{"pass": "yes", "score": 1}"#, None, Error, 0.0),
        (r#"{"passed": false, "score": 0.4}"#, None, Error, 0.0),
        (r#"{"Pass": false, "score": 1}"#, None, Error, 0.0),
        (r#"{"pass": null, "score": 1}"#, None, Error, 0.0),
        (r#"{"pass_": false, "score": 0.4}"#, None, Failed, 0.4),
        (r#"{"pass": true, "mine": 1}"#, None, Passed, 1.0),
        (r#"{"pass": true, "score": 0.4}"#, Some(0.5), Failed, 0.4),
        (r#"{"score": 0.4, "namedScores": {}}"#, None, Passed, 0.4),
        (r#"{"reason": "fine"}"#, None, Error, 0.0),
        (r#""true""#, None, Error, 0.0),
        ("null", None, Error, 0.0),
    ] {
        let mut fields = json!({"type": "javascript", "value": "x"});
        if let Some(least) = threshold {
            fields["threshold"] = least.into();
        }
        let verdict = judged(fields, done(json!([{"literal": value}])));
        assert_eq!((verdict.outcome, verdict.score), (outcome, score), "{value}");
    }
    let endless = json!({"end": {"cause": "timeout"}});
    assert_eq!(judged(json!({"type": "python", "value": "x"}), endless).outcome, Error);
}

#[test]
fn six_usable_tests_are_kept_and_a_lost_sandbox_is_not_an_empty_list() {
    let errand = errand_of(usable_tests(Language::Python, "assert f(1)"));
    let statements = |end: Value| match conclude(&errand.memo, &json!({"end": end}).to_string()) {
        Step::Statements(found) => found.map_err(|cause| cause.code),
        _ => panic!("these are not statements"),
    };
    let parsed: Vec<String> = (0..8).map(|n| format!("assert f({n})")).collect();
    assert_eq!(statements(json!({"cause": "done", "statements": parsed})).unwrap(), parsed[..6]);
    assert_eq!(statements(json!({"cause": "unavailable"})).unwrap_err(), "code.unavailable");
}
