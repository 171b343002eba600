//! Notebook memory starts with what earlier runs learnt.

use super::*;

const NOTES: [&str; 5] = [
    "Dates go in ISO format.",
    "Order ids are integers, and an order status is lower case.",
    "금액은 만 단위로 끊어서 씁니다.",
    "請求書の合計には消費税を含めます。",
    "Keep the status short.",
];

fn run_on(prompt: &str, kind: &str, turns: &[Turn]) -> Scripted {
    let note = |text: &str| Note { id: String::new(), text: text.into(), task: String::new() };
    let world = Scripted { notes: NOTES.map(note).to_vec(), ..Scripted::new(turns) };
    world.run(unstarted(json!({ "prompt": prompt, "memory": { "kind": kind, "size": 2 } })));
    world
}

#[test]
fn only_the_relevant_lessons_are_retrieved() {
    for (prompt, expected) in [
        ("Give this order's id and status.", &[1, 4][..]),
        ("금액을 한국어로 표기하세요.", &[2]),
        ("請求書をまとめてください。", &[3]),
        ("Write a limerick.", &[]),
    ] {
        let sent = run_on(prompt, "notebook", &[Say("AB")]).prompt(0);
        let found: Vec<_> = (0..NOTES.len()).filter(|at| sent.contains(NOTES[*at])).collect();
        assert_eq!(found, expected, "{prompt}");
    }
    assert_eq!(run_on("order status", "window", &[Say("AB")]).prompt(0), "order status");
}

#[test]
fn a_new_lesson_takes_the_place_of_the_least_relevant() {
    let world =
        run_on("Give this order's id and status.", "notebook", &["x", "new", "AB"].map(Say));
    assert!(world.prompt(2).ends_with(&format!("them:\n- {}\n- new", NOTES[1])));
}

#[test]
fn a_lesson_that_is_learnt_again_is_held_once() {
    let world = run_on("Give the status.", "notebook", &["x", NOTES[4], "AB"].map(Say));
    assert_eq!(world.prompt(2).matches(NOTES[4]).count(), 1);
}
