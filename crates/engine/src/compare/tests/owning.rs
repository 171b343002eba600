//! What is an experiment's own, what is the forms', and how the two are told apart.

use super::*;
use reflexion_core::experiment::setup::{Basis, Part};
use reflexion_core::recipe::Named;

fn outlook(experiment: &Experiment) -> String {
    Vec::from_iter(report::outlook(experiment).iter().map(Message::to_string)).join(" ")
}

#[test]
fn its_caps_pace_prices_and_baseline_are_exported_listed_and_reported() {
    let (experiment, bench) =
        finished("taught", json!({}), json!({ "prompts": ["Again Q:{{q}}"] }));
    let given = json!({
        "concurrency": 2, "requestsPerMinute": 9, "maxCalls": 30, "maxTokens": 5000,
        "prices": { "base": { "sent": 0.4, "written": 2 } },
    });
    let Settings { pace, prices, .. } = settings(given.clone());
    let terms = Terms { pace, prices, baseline: Some(1) };
    experiment.terms.replace(terms.clone());
    let read = bench.reloaded(&experiment);
    assert_eq!((&*read.terms.borrow(), report::listing(&read).terms()), (&terms, terms.clone()));
    assert_eq!(terms.settings(), given);

    let report = report::file(&read, &terms.lens(), view::Export::Report);
    for shown in [
        "Prompt 1</dt><dd class=\"wide\"><pre tabindex=\"0\">Q:{{q}}",
        "Prompt 2</dt><dd class=\"wide\"><pre tabindex=\"0\">Again Q:{{q}}",
        "Cap on calls</dt><dd>30",
        "Cap on all tokens</dt><dd>5,000",
        "Compared with</dt><dd>Feedback (prompt 1)",
        "base</dt><dd>0.4 for a million tokens sent, 2 for",
    ] {
        assert!(report.contains(shown), "{shown}");
    }
}

#[test]
fn what_resuming_may_take_starts_at_the_forms_estimate_and_is_never_passed() {
    let notebook = json!({ "memory": { "kind": "notebook" } });
    for (changes, design) in [
        (json!({}), json!({})),
        (json!({}), json!({ "repeats": 2, "models": ["a", "b"], "prompts": ["And Q:{{q}}"] })),
        (notebook, json!({ "strategies": ["reflexion", "single", "retry"] })),
    ] {
        let most = |experiment: &Experiment| -> u64 {
            report::outlook(experiment)[0].args["count"].to_string().parse().unwrap()
        };
        let fresh = || unstarted("never never easy", changes.clone(), design.clone());
        let (document, cases) = setup::split(report::setup(&fresh()), Default::default());
        let estimate =
            setup::most_calls(&fresh().plan.design, &setup::read_leniently(&document).0, &cases);
        assert_eq!(most(&fresh()), estimate[1]);
        for cap in 1..12 {
            let (experiment, bench) = (fresh(), Bench::new(by_difficulty));
            bench.sit(&experiment, json!({ "maxCalls": cap }));
            let (promised, reloaded) = (most(&experiment), bench.reloaded(&experiment));
            assert_eq!(most(&reloaded), promised);
            assert!(promised + cap <= estimate[1]);
            bench.sit(&reloaded, json!({}));
            assert!(bench.requests() as u64 - cap <= promised, "{design} {cap}");
        }
    }
}

#[test]
fn the_outlook_names_the_model_the_errors_and_a_cap_that_comes_first() {
    let single = json!({ "strategies": ["single"] });
    let (experiment, bench) =
        (unstarted("broken easy easy easy", json!({}), single), Bench::new(by_difficulty));
    assert_eq!(outlook(&experiment), "Finishing takes at most 4 more calls to base.");
    bench.sit(&experiment, json!({ "maxCalls": 2 }));
    experiment.terms.borrow_mut().pace.calls = Some(3);
    assert_eq!(
        outlook(&experiment),
        "Finishing takes at most 2 more calls to base. Running the errors again adds at most 1. Its cap allows 1 more."
    );
    bench.sit(&experiment, json!({}));
    experiment.terms.take();
    assert_eq!(outlook(&experiment), "Running the errors again takes at most 1 call to base.");
    assert_eq!(outlook(&finished("easy", json!({}), json!({})).0), "");
}

