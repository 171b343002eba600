//! `json-fields`.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::fields;
use reflexion_core::recipe::Recipe;
use reflexion_core::text::Locale;

fn passes(labels: Value, answer: &str) -> bool {
    run(answer, &check("json-fields", labels)).is_pass()
}

#[test]
fn a_label_that_is_text_stands_for_any_type_and_any_other_keeps_its_own() {
    let table = r#"
"7" | 7 | yes
"7" | 7.0 | yes
"7" | "7" | yes
"7" | 70 | no
"-0.5" | -5e-1 | yes
"$1,200.50" | 1200.5 | yes
"9007199254740993" | 9007199254740992 | no
"123456789012345678901234" | 123456789012345678901234 | yes
"007" | 7 | no
"007" | "007" | yes
"1.10" | "1.1" | no
"7 days" | 7 | no
"true" | true | yes
"TRUE" | true | yes
"true" | false | no
"1" | true | no
"" | null | yes
" " | "" | yes
"" | [] | yes
"" | 0 | no
"" | false | no
"" | {} | no
"null" | null | yes
"billing" | null | no
" Billing " | "billing" | yes
"can’t" | "can't" | yes
"café" | "cafe\u0301" | yes
"café" | "cafe" | no
"billing" | "billing team" | no
"a, 2" | ["A", 2] | yes
"a, b" | ["b", "a"] | no
"[1, 2]" | [1, 2] | yes
7 | 7.0 | yes
7 | "7" | no
true | "true" | no
null | null | yes
null | "" | no
{"a": "1", "b": [null]} | {"b": [null], "a": 1} | yes
{"a": 1} | {"a": 1, "b": 2} | no
[1] | [1, 2] | no"#;
    expect_none(rows(table).filter_map(|[label, found, verdict]| {
        let labels = json!({ "x": serde_json::from_str::<Value>(&label).unwrap() });
        let passed = passes(labels, &format!("{{\"x\": {found} }}"));
        (passed != (verdict == "yes")).then(|| format!("{label} and {found}"))
    }));
    let dutch =
        check("json-fields", json!({ "x": "1.250,5", "y": 1.125 })).in_language(Locale::Dutch);
    assert!(run(r#"{"x": 1250.5, "y": 1.125}"#, &dutch).is_pass());
}

#[test]
fn a_path_leads_through_objects_and_lists() {
    let answer = r#"{"address": {"city": "Lima"}, "items": [{"id": 1}, {"id": 2}], "a.b": 3,
        "Price [EUR]": 4, "boss": null}"#;
    for (path, label, passed) in [
        ("address.city", "Lima", true),
        ("items[1].id", "2", true),
        ("items.0.id", "1", true),
        ("items[0].id", "2", false),
        ("a.b", "3", true),
        ("Price [EUR]", "4", true),
        ("boss.name", "", true),
        ("items[2].id", "", true),
        ("items[2].id", "3", false),
        ("address.zip", "", false),
        ("Address.city", "Lima", false),
        ("address.city.name", "Lima", false),
    ] {
        assert_eq!(passes(json!({ path: label }), answer), passed, "{path}");
    }
    assert!(passes(json!({ "[1].id": "2" }), r#"[{"id": 1}, {"id": 2}]"#));
}

#[test]
fn each_wrong_field_is_named_and_the_score_is_the_share_that_match() {
    let labels = json!({ "team": "billing", "urgent": "true", "order": "7", "note": "" });
    let answer = "Sure:\n```json\n{\"team\": \"sales\", \"urgent\": false, \"note\": null}\n```";
    expect(
        "json-fields",
        labels.clone(),
        answer,
        &[
            ("team is \"sales\"; it must be \"billing\".", "\"sales\""),
            ("urgent is false; it must be true.", "false"),
            ("order is missing; it must be \"7\".", "}"),
        ],
    );
    let plain = check("json-fields", labels);
    assert_eq!(run(answer, &plain).score, 0.25);
    let withheld = Check { reveal: false, ..plain };
    assert_eq!(run(answer, &withheld).reason(), "The answer is wrong.");
    assert!(run("No idea.", &withheld).reason().contains("no JSON"));
    assert_eq!(fields(answer, &withheld).iter().filter(|field| field.is_right).count(), 1);
}

#[test]
fn several_guesses_or_broken_json_never_pass() {
    let labels = json!({ "team": "sales", "note": "" });
    for (answer, passed) in [
        (r#"{"team": "billing", "note": null} or {"team": "sales", "note": null}"#, false),
        (
            r#"For {"ticket": "a much longer object than the answer"}: {"team": "sales", "note": ""}"#,
            true,
        ),
        (r#"<think>{"team": "sales", "note": null}</think>{"team": "x", "note": null}"#, false),
        (r#"{"team": "sales", "note": null"#, false),
        (r#"See [1]. {'team': 'sales', 'note': None}"#, false),
        ("", false),
    ] {
        assert_eq!(passes(labels.clone(), answer), passed, "{answer}");
        assert_eq!(run(answer, &check("not-json-fields", labels.clone())).is_pass(), !passed);
    }
    let broken = run("See [1]. {'team': 'sales'}", &check("json-fields", labels));
    assert_eq!((broken.score, &*broken.findings[0].message.code), (0.0, "check.json.broken"));
}

#[test]
fn a_value_that_labels_nothing_is_refused() {
    expect_unusable("json-fields", json!({}), "This check needs a value.");
    let wanted = "This check needs fields with their expected values, such as team: billing.";
    expect_unusable("json-fields", json!("billing"), wanted);
    for path in ["items[*].id", "$.team", "items[-1]", " "] {
        let cause = format!(
            "“{path}” does not name one field. Write it as team, address.city or items[0].id."
        );
        expect_unusable("json-fields", json!({ path: "x" }), &cause);
    }
    let many = (0..101).map(|n| (format!("f{n}"), "")).collect();
    let cause = "This check has 101 fields, and the limit is 100. Split it in two.";
    expect_unusable("json-fields", many, cause);
}

#[test]
fn it_is_hidden_unless_it_says_otherwise_and_its_variables_keep_their_type() {
    for (hidden, is_hidden) in [(Value::Null, true), (json!(true), true), (json!(false), false)] {
        let value = json!({ "n": "{{n}}", "team": "{{team}}" });
        let checks = json!([{ "type": "json-fields", "value": value, "hidden": hidden }]);
        let cases = json!([{ "vars": { "n": null, "team": "a \"b\"" } }]);
        let document =
            json!({ "prompt": "p", "strategy": "single", "checks": checks, "cases": cases });
        let stored = json!(Recipe::read(&document).unwrap());
        let task = Recipe::read(&stored).unwrap().task(0);
        assert_eq!(
            (task.hidden.len(), Check::is_hidden(&checks[0])),
            (is_hidden.into(), is_hidden)
        );
        let filled = task.hidden.iter().chain(&task.visible).next().unwrap();
        assert_eq!(filled.value, json!({ "n": null, "team": "a \"b\"" }));
    }
}

fn cell() -> impl Strategy<Value = Value> {
    prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        (-1e9..1e9).prop_map(|number: f64| Value::from(number)),
        "[a-zé한{}\",:0-9 ]{0,8}".prop_map(Value::from),
    ]
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(3), ..Config::with_cases(300) })]

    #[test]
    fn an_answer_matches_its_own_values_as_cells_and_loses_a_share_for_each_that_changes(
        values in prop::collection::vec((cell(), any::<bool>()), 1..30),
    ) {
        let named = || values.iter().enumerate().map(|(at, it)| (format!("f{at}"), it));
        let as_cell = reflexion_core::recipe::template::as_text;
        let labels = named().map(|(path, (value, _))| (path, as_cell(value).into_owned()));
        let answer = named().map(|(path, (value, kept))| {
            (path, if *kept { value.clone() } else { json!("CHANGED") })
        });
        let (check, answer) = (check("json-fields", labels.collect()), Value::from_iter(answer).to_string());
        let kept: Vec<_> = values.iter().map(|(_, kept)| *kept).collect();
        let right: Vec<_> = fields(&answer, &check).iter().map(|field| field.is_right).collect();
        prop_assert_eq!(&right, &kept);
        let share = kept.iter().filter(|kept| **kept).count() as f64 / kept.len() as f64;
        prop_assert_eq!(run(&answer, &check).score, share);
    }
}
