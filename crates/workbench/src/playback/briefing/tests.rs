use std::sync::Arc;

use serde_json::{Value, json};

use super::*;
use crate::playback::steps;
use reflexion_core::record::{Edit, Note, Part, Record, RunState};
use reflexion_engine::trials::scripted::Turn::{self, *};
use reflexion_engine::trials::scripted::{
    HIGH, LOW, Scripted, play, rubric, secretly_wants, typed, unstarted, wants,
};

/// Each trial's pieces. `+` is an added one, and `=1` the very prompt of trial 1.
fn outline(trials: &[Trial]) -> Vec<String> {
    let piece = |piece: &Piece| {
        let lesson = piece.lesson.map(|trial| trial.to_string()).unwrap_or_default();
        format!("{}{}{lesson}", if piece.is_added { "+" } else { "" }, piece.kind.name())
    };
    let line = |trial: &Trial| match Briefing::of(trials, trial.number).unwrap() {
        Briefing { is_same: true, earlier, .. } => format!("={}", earlier.unwrap()),
        Briefing { pieces, .. } => pieces.iter().map(piece).collect::<Vec<_>>().join(" "),
    };
    trials.iter().map(line).collect()
}

fn trials(recipe: Value, turns: &[Turn]) -> Vec<Trial> {
    play(recipe, turns).0.state().trials
}

#[track_caller]
fn check(recipe: Value, turns: &[Turn], expected: &[&str]) {
    assert_eq!(outline(&trials(recipe, turns)), expected);
}

fn texts(trials: &[Trial], number: u32, kind: PieceKind) -> Vec<String> {
    let pieces = Briefing::of(trials, number).unwrap().pieces.into_iter();
    pieces.filter(|piece| piece.kind == kind).map(|piece| piece.text).collect()
}

#[test]
fn each_strategy_shows_what_it_added() {
    let of = |name: &str| json!({ "strategy": name });
    let (plain, reflected) = (["x", "y", "AB"].map(Say), ["x", "k", "y", "l", "AB"].map(Say));
    let learnt =
        ["task", "+attempt +notice task +lessons1", "+attempt notice task lessons1 +lessons2"];
    check(of("single"), &[Say("x")], &["task"]);
    check(of("retry"), &plain, &["task", "=1", "=2"]);
    check(of("last-attempt"), &plain, &["task", "+attempt +notice task", "+attempt notice task"]);
    check(of("feedback"), &plain, &["task", "+attempt +failures task", "+attempt failures task"]);
    check(of("reflexion"), &reflected, &learnt);
    check(
        json!({ "strategy": "refine", "checks": [rubric(json!("Kind"))] }),
        &[Say("x"), LOW, Say("y"), HIGH],
        &["task", "+attempt +notice +feedback task"],
    );
}

#[test]
fn a_tree_compares_a_trial_with_the_one_that_it_grew_from() {
    let recipe = json!({ "strategy": "tree-search", "children": 2 });
    let grown = "+attempt +notice task +lessons1";
    // Trial 2 writes the lesson of trial 1 again, but it is not on the path of trial 3.
    check(recipe, &["x", "l", "y", "l", "AB"].map(Say), &["task", grown, grown]);
}

#[test]
fn a_lesson_that_is_learnt_again_adds_nothing() {
    let turns = ["x", "l", "x", "l", "AB"].map(Say);
    check(json!({}), &turns, &["task", "+attempt +notice task +lessons1", "=2"]);
}

#[test]
fn a_reply_that_was_cut_off_adds_only_a_notice() {
    check(json!({}), &[CutOff("x"), Say("AB")], &["task", "+notice task"]);
}

#[test]
fn a_lesson_stays_whole_whatever_it_holds() {
    let (first, second) = ("교훈:\n- a", "교훈:\n- a\n- b\n\nMore.");
    let trials = trials(json!({}), &["x", first, "y", second, "AB"].map(Say));
    assert_eq!(texts(&trials, 3, PieceKind::Lessons), [first, second]);
    assert!(Briefing::of(&trials, 2).unwrap().holds_lesson(1));
}

#[test]
fn a_summary_is_no_trials_lesson() {
    let turns = ["x", "l", "- a\n- b", "AB"].map(Say);
    let trials = trials(json!({ "memory": { "kind": "summary" } }), &turns);
    assert_eq!(outline(&trials)[1], "+attempt +notice task +lessons");
    assert_eq!(texts(&trials, 2, PieceKind::Lessons), ["- a\n- b"]);
    assert!(!Briefing::of(&trials, 2).unwrap().holds_lesson(1));
}

#[test]
fn the_notebook_adds_to_the_first_prompt_and_not_again() {
    let note = |text: &str| Note { id: text.into(), text: text.into(), task: "TASK".into() };
    let notes = vec![note("one"), note("two")];
    let world = Scripted { notes, ..Scripted::new(&["x", "l", "AB"].map(Say)) };
    let record = world.run(unstarted(json!({ "memory": { "kind": "notebook", "size": 2 } })));
    let expected = ["task +lessons", "+attempt +notice task lessons +lessons1"];
    assert_eq!(outline(&record.state().trials), expected);
}

