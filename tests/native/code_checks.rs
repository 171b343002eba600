//! A code check from its file to its line on the page, on reports that stand for the sandbox's.

use proptest::prelude::*;
use reflexion_checks::code::{Step, begin, conclude};
use reflexion_core::literals::{self, typed};
use reflexion_core::recipe::Language::{self, JavaScript, Python};
use reflexion_core::recipe::{Check, Expected, Vars, read_checks};
use reflexion_core::record::Outcome::{self, Error, Failed, Passed};
use reflexion_core::record::Verdict;
use reflexion_import::yaml;
use reflexion_workbench::playback::check_lines;
use serde_json::{Value, json};

const FIB_100: &str = "354224848179261915075";

fn check(fields: &Value) -> Check {
    read_checks(&json!([fields])).unwrap().remove(0)
}

fn judged(answer: &str, fields: &Value, report: &Value) -> Verdict {
    let last = match begin(answer.into(), check(fields), &Vars::new()) {
        Step::Sandbox(errand) => conclude(&errand.memo, &report.to_string()),
        step => step,
    };
    let Step::Verdict(verdict) = last else { panic!("there is no verdict") };
    verdict
}

/// The outcome of one call with this expected value, when the sandbox reports `actual`.
fn outcome(language: Language, expected: Expected, actual: &str) -> Outcome {
    let (kind, answer) = match language {
        Python => ("python-tests", "def f(): pass"),
        JavaScript => ("javascript-tests", "function f() {}"),
    };
    let (key, value) = expected.entry();
    // By way of a file, as a recipe is kept and shared.
    let recipe = json!({"checks": [{"type": kind, "value": [{"call": "f()", key: value}]}]});
    let read = yaml::read(&yaml::write(&recipe)).unwrap().value;
    assert_eq!(read, recipe);
    let report = json!({"tests": [{"literal": actual}], "end": {"cause": "done"}});
    judged(answer, &read["checks"][0], &report).outcome
}

