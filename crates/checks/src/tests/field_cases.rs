//! Inputs that broke other tools.

use super::*;

fn found(answer: &str, schema: Value) -> Option<&str> {
    picked(answer, &run(answer, &check("contains-json", schema)))
}

#[test]
fn a_fence_inside_a_string_does_not_end_the_json() {
    let json = r#"{"tip":"run ```sh\nls\n```"}"#;
    expect("is-json", Value::Null, json, &[]);
    assert_eq!(found(json, Value::Null), Some(json));
    assert_eq!(found(&format!("```json\n{json}\n```"), Value::Null), Some(json));
}

#[test]
fn an_array_of_objects_stays_an_array() {
    let json = r#"[{"n":1},{"n":2}]"#;
    assert_eq!(found(json, json!({"type": "array"})), Some(json));
    expect(
        "contains-json",
        needs_n(),
        json,
        &[("The JSON is an array; it must be an object.", json)],
    );
}

#[test]
fn brackets_in_prose_are_not_the_payload() {
    let answer = r#"See [1] and {this}. {"n":1}"#;
    let verdict = run(answer, &check("contains-json", Value::Null));
    assert_eq!(slice(answer, verdict.used), r#"{"n":1}"#);
    assert_eq!(verdict.reason(), "The JSON was among other text.");
}

#[test]
fn a_draft_in_the_reasoning_is_never_used() {
    assert_eq!(found(r#"<think>maybe {"n":0}</think>{"n":1}"#, Value::Null), Some(r#"{"n":1}"#));
    let answer = r#"<think>maybe {"n":1}</think>{"n":0}"#;
    expect("contains-json", needs_n(), answer, &[("n is 0; it must be 1.", "0")]);
}

#[test]
fn an_unclosed_or_short_fence_still_yields_its_json() {
    for answer in ["```json\n{\"n\":1}", "```json\n{\"n\":1}\n``", "``json\n{\"n\":1}\n``"] {
        assert_eq!(found(answer, needs_n()), Some(r#"{"n":1}"#));
    }
}

#[test]
fn a_fence_is_a_note_when_lenient_and_a_failure_when_strict() {
    let answer = "```json\n{\"n\":1}\n```";
    let lenient = run(answer, &check("contains-json", needs_n()));
    assert!(lenient.is_pass());
    assert_eq!(lenient.reason(), "The JSON was inside a code fence.");
    let text =
        "The JSON is inside a code fence; the answer must be only the JSON, with no backticks.";
    expect("is-json", needs_n(), answer, &[(text, "```json")]);
    expect("is-json", Value::Null, "```\n42\n```", &[(text, "```")]);
}

#[test]
fn a_trailing_comma_is_placed_and_not_repaired() {
    let text = "The JSON is broken at line 1, column 7: \
        there is a trailing comma; no comma may follow the last item.";
    for name in ["is-json", "contains-json"] {
        expect(name, needs_n(), r#"{"n":1,}"#, &[(text, ",")]);
    }
}

#[test]
fn each_draft_works_offline_and_a_bad_schema_is_an_error() {
    let tuple = json!([{"type": "integer"}]);
    for (draft, keyword) in [
        ("http://json-schema.org/draft-04/schema#", "items"),
        ("http://json-schema.org/draft-06/schema#", "items"),
        ("http://json-schema.org/draft-07/schema#", "items"),
        ("https://json-schema.org/draft/2019-09/schema", "items"),
        ("https://json-schema.org/draft/2020-12/schema", "prefixItems"),
    ] {
        let schema = json!({"$schema": draft, keyword: tuple});
        expect("is-json", schema.clone(), "[1, true]", &[]);
        expect("is-json", schema, "[true]", &[("[0] is true; it must be an integer.", "true")]);
    }
    let cause = "The schema is not valid. required is the text \"id\"; it must be an array.";
    expect_unusable("is-json", json!({"required": "id"}), cause);
}
