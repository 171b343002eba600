//! The person as actor, reflector, judge and adviser.

use super::*;

#[test]
fn playing_every_role_needs_no_model_and_spends_no_time_budget() {
    let human = json!({ "human": true });
    let recipe =
        json!({ "roles": { "actor": human, "reflector": human }, "stop": { "seconds": 1 } });
    let world = Scripted { unconnected: true, ..Scripted::new(&["A", "Add B.", "AB"].map(typed)) };
    let record = world.run(unstarted(recipe));
    let summary = record.summary();
    assert_eq!(
        (summary.stop, summary.calls, summary.tokens),
        (Some(StopReason::Passed), 0, Some(0))
    );
    assert!(record.state().trials[1].calls[0].request.messages[0].content.contains("- Add B."));
    assert_eq!(record.header.recipe.call_limit(0), 0);
}

#[test]
fn a_human_check_is_scored_like_a_judges_and_its_feedback_reaches_the_reflector() {
    let (no, yes) = (typed(r#"{"score":0,"feedback":"Dull."}"#), typed(r#"{"score":1}"#));
    let turns = [Say("x"), no, Say("l"), Say(r#"{"score":1}"#), yes];
    let (record, world) = play(json!({ "checks": [{ "type": "human" }] }), &turns);
    assert!(world.prompt(1).contains("Dull."));
    assert_eq!((record.summary().outcome, record.summary().calls), (Outcome::Passed, 3));
}

#[test]
fn a_hint_reaches_every_later_attempt_and_none_is_asked_for_after_the_last() {
    let recipe = json!({ "strategy": "retry", "ask_for_hints": true });
    let (_, world) = play(recipe, &[Say("x"), typed("Try A."), Say("y"), typed(" "), Say("z")]);
    for call in [1, 2] {
        assert_eq!(world.prompt(call), "Hints from a person. Follow them:\n- Try A.\n\nTASK");
    }
}

#[test]
fn the_same_failures_hand_the_run_over() {
    let recipe = json!({ "strategy": "retry", "stop": { "repeats": 2, "max_trials": 9 } });
    let ending = |turns: &[Turn]| {
        let summary = play(recipe.clone(), turns).0.summary();
        (summary.stop.unwrap(), summary.trials)
    };
    let (x, end) = (|| Say("x"), || Type("", Next::Stop));
    assert_eq!(ending(&[x(), x()]), (StopReason::Repeated, 2), "with nobody there");
    assert_eq!(ending(&[x(), x(), end()]), (StopReason::Repeated, 2));
    assert_eq!(ending(&[x(), x(), typed("hint"), x(), x(), end()]), (StopReason::Repeated, 4));
    let take_over = Type("", Next::TakeOver);
    assert_eq!(ending(&[x(), x(), take_over, typed("A"), Say("AB")]), (StopReason::Passed, 4));
    assert_eq!(ending(&[x(), x(), WalkAway]), (StopReason::Stopped, 2));
}

#[test]
fn a_turn_that_was_stopped_is_asked_again_on_continuing() {
    for recipe in [
        json!({ "roles": { "reflector": { "human": true } } }),
        json!({ "strategy": "retry", "ask_for_hints": true }),
    ] {
        let (stopped, _) = play(recipe, &[Say("x"), WalkAway]);
        let branch = stopped.branch("b".into(), String::new(), stopped.before_setback().unwrap());
        let world = Scripted::new(&[typed("Use A and B."), Say("AB")]);
        assert_eq!(world.run(branch).summary().outcome, Outcome::Passed);
        assert!(world.prompt(0).contains("Use A and B."));
    }
}
