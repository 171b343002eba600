use super::*;

#[test]
fn only_a_name_in_double_braces_is_substituted_and_only_once() {
    let vars = json!({
        "q": "{{other}}", "other": "no", "x": "X", "이름": "민수", "नाम": "N", "n": 1.5, "none": null,
        "list": [1, "a"],
    });
    for (template, expected) in [
        (r#"Reply as {"n":1}. {{q}}"#, r#"Reply as {"n":1}. {{other}}"#),
        ("{{ x }}{{x}}", "XX"),
        (r"\{{x}} \{{unknown}} \{x}", r"{{x}} {{unknown}} \{x}"),
        ("{{{x}}}", "{X}"),
        ("{{이름}}님 {{नाम}}", "민수님 N"),
        ("{{n}}|{{none}}|{{list}}", r#"1.5||[1,"a"]"#),
        (r#"{x} {{}} {{1}} {{a b}} {{"x":1}} {{x"#, r#"{x} {{}} {{1}} {{a b}} {{"x":1}} {{x"#),
    ] {
        let extra = json!({ "system": template, "prompt": template, "cases": [{ "vars": vars }] });
        let task = recipe(extra).task(0);
        assert_eq!([task.system, task.prompt], [expected; 2]);
        let pieces = template::pieces(template).into_iter();
        assert_eq!(pieces.map(template::Piece::source).collect::<String>(), template);
    }
}

const AWKWARD: [&str; 6] =
    ["a.c", "$5 (net) [x]+?", r"C:\dir\d", "a|b^{2}*", "a-z && b~~c #1", "\"한글\"/<b>"];

/// A check once `{{x}}` is `x`.
fn filled(kind: &str, value: &Value, x: &str) -> Check {
    let checks = json!([{ "type": kind, "value": value }]);
    let recipe = recipe(json!({ "checks": checks, "cases": [{ "vars": { "x": x } }] }));
    recipe.task(0).visible.remove(0)
}

#[test]
fn a_variable_in_a_regex_matches_only_itself() {
    let matches = |pattern: &str, x, answer: &str| {
        let pattern = filled("regex", &json!(pattern), x).value;
        fancy_regex::Regex::new(pattern.as_str().unwrap()).unwrap().is_match(answer).unwrap()
    };
    for x in AWKWARD {
        for pattern in ["^{{x}}$", "^(?={{x}})", "^[{{x}}]+$", "(?x) ^ {{x}} $"] {
            assert!(matches(pattern, x, x), "{pattern} with {x}");
            assert!(!matches(pattern, x, "amc"), "{pattern} with {x}");
        }
        assert_eq!(filled("equals", &json!("{{x}}"), x).value, x);
    }
}

#[test]
fn a_variable_in_a_schema_is_escaped_only_in_its_patterns() {
    let schema = json!({
        "properties": {
            "matched": { "pattern": "^{{x}}$" },
            "pattern": { "const": "{{x}}" },
        },
        "patternProperties": { "^{{x}}$": { "enum": ["{{x}}"] } },
        "additionalProperties": false,
    });
    for written in [json!(schema.to_string()), schema] {
        for x in AWKWARD {
            let Ok(Rule::Json { schema: Some(filled), .. }) = filled("is-json", &written, x).rule()
            else {
                panic!("no schema")
            };
            let validator = jsonschema::validator_for(&filled).unwrap();
            assert!(validator.is_valid(&json!({ "matched": x, "pattern": x, x: x })), "{filled}");
            assert!(!validator.is_valid(&json!({ "matched": "amc" })), "{filled}");
            assert!(!validator.is_valid(&json!({ "amc": x })), "{filled}");
        }
    }
}

#[test]
fn an_expected_value_that_is_one_variable_keeps_its_type() {
    let tests =
        json!([{ "call": "f()", "expected": "{{n}}" }, { "call": "f()", "expected": "#{{n}}" }]);
    let checks = json!([{ "type": "python-tests", "value": tests }]);
    let task = recipe(json!({ "checks": checks, "cases": [{ "vars": { "n": 1 } }] })).task(0);
    let value = &task.visible[0].value;
    assert_eq!([&value[0]["expected"], &value[1]["expected"]], [&json!(1), &json!("#1")]);
}

#[test]
fn a_list_where_one_text_is_wanted_still_opens_but_cannot_run() {
    let checks = json!([{ "type": "contains", "value": "{{list}}" }]);
    let task =
        recipe(json!({ "checks": checks, "cases": [{ "vars": { "list": ["a"] } }] })).task(0);
    assert_eq!(task.visible[0].rule().unwrap_err().code, "recipe.value.text");
}

#[test]
fn a_check_reads_numbers_in_the_recipes_language_unless_it_has_its_own() {
    let checks = json!([
        { "type": "final-number", "value": 1 },
        { "type": "final-number", "value": 1, "language": "en" },
    ]);
    let task = recipe(json!({ "language": "nl", "checks": checks })).task(0);
    // A worker is sent the check as JSON.
    let sent: Vec<Check> = serde_json::from_value(json!(task.visible)).unwrap();
    let languages: Vec<_> = sent.iter().map(|check| check.language).collect();
    assert_eq!(languages, [Some(Locale::Dutch), Some(Locale::English)]);
}
