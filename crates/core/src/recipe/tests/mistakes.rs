use super::*;

#[test]
fn a_mistake_is_reported_once_with_its_place() {
    for (extra, expected) in [
        (
            json!({ "stratgy": "retry" }),
            "stratgy: There is no key “stratgy” here. Did you mean “strategy”?",
        ),
        (
            json!({ "stop": { "trials": 2 } }),
            "stop.trials: There is no key “trials” here. Did you mean “max_trials”?",
        ),
        (
            json!({ "cases": [{ "var": {} }] }),
            "cases[0].var: There is no key “var” here. Did you mean “vars”?",
        ),
        (
            json!({ "memory": { "kind": "sumary" } }),
            "memory.kind: “sumary” is not one of the choices. Did you mean “summary”? Use window, summary or notebook.",
        ),
        (
            json!({ "prompt": "{{nte}}", "cases": [{ "vars": { "id": 1, "note": 1 } }] }),
            "prompt: There is no variable {{nte}}. Did you mean {{note}}?",
        ),
        (
            json!({ "system": "{{a}}", "cases": [{ "vars": { "a": 1 } }, { "vars": { "b": 1 } }, {}] }),
            "system: Case 2: There is no variable {{a}}. Did you mean {{b}}?",
        ),
        (
            json!({ "roles": { "reflector": { "prompt": "{{failure}}" } } }),
            "roles.reflector.prompt: There is no variable {{failure}}. Did you mean {{failures}}?",
        ),
        (
            json!({ "checks": [{ "type": "equals", "value": "{{a}}" }] }),
            r"checks[0].value: The variable {{a}} has no value. Give it one in the case, or write \{{ for literal braces.",
        ),
        (json!({ "prompt": " " }), "prompt: Write the task that the model should do."),
        (json!({ "prompt": ["a"] }), r#"prompt: Expected text, but found ["a"]."#),
        (json!({ "backtrack": "no" }), r#"backtrack: Expected true or false, but found "no"."#),
        (json!({ "checks": "x" }), r#"checks: Expected a list, but found "x"."#),
        (
            json!({ "checks": [] }),
            "checks: Add a check, so that the loop can tell a pass from a failure.",
        ),
        (
            json!({ "checks": [{}] }),
            "checks[0].type: A check needs a type, such as contains or is-json.",
        ),
        (
            json!({ "memory": 3 }),
            "memory: Expected a mapping with keys such as kind, size and prompt.",
        ),
        (
            json!({ "cases": [{ "vars": 1 }] }),
            "cases[0].vars: Expected names with their values, but found 1.",
        ),
        (
            json!({ "version": 2, "novelty": true, "prompt": null, "checks": [{ "type": "new" }] }),
            "This recipe is version 2, from a newer Reflexion Playground; this one reads up to version 1. Open it in a newer one.",
        ),
    ] {
        assert_eq!(problems(&document(extra)), [expected]);
    }
}

#[test]
fn only_a_mapping_is_a_recipe() {
    for other in [json!(null), json!("text"), json!([1])] {
        let expected = "This is not a recipe. A recipe has keys such as prompt and checks.";
        assert_eq!(problems(&other), [expected]);
    }
}

#[test]
fn an_unknown_type_offers_the_nearest_and_nothing_else() {
    let found = problems(&document(json!({ "checks": [{ "type": "not-is_json" }] })));
    let opening =
        "checks[0].type: “is_json” is not one of the choices. Did you mean “is-json”? Use ";
    assert!(matches!(&found[..], [only] if only.starts_with(opening)), "{found:?}");
}

#[test]
fn a_value_must_suit_its_type() {
    let count = "This check needs a whole number, or a min, a max or both.";
    for (kind, value, expected) in [
        ("equals", json!(null), "This check needs a value."),
        ("contains", json!(""), "This check needs a value."),
        ("no-repeats", json!(1), "This type of check takes no value."),
        ("contains-all", json!([]), "This check needs a list of at least one piece of text."),
        ("word-count", json!(1.5), count),
        ("word-count", json!({}), count),
        ("char-count", json!({ "min": 3, "max": 2 }), "The minimum, 3, is above the maximum, 2."),
        ("char-count", json!({ "mx": 2 }), "There is no key “mx” here. Did you mean “max”?"),
        (
            "is-json",
            json!("{x}"),
            "The schema is not valid JSON. Line 1, column 2: key must be a string.",
        ),
    ] {
        let found = problems(&document(json!({ "checks": [{ "type": kind, "value": value }] })));
        assert_eq!(found, [format!("checks[0].value: {expected}")]);
    }
}

#[test]
fn every_range_includes_its_ends_and_no_more() {
    for (pointer, min, max, whole) in [
        ("/stop/max_trials", 1.0, 50.0, true),
        ("/stop/plateau", 1.0, 50.0, true),
        ("/stop/repeats", 2.0, 50.0, true),
        ("/stop/tokens", 1.0, 1e9, true),
        ("/stop/seconds", 0.001, 86_400.0, false),
        ("/memory/size", 1.0, 50.0, true),
        ("/roles/actor/temperature", 0.0, 2.0, false),
        ("/roles/reflector/max_tokens", 1.0, 1e9, true),
        ("/checks/0/weight", 0.0, 1e6, false),
        ("/checks/0/threshold", 0.0, 1e6, false),
    ] {
        let place = Place::at(pointer);
        let with = |value: Value| {
            let mut document = document(json!({}));
            place.set(&mut document, value);
            problems(&document)
        };
        assert_eq!([with(json!(min)), with(json!(max))].concat(), [""; 0]);

        let (step, wanted) = if whole { (1.0, "a whole number") } else { (0.001, "a number") };
        let wrong = [json!(min - step), json!(max + step), json!("2")];
        for found in wrong.into_iter().chain(whole.then_some(json!(2.5))) {
            let expected =
                format!("{place}: Expected {wanted} from {min} to {max}, but found {found}.");
            assert_eq!(with(found), [expected]);
        }
    }
}

#[test]
fn a_recipe_holds_20_000_cases() {
    let cases = |count| json!({ "cases": vec![json!({}); count] });
    assert_eq!(recipe(cases(20_000)).cases.len(), 20_000);
    let expected = "cases: There are 20001 cases; the limit is 20000.";
    assert_eq!(problems(&document(cases(20_001))), [expected]);
}

#[test]
fn hidden_checks_alone_suit_only_strategies_that_are_not_steered() {
    for name in Strategy::ALL.iter().map(|strategy| strategy.name()) {
        let checks = json!([{ "type": "is-json", "hidden": true }]);
        let refusal = format!(
            "checks: The {name} strategy needs a visible check to steer it. \
             Add a format check, turn on self_tests, or give a hidden check reveal: false in place \
             of hidden. Or use single or blind-reflection."
        );
        let expected = (!["single", "blind-reflection"].contains(&name)).then_some(refusal);
        let found = problems(&document(json!({ "strategy": name, "checks": checks })));
        assert_eq!(found, Vec::from_iter(expected));
    }
}
