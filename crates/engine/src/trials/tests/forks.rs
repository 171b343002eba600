//! A fork reuses all before its edit, and keeps the branch that it left.

use super::*;
use reflexion_core::recipe::json::write;

fn original() -> Record {
    play(json!({}), &["x", "first", "y", "second", "z"].map(Say)).0
}

fn forked(record: &Record, edit: Edit, trial: u32, text: &str) -> Option<Record> {
    record.fork(("fork".into(), String::new()), edit, trial, text.into())
}

#[test]
fn a_rewritten_lesson_is_what_the_next_attempt_reads() {
    let world = Scripted::new(&[Say("AB")]);
    let fork = world.run(forked(&original(), Edit::Lesson, 2, "mine").unwrap());
    assert!(world.prompt(0).ends_with("- first\n- mine"));
    assert_eq!(fork.summary().outcome, Outcome::Passed);
    assert!(fork.state().trials[1].lesson_edited && !fork.state().trials[0].lesson_edited);
    assert_eq!(Record::read(&write(&fork)).unwrap().original(), Some(original().events));
}

#[test]
fn a_rewritten_attempt_is_checked_afresh_and_needs_a_model_only_if_it_fails() {
    let ending = |text| {
        let world = Scripted { unconnected: true, ..Scripted::default() };
        let state = world.run(forked(&original(), Edit::Attempt, 1, text).unwrap()).state();
        (state.outcome(), state.error().map(|error| error.code.clone()), state.calls().count())
    };
    assert_eq!(ending("AB"), (Outcome::Passed, None, 1));
    assert_eq!(ending("A"), (Outcome::Error, Some("run.not-connected".into()), 1));
}

#[test]
fn a_hint_fits_between_any_two_trials() {
    let world = Scripted::new(&[Say("AB")]);
    world.run(forked(&original(), Edit::Hint, 1, "Say AB.").unwrap());
    let wanted = ["Hints from a person. Follow them:\n- Say AB.\n\nTASK", "them:\n- first"];
    assert_holds(&world.prompt(0), &wanted, &[]);
    assert_eq!(forked(&original(), Edit::Hint, 3, "late"), None);
    assert_eq!(forked(&original(), Edit::Lesson, 3, "late"), None);
}

#[test]
fn a_fork_of_a_fork_is_shown_beside_that_fork_and_a_damaged_one_is_refused() {
    let first = Scripted::new(&["A", "l", "B"].map(Say))
        .run(forked(&original(), Edit::Lesson, 1, "mine").unwrap());
    let second = forked(&first, Edit::Attempt, 2, "AB").unwrap();
    assert_eq!(second.original(), Some(first.events));

    let mut document = json!(second);
    document["fork"]["shared"] = 1.into();
    assert_eq!(Record::read(&document.to_string()).unwrap_err().code, "record.damaged");
}
