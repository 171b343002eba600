use serde_json::json;

use super::contains::Contains;
use super::equals::Equals;
use super::exact_match::ExactMatch;
use super::*;
use crate::recipe::{Check, Recipe};

#[test]
fn a_value_that_is_one_variable_keeps_its_type_in_every_check() {
    let vars = json!({ "list": ["red", "blue"], "n": 4, "sum": "2,000", "object": { "a": 1 }, "none": "" });
    let filled = |kind: &str, value: Value| {
        let checks = json!([{ "type": kind, "value": value }]);
        let document = json!({ "prompt": "p", "checks": checks, "cases": [{ "vars": vars }] });
        Recipe::read(&document).unwrap().task(0).visible.remove(0)
    };
    for (value, texts) in [
        (json!("{{list}}"), &["red", "blue"][..]),
        (json!(["{{list}}", "{{n}}"]), &["red", "blue", "4"]),
        (json!("{{sum}},{{n}},{{none}}"), &["2,000", "4"]),
    ] {
        assert_eq!(Contains::ANY.read(filled("contains-any", value).written()).unwrap(), texts);
    }
    let any = filled("exact-match", json!("{{list}}"));
    assert_eq!(ExactMatch.read(any.written()).unwrap(), ["red", "blue"]);
    assert_eq!(Equals.read(filled("equals", json!("{{n}}!")).written()).unwrap(), "4!");

    let schema = |schema| Rule::Json { whole: true, schema: Some(schema) };
    for (kind, value, rule) in [
        ("equals", json!("{{object}}"), Rule::EqualsJson(json!({ "a": 1 }))),
        ("equals", json!({ "title": "{{n}}" }), Rule::EqualsJson(json!({ "title": 4 }))),
        (
            "is-json",
            json!({ "title": "{{n}}", "maxItems": "{{n}}", "items": { "enum": "{{list}}" } }),
            schema(json!({ "title": "4", "maxItems": 4, "items": { "enum": ["red", "blue"] } })),
        ),
    ] {
        assert_eq!(filled(kind, value).rule(), Ok(rule));
    }
}

#[test]
fn a_typed_list_keeps_a_quoted_comma_and_a_thousands_mark() {
    for (typed, items) in [
        (r#""2,000",left"#, &["2,000", "left"][..]),
        (r#" a , "b, ""c"" \"d\" \\" ,, e"#, &["a", r#"b, "c" "d" \"#, "e"]),
        (r#""quoted" word, 5" nail"#, &[r#""quoted" word"#, r#"5" nail"#]),
        ("2,000", &["2,000"]),
        ("1,500, left", &["1,500", "left"]),
        ("100,200", &["100", "200"]),
        (r#"["a, b", 1]"#, &["a, b", "1"]),
    ] {
        let check = Check::new(CheckKind::ContainsAll, typed.into());
        assert_eq!(Contains::ALL.read(check.written()).unwrap(), items, "{typed}");
    }
}
