mod agents;
mod mistakes;
mod places;
mod requests;
mod templates;

use serde_json::{Value, json};

use super::prompts::Prompt;
use super::*;

/// The smallest valid recipe, with the keys of `extra` put over it.
fn document(extra: Value) -> Value {
    let mut document = json!({ "prompt": "Hi", "checks": [{ "type": "no-repeats" }] });
    document.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
    document
}

#[track_caller]
fn recipe(extra: Value) -> Recipe {
    Recipe::read(&document(extra)).unwrap()
}

fn problems(document: &Value) -> Vec<String> {
    Recipe::read(document).err().into_iter().flatten().map(|found| found.to_string()).collect()
}

#[test]
fn a_typical_recipe_becomes_a_task() {
    let schema = json!({ "type": "object", "properties": { "seat": { "type": "integer" } } });
    let recipe = recipe(json!({
        "version": 1,
        "title": "Booking to JSON",
        "prompt": "Give the seat as JSON.\nBooking: {{booking}}\n",
        "checks": [{ "type": "contains-json", "value": schema }],
        "strategy": "reflexion",
        "memory": { "kind": "window", "size": 3 },
        "stop": { "max_trials": 3 },
        "cases": [{
            "vars": { "booking": "Seat #12, please." },
            "checks": [{ "type": "regex", "value": r#""seat":\s*12"#, "hidden": true }],
        }],
    }));
    let pattern = Check::new(CheckKind::Regex, r#""seat":\s*12"#.into());
    let expected = Task {
        system: String::new(),
        turns: Vec::new(),
        ends_in_turn: false,
        prompt: "Give the seat as JSON.\nBooking: Seat #12, please.".into(),
        visible: vec![Check::new(CheckKind::ContainsJson, schema)],
        hidden: vec![Check { hidden: true, ..pattern }],
        given: Vec::new(),
    };
    assert_eq!(recipe.task(0), expected);
    let places: Vec<_> = recipe.placed_checks(0).iter().map(|(at, _)| at.to_string()).collect();
    assert_eq!(places, ["checks[0]", "cases[0].checks[0]"]);
}

#[test]
fn what_is_left_out_has_a_default() {
    let expected = document(json!({
        "version": 1, "strategy": "reflexion", "actor": "direct", "show_last_attempt": true,
        "backtrack": false, "structured_output": false, "memory": { "kind": "window", "size": 3 },
        "stop": { "max_trials": 3 }, "roles": { "actor": {}, "reflector": {} },
        "cases": [{ "vars": {} }],
    }));
    assert_eq!(json!(recipe(json!({}))), expected);
    assert_eq!(json!(recipe(json!({ "memory": null, "title": " ", "cases": [] }))), expected);
    assert_eq!(recipe(json!({ "strategy": "single" })).trial_limit(), 1);
}

#[test]
fn spaces_around_a_choice_are_ignored() {
    assert_eq!(recipe(json!({ "strategy": " retry " })).strategy, Strategy::Retry);
}

#[test]
fn every_setting_survives_being_saved() {
    let role = json!({ "model": "m", "temperature": 0.2, "max_tokens": 9, "prompt": "{{task}}" });
    let full = json!({
        "version": 1, "title": "T", "description": "D", "system": "S", "prompt": "{{a}}",
        "checks": [{
            "type": "not-levenshtein", "name": "N", "value": "v", "weight": 0.5, "threshold": 2.0,
            "hidden": true, "assert_formats": false,
        }],
        "strategy": "last-attempt", "actor": "chain-of-thought", "show_last_attempt": false,
        "backtrack": true, "structured_output": true,
        "memory": { "kind": "summary", "size": 5, "prompt": "{{lessons}}" },
        "stop": { "max_trials": 7, "plateau": 2, "repeats": 3, "tokens": 99, "seconds": 1.5 },
        "roles": { "actor": role, "reflector": role },
        "cases": [{ "vars": { "a": 9007199254740993u64 }, "checks": [{ "type": "is-json" }] }],
    });
    let recipe = Recipe::read(&full).unwrap();
    assert_eq!(json!(recipe), full);
    assert_eq!(json::parse_stored(&json::write(&recipe)), Ok(recipe));
}

#[test]
fn a_stored_recipe_is_read_for_its_shape_only() {
    let invalid = json!({ "prompt": "{{gone}}" });
    assert_eq!(problems(&invalid).len(), 2);
    assert_eq!(serde_json::from_value::<Recipe>(invalid).unwrap().prompt, "{{gone}}");
}

#[test]
fn resolving_writes_out_just_the_prompts_in_use() {
    for (strategy, kind, reflects, summarises) in [
        ("retry", "summary", false, false),
        ("reflexion", "window", true, false),
        ("blind-reflection", "summary", true, true),
    ] {
        let recipe = recipe(json!({ "strategy": strategy, "memory": { "kind": kind } }));
        let default = |prompt| recipe.default_template(prompt).to_owned();
        let resolved = recipe.resolved(0);
        assert_eq!(resolved.roles.actor.prompt, Some(default(Prompt::Actor)));
        assert_eq!(resolved.roles.reflector.prompt, reflects.then(|| default(Prompt::Reflector)));
        assert_eq!(resolved.memory.prompt, summarises.then(|| default(Prompt::Summary)));
        assert_eq!(Recipe::read(&json!(resolved)).as_ref(), Ok(&resolved));
        assert_eq!(resolved.with_implicit_prompts(), recipe);
    }
    let own = recipe(json!({ "roles": { "reflector": { "prompt": "Why? {{failures}}" } } }));
    assert_eq!(own.resolved(0).with_implicit_prompts(), own);
}

#[test]
fn a_recipe_runs_like_a_record_unless_the_run_would_differ() {
    let cases = json!([{ "vars": { "n": 1 } }, { "vars": { "n": 2 } }]);
    let recorded = recipe(json!({ "cases": cases })).resolved(1);
    assert_eq!(json!(recorded.cases), json!([cases[1]]));
    for (mut change, index, alike) in [
        (json!({}), 1, true),
        (json!({ "title": "New", "description": "New" }), 1, true),
        (json!({}), 0, false),
        (json!({ "prompt": "Bye" }), 1, false),
        (json!({ "stop": { "max_trials": 4 } }), 1, false),
    ] {
        change["cases"] = cases.clone();
        assert_eq!(recipe(change.clone()).runs_like(index, &recorded), alike, "{change}");
    }
}

#[test]
fn json_nests_to_128_levels() {
    let nested = |levels| "[".repeat(levels) + &"]".repeat(levels);
    assert_eq!(json::parse(&nested(128)).unwrap().to_string(), nested(128));
    assert_eq!(
        json::parse(&nested(129)).unwrap_err().to_string(),
        "It is nested more than 128 levels deep, which is the limit."
    );
    let brackets_in_text = json!(format!("\"{}", nested(200)));
    assert_eq!(json::parse(&brackets_in_text.to_string()), Ok(brackets_in_text));
}

#[test]
fn a_json_error_counts_columns_in_characters() {
    let error = json::parse("{\n\"한글\": x}").unwrap_err();
    assert_eq!(error.to_string(), "Line 2, column 7: expected value.");
}