#[test]
fn the_outlook_names_every_model_that_will_be_called_and_no_other() {
    let named = |role: &str, model: &str| json!({ "roles": { role: { "model": model } } });
    for (changes, design, models) in [
        (named("reflector", "dear"), json!({}), "base, dear"),
        (named("reflector", "base"), json!({}), "base"),
        (named("reflector", "dear"), json!({ "strategies": ["retry"] }), "base"),
        (named("actor", "dear"), json!({}), "dear, base"),
        (named("actor", "dear"), json!({ "models": ["one", "two"] }), "one, two"),
        (named("judge", "dear"), json!({}), "base"),
    ] {
        let said = outlook(&unstarted("easy", changes, design));
        assert!(said.ends_with(&format!(" calls to {models}.")), "{said}");
    }
}

#[test]
fn a_household_is_estimated_by_the_actions_that_each_case_allows() {
    let file = std::fs::read_to_string("../../public/sets/household/recipe.json").unwrap();
    let recipe: Value = serde_json::from_str(&file).unwrap();
    let (document, cases) = setup::split(recipe.clone(), Default::default());
    let design = settings(json!({ "strategies": ["single"] })).design;
    let whole = reflexion_core::recipe::Recipe::read(&recipe).unwrap();
    let actions = (0..cases.len()).map(|case| match whole.task(case).own_venue() {
        Some(reflexion_core::recipe::Venue::Household(chore)) => chore.actions,
        other => panic!("{other:?}"),
    });
    let actions: u32 = actions.sum();
    let estimate = setup::most_calls(&design, &setup::read_leniently(&document).0, &cases);
    assert_eq!(estimate[1], u64::from(actions));
}

#[test]
fn every_change_to_what_the_forms_would_run_is_named() {
    let forms = json!({
        "prompt": "Q:{{q}}", "checks": [wants("GOOD"), secretly_wants("TRUE")],
        "cases": [{ "vars": { "q": "a" } }, { "vars": { "q": "b" }, "checks": [] }],
    });
    let ran = report::setup(&unstarted("a b", json!({}), json!({})));
    let (ran, ran_cases) = setup::split(ran, Default::default());
    for (pointer, value, parts) in [
        ("/compare/maxCalls", json!(5), ""),
        ("/compare/repeats", json!(1), ""),
        ("/stop/max_trials", json!(3), ""),
        ("/strategy", json!("single"), ""),
        ("/title", json!("New"), "title"),
        ("/prompt", json!("Now Q:{{q}}"), "prompt"),
        ("/system", json!("Be brief."), "prompt"),
        ("/compare/prompts", json!(["Or Q:{{q}}"]), "prompt"),
        ("/checks/0/value", json!("FINE"), "checks"),
        ("/cases/1/vars/q", json!("c"), "cases"),
        ("/cases", json!([{ "vars": { "q": "a" } }]), "cases"),
        ("/compare/strategies", json!(["single"]), "strategies"),
        ("/compare/repeats", json!(2), "repeats"),
        ("/compare/models", json!(["m"]), "models"),
        ("/stop/max_trials", json!(4), "settings"),
        ("/roles/actor/temperature", json!(0.1), "settings"),
    ] {
        let mut forms = forms.clone();
        Place::at(pointer).set(&mut forms, value);
        let (document, cases) = setup::split(forms, Default::default());
        let differs = |part: &&Part| match part {
            Part::Cases => !setup::are_same_cases(&ran_cases, &cases),
            _ => Basis::of(&ran).differs_in(**part, &Basis::of(&document)),
        };
        let named: String = Part::ALL.iter().filter(differs).map(|part| part.name()).collect();
        assert_eq!(named, parts, "{pointer}");
    }
    assert!(setup::are_same_cases(&[], &[json!({ "vars": {} })]));
    assert!(
        Part::ALL
            .iter()
            .all(|part| reflexion_core::text::has_code(&format!("part.{}", part.name())))
    );
}

#[test]
fn only_the_settings_that_the_person_chose_stay_for_the_next_task() {
    let design = json!({ "repeats": 2, "models": ["a"], "prompts": ["Or Q:{{q}}"] });
    let mut forms = report::setup(&unstarted("a", json!({}), design.clone()));
    assert_eq!(forms["compare"], design);
    let borrowed = setup::given_settings(&forms);
    assert!(setup::chosen_settings(&forms, &borrowed).is_empty());
    forms["compare"]["repeats"] = 3.into();
    forms["compare"]["maxCalls"] = 9.into();
    forms["compare"]["prompts"] = json!(["Typed"]);
    let chosen = Value::from(setup::chosen_settings(&forms, &borrowed));
    assert_eq!(chosen, json!({ "repeats": 3, "maxCalls": 9 }));
}