#[test]
fn what_is_typed_is_read_as_the_language_writes_it() {
    for (language, text, right, wrong) in [
        (Python, "True", "True", r#""True""#),
        (Python, "None", "None", r#""None""#),
        (Python, "'abc'", r#""abc""#, r#""'abc'""#),
        (Python, "'None'", r#""None""#, "None"),
        (Python, "(1, 2)", "[1,2]", r#""(1, 2)""#),
        (Python, "(1,)", "[1]", "1"),
        (Python, "[('a', 1.0), None, true,]", r#"[["a",1],None,True]"#, r#"[["a",1],None,1]"#),
        (Python, "{1: 'a', (2, 3): set()}", r#"{[2,3]:set([]),1:"a"}"#, r#"{[2,3]:[],1:"a"}"#),
        (Python, "{1, 'a'}", r#"set(["a",1.0])"#, r#"set(["a","1"])"#),
        (Python, r"b'\x00'", r"b'\x00'", r#""\u0000""#),
        (Python, r"r'\d'", r#""\\d""#, r#""d""#),
        (Python, r#""\ud83d\ude00\/""#, r#""😀/""#, r#""😀\\/""#),
        (Python, "-float('inf')", "-inf", "inf"),
        (Python, "1_000", "1000", "1"),
        (Python, "0xff", "255", "0"),
        (Python, "1e-3", "0.001", "0.0010000000000000002"),
        (Python, "0", "-0.0", "False"),
        (Python, FIB_100, FIB_100, "354224848179261916075"),
        (Python, FIB_100, FIB_100, "3.542248481792619e+20"),
        (Python, "9007199254740993", "9007199254740993", "9007199254740992.0"),
        (Python, "[-18446744073709551617]", "[-18446744073709551617]", "[-18446744073709551616]"),
        (Python, "1만원", r#""1만원""#, "1"),
        (Python, "007", r#""007""#, "7"),
        (Python, "it's 1,000 (or so)", r#""it's 1,000 (or so)""#, "1000"),
        (JavaScript, "'abc'", r#""abc""#, r#""'abc'""#),
        (JavaScript, "{a: [1, `b`], 2: null}", r#"{"2":null,"a":[1,"b",],}"#, r#"{"a":[1,"b"]}"#),
        (JavaScript, "undefined", "undefined", "null"),
        (JavaScript, "NaN", "NaN", "null"),
        (JavaScript, "354224848179261915075n", FIB_100, "3.542248481792619e+20"),
        (JavaScript, "1152921504606846976", "1.152921504606847e+18", "1152921504606847000"),
        (JavaScript, "new Set([1, 2])", "new Set([2,1,])", "[1,2,]"),
    ] {
        let outcomes = [right, wrong].map(|it| outcome(language, typed(text, language), it));
        assert_eq!(outcomes, [Passed, Failed], "{text}");
    }
}

#[test]
fn what_looks_like_a_value_and_is_none_is_an_error() {
    for (language, text) in [
        (Python, "[1, 2"),
        (Python, "10**20"),
        (Python, "Decimal('1.5')"),
        (Python, "{a: 1}"),
        (JavaScript, "None"),
        (JavaScript, "(1, 2)"),
    ] {
        assert_eq!(
            outcome(language, typed(text, language), &json!(text).to_string()),
            Error,
            "{text}"
        );
    }
}

#[test]
fn an_expected_value_that_was_rounded_passes_no_integer_near_it() {
    for (expected, actual, right) in [
        (3.542248481792619e20, "354224848179261916075", Error),
        (3.542248481792619e20, "5", Failed),
        (1e25, "10000000000000000000000000", Passed),
        (1e25, "10000000000000000000000001", Failed),
    ] {
        assert_eq!(outcome(Python, Expected::Json(expected.into()), actual), right, "{actual}");
    }
}

#[test]
fn a_file_keeps_the_type_and_the_digits_of_an_expected_value() {
    let literal = |text: &str| Expected::Literal(text.into());
    for (written, expected) in [
        (FIB_100, literal(FIB_100)),
        (&format!("{{a: [{FIB_100}, b]}}"), literal(&format!(r#"{{"a": [{FIB_100}, "b"]}}"#))),
        ("None", literal("None")),
        ("(1, 2)", literal("(1, 2)")),
        ("[(1, 2), (3, 4)]", literal("[(1, 2), (3, 4)]")),
        ("True", Expected::Json(true.into())),
        ("[1.50, 1e3]", Expected::Json(json!([1.5, 1000.0]))),
        ("'None'", Expected::Json("None".into())),
        (&format!("'{FIB_100}'"), Expected::Json(FIB_100.into())),
        ("(())", Expected::Json("(())".into())),
        ("(555) 123", Expected::Json("(555) 123".into())),
    ] {
        let file = format!(
            "checks:\n- type: python-tests\n  value:\n  - call: f()\n    expected: {written}"
        );
        let test = &yaml::read(&file).unwrap().value["checks"][0]["value"][0];
        assert_eq!(Expected::of(test), Some(expected), "{written}");
    }
    let file = format!(
        r#"{{"checks": [{{"type": "python-tests", "value": [{{"expected": {FIB_100}}}]}}]}}"#
    );
    assert_eq!(yaml::read(&file).unwrap().value["checks"][0]["value"][0]["literal"], FIB_100);
}

#[test]
fn the_tally_has_the_tests_that_were_not_run_and_those_that_are_not_listed() {
    let calls: Vec<_> =
        (1..=5).map(|n| json!({"call": format!("f({n})"), "expected": n})).collect();
    let stopped =
        json!({"tests": [{"literal": "1"}], "running": "f(2)", "end": {"cause": "timeout"}});
    let many = json!({"tests": [{"passed": false}], "unlisted": [7, 2], "end": {"cause": "done"}});
    for (value, report, tally) in [
        (json!(calls), stopped, "T: 1 of 5 pass, with 3 not run"),
        (json!("x"), many, "T: 7 of 10 pass"),
    ] {
        let fields = json!({"type": "python-tests", "name": "T", "value": value});
        let verdict = judged("def f(x): return 1 / x", &fields, &report);
        let line = check_lines(&check(&fields), &verdict, None).remove(0);
        assert_eq!(line.lead + &line.text, tally);
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(2000))]

    #[test]
    fn whatever_is_typed_is_kept_and_equals_itself(
        text in r#"([\[\](){}:,'"`\\ \-+.]|1|0x|e|r|b|u|n|한|None|set|new Map|nan){0,14}"#,
    ) {
        for language in [Python, JavaScript] {
            match (typed(&text, language), literals::parse(&text, language)) {
                (Expected::Literal(kept), _) => prop_assert_eq!(&kept, &text),
                (Expected::Json(value), Some(datum)) => prop_assert!(datum.is(&(&value).into())),
                (Expected::Json(value), None) => prop_assert!(value == text || reflexion_core::recipe::json::parse(&text).is_ok()),
            }
        }
    }
}
