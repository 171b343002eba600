//! Self-written tests drive the loop; the hidden ones give the true score.

use super::*;

fn recipe() -> Value {
    json!({ "self_tests": true, "checks": [secretly_wants("SECRET")], "roles": { "actor": { "model": "coder" } } })
}

#[test]
fn they_are_written_once_from_the_task_alone_and_can_give_a_false_pass() {
    let (record, world) = play(recipe(), &["Sure!\nt:A", "x", "l", "A"].map(Say));
    assert!(world.prompt(0).contains("TASK") && world.prompt(2).contains("lacks A"));
    assert_eq!(world.prompt(1), "TASK", "the first attempt does not see them");
    assert_eq!(world.requests.borrow()[0].model, "coder");
    assert!((0..4).all(|call| !world.prompt(call).contains("SECRET")));
    let summary = record.summary();
    assert_eq!(
        (summary.outcome, summary.hidden_passed, summary.calls),
        (Outcome::Passed, Some(false), 4)
    );
}

#[test]
fn half_a_line_is_no_test() {
    let (record, _) = play(recipe(), &[CutOff("t:A\nt:B"), Say("A")]);
    assert_eq!(record.state().self_tests, ["A"]);
}

#[test]
fn no_usable_test_is_an_error_and_never_a_pass() {
    let (record, _) = play(recipe(), &["I would rather not.", "No."].map(Say));
    assert_eq!(record.state().error().unwrap().code, "self-tests.unusable");
    let again = record.branch("b".into(), String::new(), record.before_setback().unwrap());
    let world = Scripted::new(&["t:A", "A SECRET"].map(Say));
    assert_eq!(world.run(again).summary().hidden_passed, Some(true));
}
