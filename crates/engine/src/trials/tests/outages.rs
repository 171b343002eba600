//! What is not the model's failure ends the run at once, and can be mended.

use super::*;
use reflexion_core::recipe::exercise::Exercise;

fn capped(role: &str, cap: u32) -> Value {
    json!({ "roles": { role: { "max_tokens": cap } } })
}

fn shown(changes: Value) -> Recipe {
    let document = json!({ "prompt": "TASK", "checks": [wants("A"), wants("B")] });
    Recipe::read(&with(document, changes)).unwrap()
}

fn again(record: &Record, changes: Value) -> Record {
    record.again(("next".into(), "2026-01-02T00:00:00Z".into()), &shown(changes), 0)
}

#[test]
fn a_cap_that_went_to_reasoning_is_paid_for_once_and_named_in_every_role() {
    for (role, recipe, before) in [
        ("actor", json!({}), vec![]),
        ("actor", json!({ "actor": "react" }), vec![]),
        ("actor", json!({ "actor": "researcher" }), vec![]),
        ("actor", json!({ "actor": "planner" }), vec![]),
        ("reflector", json!({}), vec![Say("A")]),
        ("judge", json!({ "checks": [rubric("Good".into())] }), vec![Say("A")]),
        ("tester", json!({ "self_tests": "python" }), vec![]),
    ] {
        let turns = [before, vec![Reasoned]].concat();
        let state = play(with(recipe, capped(role, 70)), &turns).0.state();
        assert_eq!(state.outcome(), Outcome::Error);
        let setting = format!("roles.{role}.max_tokens");
        assert_holds(
            &state.error().unwrap().to_string(),
            &["70 tokens on reasoning", &setting],
            &[],
        );
        assert_eq!(state.tokens(), Some(turns.len() as u64 * u64::from(CALL_TOKENS)));
    }
}

#[test]
fn trying_again_sends_the_raised_cap_and_keeps_the_work() {
    for cut_off in [vec![Reasoned], vec![CutOff("Be"), CutOff("Be")]] {
        let (failed, _) = play(capped("reflector", 5), &[vec![Say("A")], cut_off].concat());
        let world = Scripted::new(&[Say("Add B."), Say("A B")]);
        let mended = world.run(again(&failed, capped("reflector", 900)));
        assert_eq!(mended.state().outcome(), Outcome::Passed);
        assert_eq!(world.requests.borrow()[0].max_tokens, Some(900));
        assert!(shown(capped("reflector", 900)).runs_like(0, &mended.header.recipe));
    }
}

#[test]
fn trying_again_after_another_change_runs_the_changed_recipe() {
    let (failed, _) = play(json!({}), &[Say("A"), Fail]);
    let world = Scripted::new(&[Say("A B")]);
    let mended = world.run(again(&failed, json!({ "prompt": "SHORT" })));
    assert_eq!(mended.state().outcome(), Outcome::Passed);
    assert_holds(&world.prompt(0), &["SHORT"], &["TASK"]);

    let renamed = || json!({ "title": "Other", "prompt": "OTHER" });
    assert_eq!(again(&failed, renamed()).header.recipe.prompt, "OTHER");
    let mut hand_in = failed.clone();
    let (instructions, locked, goal, concealed) = Default::default();
    let given = Some(json!({ "prompt": "TASK" }));
    hand_in.header.recipe.exercise =
        Some(Exercise { instructions, locked, goal, given, concealed });
    assert_eq!(again(&hand_in, renamed()).header.recipe, hand_in.header.recipe);
    let (stopped, _) = play(json!({}), &[Say("A"), Interrupted("Add")]);
    assert_eq!(again(&stopped, json!({ "prompt": "SHORT" })).header.recipe, stopped.header.recipe);
}

#[test]
fn trying_again_gives_a_role_back_to_the_model_once_it_is_unticked() {
    let (failed, _) = play(json!({ "roles": { "reflector": { "human": true } } }), &[Fail]);
    assert!(!shown(json!({})).runs_like(0, &failed.header.recipe));
    assert!(!again(&failed, json!({})).header.recipe.roles.reflector.human);
}

#[test]
fn a_reflector_without_a_cap_is_not_told_to_raise_one() {
    let (record, _) = play(json!({}), &[Say("A"), CutOff("Be"), CutOff("Be")]);
    assert_holds(&record.state().error().unwrap().to_string(), &["server's own limit"], &["cap"]);
}

#[test]
fn a_refused_call_costs_no_tokens() {
    let state = play(json!({}), &[Say("A"), Fail]).0.state();
    assert_eq!((state.tokens(), state.estimated_tokens()), (Some(10), 10));
}

#[test]
fn markers_stay_in_a_reply_only_for_a_check_that_asks_for_them() {
    for (check, stay) in [(wants("<thinking>"), true), (wants("thinking"), false)] {
        let (_, world) = play(json!({ "checks": [check] }), &[Say("<thinking>")]);
        assert_eq!(world.requests.borrow()[0].keeps_markers, stay);
    }
}

#[test]
fn no_bundled_recipe_has_a_cap_that_reasoning_could_use_up() {
    let folders =
        ["examples", "sets"].map(|it| std::fs::read_dir(format!("../../public/{it}")).unwrap());
    let files = folders.into_iter().flatten().map(|it| it.unwrap().path().join("recipe.json"));
    let recipes: Vec<_> = files.filter_map(|file| std::fs::read_to_string(file).ok()).collect();
    assert!(recipes.len() > 15);
    assert!(recipes.iter().all(|recipe| !recipe.contains("\"max_tokens\"")));
}
