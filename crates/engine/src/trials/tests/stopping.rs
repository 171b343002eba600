//! Stop rules, outcomes and the choice of answer.

use super::*;
use crate::trials::stop;

/// "outcome stop trials calls answer"
fn result(changes: Value, turns: &[Turn]) -> String {
    let summary = serde_json::to_value(play(changes, turns).0.summary()).unwrap();
    let field = |key| summary[key].to_string().replace('"', "");
    ["outcome", "stop", "trials", "calls", "answer"].map(field).join(" ")
}

fn retry(stop: Value) -> Value {
    json!({ "strategy": "retry", "stop": stop })
}

#[test]
fn runs_end_as_the_rules_say() {
    let say = |texts: &[&'static str]| texts.iter().copied().map(Say).collect::<Vec<_>>();
    let blind =
        json!({ "strategy": "blind-reflection", "stop": { "max_trials": 2, "plateau": 1 } });
    let fragile = json!({ "strategy": "retry", "checks": [wants("A"), wants("fragile")] });
    for (recipe, turns, expected) in [
        (json!({}), say(&["AB"]), "passed passed 1 1 AB"),
        (json!({ "strategy": "single" }), say(&["A"]), "failed max-trials 1 1 A"),
        // No reflection follows the last trial, and the best attempt wins.
        (json!({}), say(&["x", "l", "A", "l", "y"]), "failed max-trials 3 5 A"),
        (retry(json!({})), say(&["A", "B", "x"]), "failed max-trials 3 3 B"),
        (retry(json!({})), say(&["x", "y", "AB"]), "passed passed 3 3 AB"),
        (blind, say(&["AB", "l", "x"]), "failed max-trials 2 3 x"),
        (
            retry(json!({ "repeats": 2, "max_trials": 9 })),
            say(&["A", "B", "B!"]),
            "failed repeated 3 3 B!",
        ),
        (
            retry(json!({ "repeats": 2, "plateau": 1, "max_trials": 2 })),
            say(&["x", "y"]),
            "failed repeated 2 2 y",
        ),
        (retry(json!({ "plateau": 1, "max_trials": 2 })), say(&["A", "B"]), "failed plateau 2 2 B"),
        (retry(json!({ "tokens": 20 })), say(&["x", "y"]), "failed token-budget 2 2 y"),
        (retry(json!({ "tokens": 21 })), say(&["x", "y", "z"]), "failed max-trials 3 3 z"),
        (retry(json!({ "tokens": 5 })), say(&["AB"]), "passed passed 1 1 AB"),
        (json!({ "stop": { "tokens": 10 } }), say(&["x"]), "failed token-budget 1 1 x"),
        (
            retry(json!({ "tokens": 3 })),
            vec![Uncounted("12345678")],
            "failed token-budget 1 1 12345678",
        ),
        (retry(json!({ "seconds": 2 })), say(&["x", "y"]), "failed time-budget 2 2 y"),
        (retry(json!({ "seconds": 5 })), vec![Say("A"), Hang("AB")], "failed time-budget 2 2 A"),
        (json!({}), vec![Interrupted("AB")], "incomplete stopped 1 1 null"),
        (json!({}), vec![Say("A"), Interrupted("l")], "failed stopped 1 2 A"),
        (json!({}), vec![Fail], "error error 1 1 null"),
        (json!({}), vec![Say("A"), Fail], "error error 1 2 A"),
        (json!({}), vec![Say("A"), CutOff("l"), Say("l"), Say("AB")], "passed passed 2 4 AB"),
        (json!({}), vec![Say("A"), CutOff("l"), CutOff("l")], "error error 1 3 A"),
        (json!({ "strategy": "single" }), vec![CutOff("AB")], "incomplete max-trials 1 1 AB"),
        (
            retry(json!({ "max_trials": 2 })),
            vec![Say("x"), CutOff("AB")],
            "failed max-trials 2 2 x",
        ),
        (fragile, say(&["x", "A boom"]), "error error 2 2 x"),
        (
            json!({ "checks": [wants("A"), secretly_wants("unusable")] }),
            vec![],
            "error error 0 0 null",
        ),
    ] {
        assert_eq!(result(recipe.clone(), &turns), expected, "{recipe}");
    }
}

#[test]
fn hidden_checks_judge_the_chosen_answer_and_nothing_else() {
    let recipe = json!({ "strategy": "retry", "checks": [wants("A"), secretly_wants("fragile")] });
    for (turns, outcome, hidden) in [
        (vec![Say("A fragile")], Outcome::Passed, Some(true)),
        (vec![Say("fragile"), Say("A")], Outcome::Passed, Some(false)),
        (vec![Say("fragile"), Say("x"), Say("y")], Outcome::Failed, Some(false)),
        (vec![CutOff("A fragile"); 3], Outcome::Incomplete, Some(false)),
        (vec![Say("A boom")], Outcome::Error, None),
    ] {
        let summary = play(recipe.clone(), &turns).0.summary();
        assert_eq!((summary.outcome, summary.hidden_passed), (outcome, hidden));
    }
    assert_eq!(play(json!({}), &[Say("AB")]).0.summary().hidden_passed, None);
}

#[test]
fn stop_ends_any_check_and_is_neither_a_pass_nor_an_error() {
    for kind in ["python-tests", "javascript", "regex"] {
        for hidden in [true, false] {
            let endless = json!({ "type": kind, "value": "endless", "hidden": hidden });
            let checks = json!([wants("A"), endless, secretly_wants("B")]);
            let (record, world) = play(json!({ "checks": checks }), &[Say("AB")]);
            let state = record.state();
            assert_eq!(
                (state.stop(), state.outcome(), state.hidden_passed(), world.checked.get()),
                (Some(StopReason::Stopped), Outcome::Incomplete, None, 2),
                "{checks}"
            );
            let kept = record.branch("b".into(), String::new(), record.before_setback().unwrap());
            assert_eq!(kept.state().calls().count(), 1, "going on pays for nothing again");
        }
    }
}

#[test]
fn no_hidden_check_begins_after_stop() {
    let recipe = json!({ "checks": [wants("A"), secretly_wants("endless")] });
    let (record, world) = play(recipe, &[Say("x"), Interrupted("l")]);
    assert_eq!((record.summary().stop, world.checked.get()), (Some(StopReason::Stopped), 1));
}

#[test]
fn the_score_is_the_weighted_mean() {
    let weighted = |text, weight| json!({ "type": "contains", "value": text, "weight": weight });
    for (weights, expected) in [((3, 1), 0.75), ((1, 0), 1.0), ((0, 0), 0.0)] {
        let checks = [weighted("A", weights.0), weighted("B", weights.1)];
        let (record, _) = play(json!({ "strategy": "single", "checks": checks }), &[Say("A")]);
        assert_eq!(record.state().trials[0].score, Some(Score { passed: false, value: expected }));
    }
}

#[test]
fn tokens_are_unknown_if_any_call_lacks_usage() {
    assert_eq!(play(json!({}), &["x", "l", "AB"].map(Say)).0.summary().tokens, Some(30));
    assert_eq!(play(json!({}), &[Say("x"), Uncounted("l"), Say("AB")]).0.summary().tokens, None);
}

#[test]
fn a_call_that_is_cut_short_keeps_its_text_for_display() {
    let (record, _) = play(json!({}), &[Interrupted("half a")]);
    assert_eq!(record.state().trials[0].calls[0].received(), ("", "half a"));
}

#[test]
fn a_plateau_needs_a_gain_of_more_than_a_hundredth() {
    let recipe = unstarted(retry(json!({ "plateau": 2, "max_trials": 9 }))).header.recipe;
    let trials = [0.55, 0.68, 0.72, 0.73, 0.72]
        .map(|value| Trial { score: Some(Score { passed: false, value }), ..Trial::default() });
    let stops: Vec<_> = (1..=5).map(|count| stop::rule(&recipe, &trials[..count])).collect();
    assert_eq!(stops, [None, None, None, None, Some(StopReason::Plateau)]);
}
