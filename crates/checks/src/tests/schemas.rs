use super::*;

#[test]
fn findings_come_in_reading_order_with_stable_subjects() {
    let schema = json!({
        "required": ["due"],
        "additionalProperties": false,
        "properties": {
            "status": {"enum": ["open", "shipped", "cancelled"]},
            "id": {"type": "integer"},
            "due": {},
        },
    });
    let answer = r#"Né: {"id": "19", "status": "Not Started", "x": 1}"#;
    let expected = [
        (r#"id is the text "19"; it must be an integer."#, r#""19""#),
        (
            r#"status is "Not Started"; it must be "open", "shipped" or "cancelled"."#,
            r#""Not Started""#,
        ),
        ("x is not allowed; it must be left out.", r#""x""#),
        ("due is missing; it is required.", "}"),
    ];
    expect("contains-json", schema.clone(), answer, &expected);
    let findings = run(answer, &check("contains-json", schema)).findings;
    let subjects: Vec<_> = findings.iter().filter_map(|it| it.subject.as_deref()).collect();
    assert_eq!(subjects, ["id", "status", "x", "due"]);
}

/// Each row: the schema of `v`, its value, the marked text (`=` for the value) and the sentence.
const RULES: &str = r#"
{"type":["null","string"]} | 1.50 | = | v is the number 1.50; it must be text in quotes or null.
{"const":"a"} | null | = | v is null; it must be "a".
{"minimum":1} | 0.10 | = | v is 0.10; it must be at least 1.
{"maximum":1} | 123456789012345678901234567890 | = | v is 123456789012345678901234567890; it must be at most 1.
{"exclusiveMinimum":1} | 1 | = | v is 1; it must be more than 1.
{"exclusiveMaximum":1} | 1 | = | v is 1; it must be less than 1.
{"multipleOf":5} | 7 | = | v is 7; it must be a multiple of 5.
{"minLength":2} | "é" | = | v has 1 character; it must have at least 2.
{"maxLength":1} | "ab" | = | v has 2 characters; it must have at most 1.
{"pattern":"^a+$"} | "b" | = | v is "b"; it must match the pattern ^a+$
{"format":"date"} | "May 1" | = | v is "May 1"; it must be a date like "2024-03-15".
{"minItems":1} | [] | = | v has 0 items; it must have at least 1.
{"maxItems":1} | [[1,2],3] | = | v has 2 items; it must have at most 1.
{"minProperties":2} | {"a":1} | = | v has 1 key; it must have at least 2.
{"maxProperties":0} | {"a":1} | = | v has 1 key; it must have at most 0.
{"uniqueItems":true} | [{"a":1,"b":2},{"b":2,"a":1}] | {"b":2,"a":1} | v[1] is {"b":2,"a":1}, the same as v[0]; all items must differ.
{"uniqueItems":true} | [1,1.0] | = | v has the same item twice; all items must differ.
{"contains":{"const":1}} | [2] | = | v must have at least 1 item of the required kind; it has too few.
{"contains":{"const":1},"maxContains":1} | [1,1] | = | v must have at most 1 item of the limited kind; it has too many.
{"prefixItems":[{}],"items":false} | [1,2] | 2 | v[1] is not allowed; it must be left out.
{"unevaluatedItems":false} | [7] | = | v has an item that is not allowed, 7; it must be left out.
{"unevaluatedProperties":false} | {"a":1} | "a" | v.a is not allowed; it must be left out.
{"additionalProperties":false} | {"a":1} | "a" | v.a is not allowed; it must be left out.
{"propertyNames":{"maxLength":1}} | {"ab":1} | "ab" | v.ab has a name that is not allowed. The name has 2 characters; it must have at most 1.
{"propertyNames":false} | {"a":1} | = | v has 1 key; it must have at most 0.
{"dependentRequired":{"a":["b"]}} | {"a":1} | } | v.b is missing; it is required.
{"not":{"const":1}} | 1 | = | v is 1; it must be something else.
{"not":{"required":["a"]}} | {"a":1} | = | v is {"a":1}; it must not have the key "a".
{"items":{"properties":{"id":{"const":1}}}} | [{"id":1},{"id":2}] | 2 | v[1].id is 2; it must be 1.
{"additionalProperties":{"const":1}} | {"a/b~":1,"a\/b~":2} | 2 | v["a/b~"] is 2; it must be 1.
{"additionalProperties":{"const":1}} | {"0":1,"":2} | 2 | v[""] is 2; it must be 1.
{"anyOf":[{"type":"integer"},{"type":"null"}]} | "1" | = | v is the text "1"; it must be an integer or null.
{"anyOf":[{"type":"string","enum":["a","b"]},{"type":"null"}]} | 1 | = | v is the number 1; it must be "a", "b" or null.
{"anyOf":[{"type":"object","required":["a"]},{"type":"null"}]} | {} | } | v.a is missing; it is required.
{"anyOf":[{"required":["a"]},{"required":["b"]}]} | {} | = | v fits none of the allowed forms. Fix one of these: v.a is missing; it is required. Or: v.b is missing; it is required.
{"oneOf":[{"properties":{"k":{"const":1}}},{"properties":{"k":{"const":2}},"required":["b"]}]} | {"k":2} | } | v.b is missing; it is required.
{"oneOf":[{"properties":{"k":{"const":1}}},{"properties":{"k":{"const":2}}}]} | {"k":3} | 3 | v.k is 3; it must be 1 or 2.
{"oneOf":[{"minimum":1},{"maximum":3}]} | 2 | = | v is 2, which fits more than one of the allowed forms; it must fit exactly one.
"#;

