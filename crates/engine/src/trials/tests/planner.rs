//! A plan, a loop for each step, and the whole.

use super::*;

pub(super) const PLAN: Turn = Say("1. Find {{it}}\n2. Say it");
pub(super) const YES: Turn = Say(r#"{"score": 1}"#);
pub(super) const NO: Turn = Say(r#"{"score": 0, "reason": "Not found."}"#);

pub(super) fn planning(changes: Value) -> Value {
    with(json!({ "actor": "planner", "max_steps": 2 }), changes)
}

#[test]
fn each_step_has_its_own_loop_and_lessons_and_the_whole_sees_the_results() {
    let turns = [PLAN, Say("poor"), NO, Say("Look."), Say("R1"), YES, Say("R2"), YES, Say("AB")];
    let (record, world) = play(planning(json!({})), &turns);
    let expected: [(&[&str], &[&str]); 9] = [
        (&["TASK", "at most 2 steps"], &[]),
        (&["TASK", "1. Find {{it}}\n2. Say it", "alone:\n1. Find {{it}}"], &["Done so far"]),
        (&["correctly: Find {{it}}", "poor"], &[]),
        (&["poor", "Not found."], &[]),
        (&["answer:\npoor", "- Look.", "alone:\n1. Find"], &["Not found."]),
        (&["R1"], &["poor", "Look."]),
        (&["so far:\n1. Find {{it}}\nR1", "alone:\n2. Say it"], &["poor", "Look."]),
        (&["correctly: Say it", "R2"], &[]),
        (&["1. Find {{it}}\nR1\n\n2. Say it\nR2", "TASK"], &["poor", "Look."]),
    ];
    for (at, (wanted, unwanted)) in expected.into_iter().enumerate() {
        assert_holds(&world.prompt(at), wanted, unwanted);
    }
    let state = record.state();
    let chosen: Vec<_> = state.trials[0].work.plan.iter().map(|step| step.run.chosen).collect();
    assert_eq!(chosen, [Some(2), Some(1)]);
    assert_eq!(
        (state.outcome(), state.trials.len(), state.calls().count()),
        (Outcome::Passed, 1, 9)
    );
    assert_eq!(state.memory, []);
}

#[test]
fn a_failed_step_stands_and_a_failed_whole_is_planned_again() {
    let trial = |whole| vec![Say("1. Go"), Say("poor"), NO, Say(whole)];
    let turns = [trial("A"), vec![Say("Add B.")], trial("AB")].concat();
    let (_, world) = play(planning(json!({ "step_trials": 1 })), &turns);
    assert_holds(&world.prompt(3), &["1. Go\npoor"], &[]);
    assert_holds(&world.prompt(4), &["lacks B"], &["Not found."]);
    [5, 6, 8].into_iter().for_each(|at| assert_holds(&world.prompt(at), &["- Add B."], &[]));
}

#[test]
fn an_unusable_plan_is_asked_for_once_more_and_then_the_task_is_the_one_step() {
    for (plan, told) in [
        (Say("Easy."), "no numbered list"),
        (Say("1. a\n2. b\n3. c"), "It has 3 steps; the limit is 2."),
        (CutOff("1. a"), "cut off"),
    ] {
        let (_, world) = play(planning(json!({})), &[plan.clone(), plan, Say("r"), YES, Say("AB")]);
        assert_holds(&world.prompt(1), &[told], &[]);
        assert_holds(&world.prompt(2), &["alone:\n1. Do the whole task."], &[]);
    }
}

/// Each ends the run within its first step.
pub(super) fn halts() -> Vec<(Value, Vec<Turn>, StopReason)> {
    use StopReason::*;
    let halts = [
        (json!({ "tokens": 20 }), vec![Say("r")], TokenBudget),
        (json!({ "tokens": 30 }), vec![Say("r"), YES], TokenBudget),
        (json!({ "seconds": 2.5 }), vec![Say("r"), NO], TimeBudget),
        (json!({ "seconds": 9 }), vec![Hang("r")], TimeBudget),
        (json!({}), vec![Say("r"), Interrupted("{")], Stopped),
        (json!({}), vec![Say("r"), NO, Fail], Error),
        (json!({}), ["r", "?", "?"].map(Say).to_vec(), Error),
    ];
    let whole = |(stop, turns, reason)| {
        (planning(json!({ "stop": stop })), [vec![PLAN], turns].concat(), reason)
    };
    halts.into_iter().map(whole).collect()
}

#[test]
fn budgets_stop_and_errors_in_a_step_end_the_whole_run() {
    for (recipe, turns, reason) in halts() {
        let state = play(recipe.clone(), &turns).0.state();
        assert_eq!((state.stop(), state.chosen), (Some(reason), None), "{recipe}");
    }
}

#[test]
fn going_on_after_a_setback_in_a_step_keeps_the_plan() {
    for setback in [vec![Fail], vec![Say("?"), Say("?")]] {
        let (halted, _) = play(planning(json!({})), &[vec![PLAN, Say("r")], setback].concat());
        let branch = halted.branch("next".into(), "later".into(), halted.before_setback().unwrap());
        let summary = Scripted::new(&[YES, Say("s"), YES, Say("AB")]).run(branch).summary();
        assert_eq!((summary.outcome, summary.calls), (Outcome::Passed, 6));
    }
}
