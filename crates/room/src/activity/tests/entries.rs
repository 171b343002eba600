//! What an entry can and cannot do to a teacher's exercise.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde_json::json;

use super::{SECRET, entry, exercise, opening, play, refusal};
use crate::activity::{Activity, FieldKind, Step};
use reflexion_engine::templates;
use reflexion_engine::trials::scripted::{Say, assert_holds};

const LOOP: &str = "{% for guest in guests %}{{guest}}, {% endfor %}";

/// Its prompt has tags, and one of its own variables has the name of one of the case's.
fn with_tags() -> Activity {
    let prompt =
        format!("{LOOP}{{% set spare = 1 %}}{{% if party.late %}}Hurry.{{% endif %}}{{{{who}}}}");
    let party = json!({ "late": false, "gift": SECRET });
    let vars = json!({ "who": "Bo", "guests": ["Al", "Di"], "party": party, "word": SECRET, "spare": SECRET });
    exercise(json!({ "prompt": prompt, "cases": [{ "vars": vars }] }))
}

#[test]
fn a_template_reads_only_what_the_teachers_own_does() {
    let activity = with_tags();
    let (own_loop, longer_loop) = (format!("Greet {LOOP}"), LOOP.replace(", ", " and more "));
    let cases = [
        (
            "prompt",
            "{{who}} {{ who.length }} {% set spare = 1 %}{% if party.late %}Hurry.{% endif %}",
            "",
        ),
        ("prompt", "{% if party.late %}Hurry.{% endif %}", "entry.tag"),
        ("prompt", "{{guests}}", "entry.variable"),
        ("prompt", "{{party.late}}", "entry.variable"),
        ("prompt", r#"Reply as {"a": {"b": 1}} or {{yes/no}} or \{{word}}"#, ""),
        ("prompt", &own_loop, ""),
        ("prompt", "{{word}}", "entry.variable"),
        ("prompt", "{{word.length}}", "entry.variable"),
        ("prompt", "{{spare}}", "entry.variable"),
        ("prompt", "{{party}}", "entry.variable"),
        ("prompt", "{{party.gift}}", "entry.variable"),
        ("prompt", "{% if party.late %}{% set spare = 1 %}{% endif %}{{spare}}", "entry.tag"),
        ("prompt", "{{ who | upper }}", "entry.tag"),
        ("prompt", "{% for i in range(9999) %}a{% endfor %}", "entry.tag"),
        ("prompt", &longer_loop, "entry.tag"),
        ("prompt", &LOOP.repeat(2), "entry.tag"),
        ("prompt", "{% for guest in guests %}", "entry.tag"),
        ("prompt", "{{who}}{{who}}{{who}}{{who}}{{who.length}}", "entry.too-often"),
        ("prompt", " ", "entry.empty"),
        ("system", "{{word}}", "entry.variable"),
        ("system", "{{task}}", "entry.variable"),
        ("actor", "{{task}} {{lessons}} {{who}}", ""),
        ("actor", "{{task}} {{word}}", "entry.variable"),
        ("actor", "{% raw %}{{spare}}{% endraw %}", "entry.tag"),
        ("reflector", "{# {{spare}} #}", "entry.tag"),
        ("contains", "{{word}}", "entry.variable"),
        ("lacks", &"a\n".repeat(11), "entry.many-lines"),
    ];
    for (key, typed, expected) in cases {
        assert_eq!(refusal(&activity, &entry(&[(key, typed)])), expected, "{key}: {typed}");
    }
}

#[test]
fn the_sheet_lists_the_variables_that_can_be_placed() {
    let activity = with_tags();
    let sheet = activity.sheet();
    let labels = Vec::from_iter(sheet.facts.iter().map(|fact| fact.label.to_string()));
    assert_eq!(labels, ["{{who}}", "Checks", "Goal"]);
    assert_eq!(refusal(&activity, &sheet.start()), "");
}

#[test]
fn a_secret_name_is_refused_like_an_unknown_one() {
    let activity = exercise(json!({}));
    let said = |name: &str| {
        let entry = entry(&[("prompt", &format!("{{{{{name}}}}}"))]);
        activity.admit(&entry).unwrap_err().to_string().replace(name, "…")
    };
    assert_eq!(said("word"), said("wore"));
}

#[test]
fn nothing_but_the_open_fields_can_be_set() {
    let activity = exercise(json!({ "exercise": opening(&["prompt", "stop", "strategy"]) }));
    let (full, over) = ("é".repeat(1500), "a".repeat(1501));
    let cases = [
        ("prompt", full.as_str(), ""),
        ("prompt", &over, "entry.too-long"),
        ("system", "Be kind.", "entry.not-open"),
        ("model", "large", "entry.not-open"),
        ("/roles/actor/model", "large", "entry.not-open"),
        ("lesson", "Be kind.", "entry.not-open"),
        ("trials", "2", ""),
        ("trials", "4", "entry.no-such-choice"),
        ("trials", "0", "entry.no-such-choice"),
        ("strategy", "retry", ""),
        ("strategy", "other", "entry.no-such-choice"),
    ];
    for (key, typed, expected) in cases {
        assert_eq!(refusal(&activity, &entry(&[(key, typed)])), expected, "{key}");
    }
    assert_eq!(activity.admit(&entry(&[("trials", "2"), ("strategy", "retry")])), Ok(2));
}

#[test]
fn every_choice_runs_within_the_most_calls() {
    let activity = exercise(json!({}));
    let mut tried = 0;
    for field in activity.sheet().fields {
        let FieldKind::Choice(choices) = field.kind else { continue };
        for choice in choices {
            let calls = activity.admit(&entry(&[(&field.key, &choice.value)])).unwrap();
            assert!((1..=activity.most_calls()).contains(&calls), "{}", choice.value);
            tried += 1;
        }
    }
    assert!(tried > 10);
}

#[test]
fn the_teachers_model_and_caps_stand_when_the_roles_are_open() {
    let role = json!({ "model": "small", "max_tokens": 50 });
    let activity = exercise(json!({ "roles": { "actor": role, "reflector": role } }));
    let entry = entry(&[("actor", "model: large\n\n{{task}}"), ("reflector", "Be blunt.")]);
    let model = play(&activity, &entry, &[Say("No."), Say("Agree."), Say("Yes.")]).model;
    assert_holds(&model.prompt(1), &["Be blunt."], &[SECRET]);
    for request in model.requests.borrow().iter() {
        assert_eq!((&*request.model, request.max_tokens), ("small", Some(50)));
    }
}

#[test]
fn no_admitted_text_brings_a_secret_into_the_task() {
    let pieces = [
        "{{",
        "}}",
        "{",
        "}",
        "\\",
        " ",
        ".",
        "|",
        "who",
        "word",
        "spare",
        "party",
        "gift",
        "{#",
        "#}",
        "{%",
        "%}",
        "{{who}}",
        "{{spare}}",
        "{% set spare = 1 %}",
        "{% if party.late %}",
        "{% endif %}",
        "{% endfor %}",
        LOOP,
    ];
    let texts = prop::collection::vec(prop::sample::select(pieces.to_vec()), 1..7);
    let config = Config { cases: 600, failure_persistence: None, ..Config::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let (activity, filled) = (with_tags(), std::cell::Cell::new(0));
    let outcome = runner.run(&texts, |pieces| {
        let entry = entry(&[("prompt", &pieces.concat())]);
        let seen = match activity.next(&entry, &[], Default::default()) {
            Ok(Step::Run(run)) => match templates::task(&run.header.recipe, 0) {
                Ok(task) => {
                    filled.set(filled.get() + 1);
                    task.prompt
                }
                Err(problem) => problem.to_string(),
            },
            other => format!("{other:?}"),
        };
        prop_assert!(!seen.contains(SECRET), "{seen}");
        Ok(())
    });
    outcome.unwrap();
    assert!(filled.get() > 100);
}
