mod refusals;
mod writing;

use serde_json::{Value, json};

use super::*;
use reflexion_core::recipe::json::{parse_stored, too_deep};
use reflexion_core::recipe::{Document, MAX_CASES, Place, Recipe};

#[track_caller]
fn value(text: &str) -> Value {
    read(text).unwrap_or_else(|error| panic!("{text:?}: {error}")).value
}

#[test]
fn ambiguous_scalars_stay_text() {
    let typed = "no yes on off y n 007 -007 00.5 0x1F 0o17 0b1 1_000 1,000 +31 -0x1 1. 1.2.3 1e \
        2026-01-02 12:30 .inf -.inf .nan inf NaN 1e999 1e-999 18446744073709551616 -9223372036854775809";
    for typed in typed.split(' ') {
        assert_eq!(value(&format!("a: {typed}")), json!({ "a": typed }));
    }
}

#[test]
fn plain_spellings_have_their_types() {
    for (typed, expected) in [
        ("true", json!(true)),
        ("False", json!(false)),
        ("", json!(null)),
        ("~", json!(null)),
        ("null", json!(null)),
        ("0.20", json!(0.2)),
        (".5", json!(0.5)),
        ("1.0", json!(1.0)),
        ("1e3", json!(1000.0)),
        ("9007199254740993", json!(9007199254740993u64)),
        ("18446744073709551615", json!(u64::MAX)),
        ("-9223372036854775808", json!(i64::MIN)),
        ("'5'", json!("5")),
        ("!!str 5", json!("5")),
        ("b #1 is a comment here", json!("b")),
    ] {
        assert_eq!(value(&format!("a: {typed}")), json!({ "a": expected }), "{typed}");
    }
}

#[test]
fn what_will_be_printed_keeps_its_spelling() {
    let recipe = value(
        "title: 1.10
roles: {actor: {model: 4.10, temperature: &t 0.20}}
checks:
  - {value: 1.10, type: contains, weight: 1.50}
  - {type: contains-any, value: [1.10, 1.5, True]}
  - {type: word-count, value: {min: 1.00}}
  - {type: not-is-json, value: True}
  - {type: is-json, value: {const: 1.10}}
cases:
  - vars: {price: 1.10, n: 7, e: 1e3, name: Null, none: null, t: *t, all: [2.50]}
    checks: [{type: equals, value: 1.10}]",
    );
    let expected = json!({
        "title": "1.10",
        "roles": { "actor": { "model": "4.10", "temperature": 0.2 } },
        "checks": [
            { "value": "1.10", "type": "contains", "weight": 1.5 },
            { "type": "contains-any", "value": ["1.10", 1.5, "True"] },
            { "type": "word-count", "value": { "min": 1.0 } },
            { "type": "not-is-json", "value": true },
            { "type": "is-json", "value": { "const": 1.1 } },
        ],
        "cases": [{
            "vars": {
                "price": "1.10", "n": 7, "e": "1e3", "name": "Null", "none": null, "t": "0.20",
                "all": ["2.50"],
            },
            "checks": [{ "type": "equals", "value": "1.10" }],
        }],
    });
    assert_eq!(recipe, expected);
}

#[test]
fn documents_are_read_in_key_order() {
    for (text, expected) in [
        ("", "null"),
        ("# nothing\n", "null"),
        ("---\nb: 1\na: 2\n---\n", r#"{"b":1,"a":2}"#),
        ("1.10: a\ntrue: b\nnull: c", r#"{"1.10":"a","true":"b","null":"c"}"#),
        ("\u{feff}a: |\r\n  x\r\n  y\r\n", r#"{"a":"x\ny\n"}"#),
        ("a: x\rb: y\r", r#"{"a":"x","b":"y"}"#),
        (
            "\u{feff}{\n\t\"z\":\t\"\\ud83d\\ude00\\/\",\n\t\"a\":[\n\t\t1\n\t]\n}",
            r#"{"z":"😀/","a":[1]}"#,
        ),
        ("{\"a\":\"\u{7f}\u{92}\"}", "{\"a\":\"\u{7f}\u{92}\"}"),
        ("{\"a\": [1,],}", r#"{"a":[1]}"#),
        ("```json\r\n{\"a\": 1}\r\n```\r\n", r#"{"a":1}"#),
        ("a: &x [1]\nb: *x", r#"{"a":[1],"b":[1]}"#),
        ("- &x {a: 1, b: 1}\n- {b: 2, <<: *x}", r#"[{"a":1,"b":1},{"b":2,"a":1}]"#),
        ("<<: [{a: 1}, {a: 2, b: 2, c: 2}]\nc: 3", r#"{"a":1,"b":2,"c":3}"#),
        ("'<<': 1", r#"{"<<":1}"#),
    ] {
        assert_eq!(value(text).to_string(), expected, "{text:?}");
    }
}

#[test]
fn a_place_has_its_own_line_or_its_nearest_ancestors() {
    let text =
        "# notes\nprompt: |\n  x\nchecks: &c\n  - type: regex\n\n    value: a\n  - b\na/b: *c\n";
    let sent = reflexion_core::recipe::json::write(&read(text).unwrap());
    let document: Document = parse_stored(&sent).unwrap();
    for (pointer, line) in [
        ("", 2),
        ("/stop/max_trials", 2),
        ("/checks", 4),
        ("/checks/0", 5),
        ("/checks/0/value", 7),
        ("/checks/0/weight", 5),
        ("/checks/1/type", 8),
        ("/checks/2", 4),
        ("/a~1b", 9),
        ("/a~1b/0/value", 7),
    ] {
        assert_eq!(document.line_of(&Place::at(pointer)), Some(line), "{pointer}");
    }
    assert_eq!(read("").unwrap().line_of(&Place::root()), None);
}

#[test]
fn nesting_stops_at_128_levels_on_a_workers_stack() {
    let shapes: [fn(usize) -> String; 4] = [
        |n| "[".repeat(n) + &"]".repeat(n),
        |n| "{\"a\":".repeat(n) + "1" + &"}".repeat(n),
        |n| "- ".repeat(n) + "x",
        |n| (0..n).map(|level| " ".repeat(level) + "a:\n").collect(),
    ];
    let worker = std::thread::Builder::new().stack_size(1 << 20).spawn(move || {
        for shape in shapes {
            let deepest = value(&shape(128));
            assert_eq!(value(&write(&deepest)), deepest);
            assert_eq!(read(&shape(129)), Err(too_deep()));
            assert_eq!(read(&shape(2_000)), Err(too_deep()));
        }
        let through_alias = format!("- &x {}\n- [*x]", shapes[0](127));
        assert_eq!(read(&through_alias), Err(too_deep()));
    });
    worker.unwrap().join().unwrap();
}

#[test]
fn the_most_cases_fit_the_budget_even_through_aliases() {
    let mut text = "prompt: '{{n}}'\nchecks: &c [{type: contains, value: a}]\ncases:\n".to_owned();
    text.extend((0..MAX_CASES).map(|n| format!("  - vars: {{n: {n}}}\n    checks: *c\n")));
    let document = read(&text).unwrap();
    assert_eq!(Recipe::read(&document.value).unwrap().task(19_999).prompt, "19999");
    assert_eq!(document.line_of(&Place::at("/cases/19999/vars")), Some(40_002));
}