#[test]
fn only_the_newest_hint_is_added() {
    check(
        json!({ "strategy": "retry", "ask_for_hints": true }),
        &[Say("x"), typed("one"), Say("y"), typed("two"), Say("AB")],
        &["task", "+hints task", "hints +hints task"],
    );
}

#[test]
fn a_person_is_briefed_as_a_model_is() {
    check(
        json!({ "roles": { "actor": { "human": true } } }),
        &[typed("x"), Say("l"), typed("AB")],
        &["task", "+attempt +notice task +lessons1"],
    );
}

#[test]
fn the_recipes_own_words_are_never_taken_for_the_loops() {
    let actor = json!({ "actor": { "prompt": "Be blunt. {{task}}\n\nMind:\n{{lessons}}\n\nGo." } });
    let recipe = json!({ "system": "SYSTEM", "roles": actor, "show_last_attempt": false });
    let trials = trials(recipe, &["x", "l", "AB"].map(Say));
    let expected = ["system instructions task", "system instructions task +lessons1"];
    assert_eq!(outline(&trials), expected);
    assert_eq!(texts(&trials, 2, PieceKind::Instructions), ["Be blunt.\nGo."]);
}

#[test]
fn an_agent_is_briefed_in_its_first_call() {
    let check_of = json!([{ "type": "exact-match", "value": "Ostwick" }]);
    let turns = ["Search[port]", "Finish[x]", "l", "Finish[Ostwick]"].map(Say);
    let (record, _) = play(json!({ "actor": "react", "checks": check_of }), &turns);
    let expected = ["instructions task", "instructions +attempt +notice task +lessons1"];
    assert_eq!(outline(&record.state().trials), expected);
    let opens = steps(&record.events).into_iter().take(2).map(|step| {
        is_opening(step, &RunState::of(&record.events[..step.after.unwrap()]).trials[0])
    });
    assert_eq!(opens.collect::<Vec<_>>(), [true, false]);
}

#[test]
fn a_plans_step_is_briefed_in_its_own_loop() {
    let (no, yes) = (r#"{"score": 0}"#, r#"{"score": 1}"#);
    let turns = ["1. Do it", "r", no, "k", "s", yes, "AB"].map(Say);
    let trials = trials(json!({ "actor": "planner" }), &turns);
    assert_eq!(outline(&trials), ["task instructions"]);
    let inner = &trials[0].work.plan[0].run.trials;
    assert_eq!(outline(inner), ["task", "+attempt +notice task +lessons1"]);
}

#[test]
fn a_fork_shows_the_lesson_that_was_sent() {
    let (record, _) = play(json!({}), &["x", "old", "AB"].map(Say));
    let fork: Record = record.fork(Default::default(), Edit::Lesson, 1, "new".into()).unwrap();
    let trials = Scripted::new(&[Say("AB")]).run(fork).state().trials;
    assert_eq!(texts(&trials, 2, PieceKind::Lessons), ["new"]);
    assert_eq!(outline(&trials)[1], "+attempt +notice task +lessons1");
}

#[test]
fn nothing_of_a_hidden_check_is_in_it() {
    let recipe =
        json!({ "strategy": "feedback", "checks": [wants("A"), secretly_wants("SECRET")] });
    let trials = trials(recipe, &["x", "A"].map(Say));
    let told = format!("{:?}", Briefing::of(&trials, 2).unwrap());
    assert!(told.contains("lacks A") && !told.contains("SECRET"), "{told}");
}

#[test]
fn a_long_piece_is_compared_whole_and_kept_short() {
    let long = |end: &str| Say(("é".repeat(100_000) + end).leak());
    let trials = trials(json!({ "strategy": "last-attempt" }), &[long("x"), long("y"), Say("AB")]);
    assert_eq!(outline(&trials)[2], "+attempt notice task");
    assert_eq!(texts(&trials, 3, PieceKind::Attempt)[0].chars().count(), LONGEST_PIECE + 1);
}

#[test]
fn a_record_that_holds_less_shows_less() {
    let mut trials = trials(json!({ "prompt": "é TASK" }), &[Say("AB")]);
    let mut changed = |change: fn(&mut Vec<ChatMessage>)| {
        change(&mut Arc::make_mut(&mut trials[0].calls[0].request).messages);
        let pieces = Briefing::of(&trials, 1)?.pieces.into_iter();
        Some(
            pieces.map(|piece| format!("{} {}", piece.kind.name(), piece.text)).collect::<String>(),
        )
    };
    let misplaced = changed(|messages| {
        let part = |(start, end)| Part { name: "lessons".into(), span: (start..end).into() };
        messages[0].parts = [(1, 4), (5, 3), (3, 99)].map(part).into();
    });
    assert_eq!(misplaced.unwrap(), "instructions é TASK");
    assert_eq!(changed(|messages| messages[0].parts.clear()).unwrap(), "task é TASK");
    assert_eq!(changed(Vec::clear), None);
    assert_eq!([0, 2].map(|number| Briefing::of(&trials, number)), [None, None]);
}
