//! What counts against a goal, and what an attendee's copy opens and keeps back.

use super::*;
use reflexion_core::recipe::exercise::Lock;
use reflexion_core::record::Edit;
use reflexion_engine::trials::scripted::Scripted;

fn rewritten(run: &Record, edit: Edit, text: &str, answers: &[&'static str]) -> Record {
    let fork = run.fork(("fork".into(), String::new()), edit, 1, text.into()).unwrap();
    let fork = Scripted::new(&answers.iter().map(|text| Say(text)).collect::<Vec<_>>()).run(fork);
    Record::read(&reflexion_core::recipe::json::write(&fork)).unwrap()
}

#[test]
fn what_a_rewrite_leaves_behind_counts_against_the_goal() {
    let took = |run: &Record| {
        let line = Line::of(&HandIn::new("A", "a".into(), "now".into(), run.clone()).unwrap());
        (line.trials, line.calls, line.tokens, line.rewritten, line.standing)
    };
    let first = run_of(&handout(), &["yes"]);
    assert_eq!(took(&first), (1, 1, 10, false, Standing::HiddenFailed));
    let mended = rewritten(&first, Edit::Attempt, "yes please", &[]);
    assert_eq!(took(&mended), (2, 1, 10, true, Standing::Met));

    let once = rewritten(&first, Edit::Attempt, "yes thanks", &[]);
    let twice = rewritten(&once, Edit::Attempt, "yes please", &[]);
    assert_eq!(took(&twice), (3, 1, 10, true, Standing::OverBudget));

    let failed = run_of(&handout(), &["no", "nay", "never"]);
    let late = rewritten(&failed, Edit::Attempt, "yes please", &[]);
    assert_eq!(took(&late), (4, 3, 30, true, Standing::OverBudget));
    let hinted = rewritten(&failed, Edit::Hint, "Agree.", &["yes please"]);
    assert_eq!(took(&hinted), (4, 4, 40, true, Standing::OverBudget));
}

#[test]
fn a_goal_may_not_promise_more_than_a_locked_limit_allows() {
    for (strategy, locked, goal, wanted) in [
        ("retry", json!(["stop"]), json!({ "trials": 4 }), &["exercise.goal.trials"][..]),
        ("retry", json!(["stop"]), json!({ "trials": 3, "tokens": 500 }), &[]),
        ("retry", json!(["stop"]), json!({ "tokens": 501 }), &["exercise.goal.tokens"]),
        ("retry", json!(["strategy"]), json!({ "trials": 4, "tokens": 501 }), &[]),
        ("single", json!(["strategy"]), json!({ "trials": 2 }), &["exercise.goal.trials"]),
        ("single", json!(["stop"]), json!({ "trials": 2 }), &[]),
    ] {
        let mut document = edited(authored(), "/stop", json!({ "max_trials": 3, "tokens": 500 }));
        document["strategy"] = strategy.into();
        document["exercise"] = json!({ "locked": locked, "goal": goal });
        let problems = Recipe::read(&document).unwrap().goal_problems();
        let places: Vec<_> = problems.iter().map(|it| it.place.to_string()).collect();
        assert_eq!(places, wanted, "{document}");
        // One that is in attendees' hands already still opens and runs.
        assert_eq!(Recipe::read(&Exercise::hand_out(&document, 0)).unwrap().goal_problems(), []);
    }
}

#[test]
fn a_variable_that_gives_a_hidden_check_away_is_concealed() {
    let copy = |hidden: Value| {
        let mut document = edited(authored(), "/checks/1", edited(hidden, "/hidden", json!(true)));
        document["cases"] =
            json!([{ "vars": { "who": "Bo", "key": "Please", "aid": "Be warm." } }]);
        document["roles"]["judge"] = json!({ "prompt": "Is {{attempt}} like {{key}}? {{rubric}}" });
        Exercise::hand_out(&document, 0)
    };
    for (hidden, is_concealed) in [
        (json!({ "type": "contains", "value": "{{key}}" }), true),
        (json!({ "type": "icontains", "value": "please" }), true),
        (json!({ "type": "contains-any", "value": ["Please", "Bo"] }), true),
        (json!({ "type": "javascript", "value": "output === context.vars.key" }), true),
        (json!({ "type": "llm-rubric", "value": "It is polite." }), true),
        (json!({ "type": "contains", "value": "thanks" }), false),
    ] {
        let new = copy(hidden.clone());
        // An earlier release may have named none.
        for document in [edited(new.clone(), "/exercise/concealed", json!([])), new] {
            let recipe = Recipe::read_leniently(&document).0;
            let found = ["who", "key", "aid"].map(|name| recipe.conceals(name));
            assert_eq!(found, [false, is_concealed, false], "{hidden}");
        }
    }
}

#[test]
fn the_open_parts_are_those_that_can_make_a_difference() {
    let open = |strategy: &str| {
        let locked = json!(["prompt", "checks", "strategy", "stop", "actor"]);
        let document =
            edited(edited(authored(), "/exercise/locked", locked), "/strategy", json!(strategy));
        Recipe::read(&Exercise::hand_out(&document, 0)).unwrap().open_parts()
    };
    assert_eq!(open("retry"), [Lock::System]);
    assert_eq!(open("reflexion"), [Lock::System, Lock::Memory, Lock::Reflector]);
}

#[test]
fn roles_taken_by_hand_do_not_outlast_the_run_and_written_ones_do() {
    let plain = json!({ "prompt": "p", "checks": [{ "type": "no-repeats" }] });
    let room = json!({ "prompt": "p", "actor": "react", "checks": [{ "type": "household" }] });
    for (document, played, kept) in [
        (handout(), [true; 4], [false; 4]),
        (room, [true; 4], [false; 4]),
        (handout(), [true, true, false, false], [false, true, false, false]),
        (plain, [true, true, false, false], [true, true, false, false]),
    ] {
        let mut recipe = Recipe::read_leniently(&document).0;
        let roles = &mut recipe.roles;
        [roles.actor.human, roles.reflector.human, roles.judge.human, roles.tester.human] = played;
        let roles = recipe.without_stand_ins().roles;
        assert_eq!(
            [roles.actor, roles.reflector, roles.judge, roles.tester].map(|it| it.human),
            kept
        );
    }
}
