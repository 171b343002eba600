//! Tree search: which node grows, and what its children see.

use super::*;
use reflexion_core::record::tree::nodes;

/// An answer scores a tenth for each of ten letters that it holds.
pub(super) fn searching(trials: usize, changes: Value) -> Value {
    let checks: Vec<_> = "A B C D E F G H I J".split(' ').map(wants).collect();
    let stop = json!({ "max_trials": trials });
    with(json!({ "strategy": "tree-search", "checks": checks, "stop": stop }), changes)
}

/// Attempts with these scores in tenths, and between them the lessons `l1`, `l2` and so on.
pub(super) fn attempts(scores: &[usize]) -> Vec<Turn> {
    let lessons = ["l1", "l2", "l3", "l4", "l5", "l6", "l7", "l8"];
    let pair = |(score, lesson): (&usize, _)| [Say(&"ABCDEFGHIJ"[..*score]), Say(lesson)];
    scores.iter().zip(lessons).flat_map(pair).take(scores.len() * 2 - 1).collect()
}

fn parents(record: &Record) -> Vec<u32> {
    record.state().trials.iter().map(|trial| trial.parent.unwrap_or(0)).collect()
}

#[test]
fn a_node_gets_all_its_children_and_then_uct_chooses() {
    // After five trials, a child with 3 visits has a bonus of √(ln 5 / 3) = 0.732, and one with 1
    // visit √(ln 5) = 1.269. The first is kept to only if its mean leads by more than 0.536.
    let cases: [(u32, &[usize], &[u32]); 6] = [
        (2, &[1, 2, 7, 7, 8, 1], &[0, 1, 1, 3, 3, 2]), // 0.733 - 0.2 = 0.533
        (2, &[1, 2, 7, 7, 9, 1], &[0, 1, 1, 3, 3, 5]), // 0.767 - 0.2 = 0.567
        (2, &[1, 4, 4, 1], &[0, 1, 1, 2]),
        (3, &[1, 2, 3, 5, 1], &[0, 1, 1, 1, 4]),
        (1, &[5, 1, 1, 1], &[0, 1, 2, 3]),
        (2, &[1, 10], &[0, 1]),
    ];
    for (children, scores, expected) in cases {
        let trials = scores.len() + usize::from(scores.contains(&10));
        let (record, _) =
            play(searching(trials, json!({ "children": children })), &attempts(scores));
        assert_eq!(parents(&record), expected, "{scores:?}");
    }
}

#[test]
fn a_child_sees_its_parent_and_only_the_lessons_on_its_path() {
    let turns = attempts(&[1, 2, 7, 7, 8, 1]);
    let (record, world) = play(searching(6, json!({})), &turns);
    for (trial, parent, lessons) in [
        (2, "A", "- l1"),
        (3, "A", "- l1"),
        (4, "ABCDEFG", "- l1\n- l3"),
        (5, "ABCDEFG", "- l1\n- l3"),
        (6, "AB", "- l1\n- l2"),
    ] {
        let wanted = [
            format!("answer:\n{parent}\n"),
            format!("TASK\n\nLessons from your earlier attempts. Apply them:\n{lessons}"),
        ];
        assert_holds(&world.prompt(trial * 2 - 2), &[&wanted[0], &wanted[1]], &[]);
    }
    let state = record.state();
    let backed_up = nodes(&state.trials).into_iter();
    let backed_up: Vec<_> =
        backed_up.map(|n| (n.visits, (n.total * 10.0).round() as u32)).collect();
    assert_eq!(backed_up, [(6, 26), (2, 3), (3, 22), (1, 7), (1, 8), (1, 1)]);
    assert_eq!(state.chosen, Some(5));

    let (_, world) = play(searching(6, json!({ "memory": { "size": 1 } })), &turns);
    assert_holds(&world.prompt(10), &["them:\n- l2"], &[]);
}

#[test]
fn nothing_grows_from_an_attempt_that_was_cut_off() {
    let turns = [CutOff("x"), Say("A"), Say("l"), CutOff("x"), Say("AB"), Say("m"), Say("A")];
    let (record, _) = play(searching(5, json!({ "children": 1 })), &turns);
    assert_eq!(parents(&record), [0, 0, 2, 2, 4]);
    assert_eq!(nodes(&record.state().trials)[1].visits, 4);
}
