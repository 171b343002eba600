use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::option::weighted;
use proptest::prelude::*;
use proptest::sample::select;
use reflexion_core::recipe::{self, Actor, MemoryKind, Named, Recipe};
use reflexion_import::yaml;
use serde_json::{Value, json};

use crate::damage::{cut, cuts};
use crate::oracles::actions::{USABLE, tasks};
use crate::oracles::runs::{SECRET, check_engine};

fn reply() -> impl Strategy<Value = String> {
    let damaged = (select(USABLE), cuts()).prop_map(|(text, cuts)| {
        String::from_utf8_lossy(&cut(text.as_bytes(), &cuts)).into_owned()
    });
    prop_oneof![
        24 => select(USABLE).prop_map(String::from),
        4 => select(USABLE).prop_map(|text| format!("{text}~")),
        6 => damaged,
        4 => any::<String>(),
        1 => Just("!".to_owned()),
    ]
}

fn settings() -> impl Strategy<Value = Value> {
    let stop = (1..5u32, weighted(0.3, 1..200u32), weighted(0.3, 1..20u32), weighted(0.2, 1..3u32));
    (stop, select(MemoryKind::ALL), any::<[bool; 3]>(), select(&["en", "ko", "ja", "nl"][..])).prop_map(
        |((max_trials, tokens, seconds, plateau), memory, [last, backtrack, structured], language)| {
            json!({
                "stop": { "max_trials": max_trials, "tokens": tokens, "seconds": seconds, "plateau": plateau },
                "memory": { "kind": memory.name() },
                "show_last_attempt": last,
                "backtrack": backtrack,
                "structured_output": structured,
                "language": language,
            })
        },
    )
}

#[test]
fn the_tasks_have_every_actor() {
    let actors: BTreeSet<_> =
        tasks().iter().map(|it| Recipe::read(it).unwrap().actor.name()).collect();
    assert_eq!(actors.len(), Actor::ALL.len());
}

#[test]
#[should_panic(expected = "Zq9Secret")]
fn a_leak_would_be_seen() {
    let mut task = tasks().remove(3);
    task["checks"][0]["value"] = SECRET.into();
    check_engine(&Recipe::read(&task).unwrap(), vec!["Finish[no]".into()]);
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(12))]

    /// Each case runs every actor under every strategy.
    #[test]
    fn any_run_ends_within_its_budgets_and_sends_no_hidden_check(
        settings in settings(),
        replies in vec(reply(), 1..14),
    ) {
        for mut task in tasks() {
            task.as_object_mut().unwrap().extend(settings.as_object().unwrap().clone());
            for strategy in recipe::Strategy::ALL {
                task["strategy"] = strategy.name().into();
                check_engine(&Recipe::read(&task).unwrap(), replies.clone());
            }
        }
    }
}

proptest! {
    #[test]
    fn a_recipe_comes_back_from_its_file(
        mut task in select(tasks()),
        settings in settings(),
        strategy in select(recipe::Strategy::ALL),
        texts in vec(r"a(\PC|[\n\t #:'-]){0,12}", 3),
        weight in 0.0..1e6f64,
    ) {
        task.as_object_mut().unwrap().extend(settings.as_object().unwrap().clone());
        task["strategy"] = strategy.name().into();
        task["title"] = json!(texts[0]);
        task["cases"][0]["vars"][&texts[1]] = json!(texts[2]);
        task["checks"][0]["weight"] = weight.into();
        let recipe = Recipe::read(&task).unwrap();
        let file = yaml::write(&reflexion_core::recipe::edits::from_recipe(&recipe));
        prop_assert_eq!(Recipe::read(&yaml::read(&file).unwrap().value).unwrap(), recipe);
    }
}
