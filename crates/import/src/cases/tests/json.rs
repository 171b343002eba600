use super::fixtures::gzip;
use super::*;

#[test]
fn every_shape_gives_the_same_cases() {
    let clean = cases("q,__expected\na,contains: b\nc,\n", "a.csv");
    let shapes = [
        r#"[{"q": "a", "__expected": "contains: b"}, {"q": "c", "__expected": null}]"#,
        "\u{FEFF}{\"Q\": \"a\", \"__expected\": \"contains: b\"}\r\n\r\n{\"Q\": \"c\"}\r\n",
        "{\n \"q\": \"a\",\n \"__expected\": [\"contains: b\"]\n}\n{\n \"q\": \"c\"\n}",
        r#"[{"vars": {"q": "a"}, "checks": [{"type": "contains", "value": "b"}]}, {"vars": {"q": "c"}}]"#,
        r#"[{"vars": {"q": "a"}, "assert": [{"type": "contains", "value": "b"}]}, {"vars": {"q": "c"}}]"#,
        r#"{"n": 2, "data": [{"q": "a", "assert": [{"type": "contains", "value": "b"}]}, {"q": "c"}]}"#,
        r#"{"providers": [{}], "tests": [{"q": "a", "__expected": "contains: b"}, {"q": "c"}]}"#,
    ];
    for text in shapes {
        for name in ["a.json", "a.csv", ""] {
            assert_eq!(cases(text, name), clean, "{text}");
        }
        assert_eq!(cases(gzip(text), "a.json.gz"), clean, "{text}");
    }
}

#[test]
fn a_flat_object_keeps_every_digit() {
    let examples = [
        ("1.50", json!("1.50")),
        ("9007199254740993", json!("9007199254740993")),
        ("1e999", json!("1e999")),
        ("true", json!("true")),
        ("null", json!("")),
        (r#"[1, {"a": "1e999 \" ["}]"#, json!([1, { "a": "1e999 \" [" }])),
        ("[0.12345678901234567890]", json!("[0.12345678901234567890]")),
    ];
    for (source, expected) in examples {
        assert_eq!(vars(format!("{{\"q\":{source}}}"), "a.jsonl"), json!([{ "q": expected }]));
    }
}

#[test]
fn a_recipes_own_cases_come_back_unchanged() {
    let tests = json!([{ "call": "f()", "expected": 9007199254740993u64 }]);
    let own = json!([
        {
            "vars": { "userName": "a", "__n": 1.5, "list": [true], "none": null, "checks": "" },
            "checks": [{ "type": "equals", "value": "\\{{x}} {{userName}}", "hidden": true }],
        },
        { "vars": {}, "checks": [{ "type": "python-tests", "value": tests, "timeout": 9, "hidden": false }] },
    ]);
    assert_eq!(cases(own.to_string(), ""), own);
    let recipe = json!({ "prompt": "Hi", "checks": [{ "type": "is-json" }], "cases": own });
    assert_eq!(cases(recipe.to_string(), ""), own);
    assert_eq!(
        notes(recipe.to_string()),
        "Only the list of cases was read, not prompt and checks."
    );
    assert_eq!(vars(r#"{"vars": {"n": 9007199254740993}}"#, "")[0]["n"], "9007199254740993");
}

#[test]
fn promptfoos_other_keys_are_kept_or_named() {
    let check = json!({ "type": "llm-rubric", "value": "kind", "metric": "Tone", "provider": "x" });
    let text = json!([{ "description": "d", "vars": { "q": "a" }, "assert": [check] }]).to_string();
    let expected =
        json!([{ "type": "llm-rubric", "value": "kind", "name": "Tone", "hidden": true }]);
    assert_eq!(cases(&text, "")[0]["checks"], expected);
    assert!(notes(&text).contains("description") && notes(&text).contains("“provider”"));
}

#[test]
fn broken_json_is_refused_with_its_line_and_cause() {
    let examples = [
        ("{\"q\":1}\n{\"q\":2\n{\"q\":3}", "Line 2, column 6: EOF while parsing an object"),
        ("{\"q\":1},\n{\"q\":2}", "Line 1, column 8: trailing characters"),
        ("[\n{\"q\":1},\n]", "Line 3, column 1: trailing comma"),
        ("{'q': 1}", "Line 1, column 2: key must be a string"),
        ("// cases\n[{\"q\":1}]", "Line 1, column 1"),
        ("[\n{\"q\":1},\n\"two\"\n]", "Line 3 is not an object"),
        ("{\"q\":1}\n{\"q\":1,\"q\":2}", "Line 2: The key “q” is there twice."),
        ("{\"q\":1}\n{\"q\":\"\\ud83d\"}", "Line 2: A \\u escape is only half"),
        ("{\"vars\":{}}\n{\"vars\":\"file://a\"}", "Line 2: “vars” must be an object"),
        (r#"{"train":[{}],"dev":[{}]}"#, "several lists that could be the cases: train and dev"),
        (r#"{"cases":[]}"#, "There are no cases here."),
        (r#"{"vars":{},"assert":[{"type":"bleu"}]}"#, "Line 1, column “assert”: “bleu” is a"),
        (r#"{"vars":{},"assert":[{"type":"is-json","transform":"x"}]}"#, "transforms the answer"),
        (r#"{"vars":{},"checks":[{"type":"contians"}]}"#, "Did you mean “contains”?"),
        (r#"{"vars":{},"checks":[{"value":[1e999]}]}"#, "The number 1e999 has more digits"),
    ];
    for (text, words) in examples {
        assert_refused(text, "a.json", words);
    }
}