#[test]
fn every_rule_is_worded_and_marked() {
    for row in RULES.trim().lines() {
        let [schema, value, marked, text] = row.split(" | ").collect::<Vec<_>>()[..] else {
            panic!("{row} lacks a column");
        };
        let schema = json!({"properties": {"v": serde_json::from_str::<Value>(schema).unwrap()}});
        let marked = if marked == "=" { value } else { marked };
        expect("is-json", schema, &format!("{{\"v\": {value}}}"), &[(text, marked)]);
    }
}

#[test]
fn key_order_never_matters() {
    let object = json!({"a": 1, "b": {"c": 2, "d": 3}});
    let answer = r#"{"b": {"d": 3, "c": 2}, "a": 1}"#;
    expect("is-json", json!({"const": object}), answer, &[]);
    expect("is-json", json!({"enum": [0, object]}), answer, &[]);
    // The validator compares long arrays by hash and short ones pair by pair.
    let filler: String = (0..40).map(|n| format!("{n},")).collect();
    let twice = format!("[{filler}{object},{answer}]");
    assert_eq!(
        run(&twice, &check("is-json", json!({"uniqueItems": true}))).outcome,
        Outcome::Failed
    );
}

#[test]
fn formats_are_asserted_unless_turned_off() {
    let strict = check("is-json", json!({"format": "email"}));
    assert_eq!(run("\"x\"", &strict).outcome, Outcome::Failed);
    assert!(run("\"x\"", &Check { assert_formats: false, ..strict }).is_pass());
}

#[test]
fn rounding_never_decides_a_verdict() {
    let long = "123456789012345678901234567891";
    for (schema, answer, outcome) in [
        (r#"{"type":"integer"}"#, long, Outcome::Passed),
        (r#"{"maximum":4}"#, "3.14159265358979323846", Outcome::Passed),
        (r#"{"const":9007199254740992}"#, "9007199254740993", Outcome::Failed),
        (r#"{"const":123456789012345678901234567890}"#, long, Outcome::Error),
        (r#"{"multipleOf":2}"#, long, Outcome::Error),
        (r#"{"type":"integer"}"#, "1.00000000000000000001", Outcome::Error),
        (r#"{"type":"integer"}"#, "9007199254740993.5", Outcome::Error),
        (r#"{"maximum":0}"#, "1e-999", Outcome::Error),
    ] {
        assert_eq!(run(answer, &check("is-json", schema.into())).outcome, outcome, "{schema}");
    }
}

#[test]
fn findings_past_twenty_are_counted() {
    let answer = json!(vec![1; 23]).to_string();
    let findings = run(&answer, &check("is-json", json!({"items": {"const": 0}}))).findings;
    assert_eq!((findings.len(), findings[20].text.as_str()), (21, "And 3 more problems."));
}

#[test]
fn a_bad_schema_is_an_error_that_says_where() {
    for (schema, cause) in [
        (
            json!({"properties": {"id": {"type": "int"}}}),
            r#"The schema is not valid. properties.id.type is the text "int"; it must be "array", "boolean", "integer", "null", "number", "object", "string" or an array."#,
        ),
        (
            json!({"properties": {"id": {"pattern": "("}}}),
            r#"The schema is not valid. properties.id.pattern is "("; it must be a valid pattern."#,
        ),
        (
            json!({"patternProperties": {"(": {}}}),
            r#"The schema is not valid. patternProperties["("] has a name that is not allowed. The name is "("; it must be a valid pattern."#,
        ),
        (json!({"$ref": "#/$defs/x"}), "The schema refers to #/$defs/x, which is not in it."),
        (
            json!({"items": {"$ref": "https://example.com/a.json"}}),
            "The schema refers to https://example.com/a.json, and nothing is fetched. Copy that schema into $defs.",
        ),
        (
            json!({"$schema": "https://example.com/mine"}),
            "The schema's $schema is https://example.com/mine, which is not a known draft. Use draft 4, 6, 7, 2019-09 or 2020-12, or leave it out.",
        ),
    ] {
        expect_unusable("contains-json", schema, cause);
    }
}

#[test]
fn a_runaway_pattern_in_a_schema_is_an_error() {
    let rule = json!({"pattern": r"^(a|aa)+\1(?=b)"});
    let answer = format!("\"{}c\"", "a".repeat(60));
    for (name, schema) in [("is-json", json!({"not": rule})), ("not-is-json", rule)] {
        let verdict = run(&answer, &check(name, schema));
        assert_eq!(verdict.error_cause().map(|it| &*it.code), Some("check.schema.backtrack"));
    }
}
