//! A draft, then rounds of search and revision.

use super::*;

macro_rules! reply {
    ($answer:literal, $missing:literal, $queries:literal, $references:literal) => {
        concat!(
            r#"{"answer": ""#,
            $answer,
            r#"", "reflection": {"missing": ""#,
            $missing,
            r#"", "superfluous": "Fluff"}, "search_queries": "#,
            $queries,
            r#", "references": "#,
            $references,
            "}"
        )
    };
}

pub(super) const DRAFT: &str = reply!("A guess.", "The founder", r#"["Brindlow", " "]"#, "[]");
pub(super) const REVISION: &str =
    reply!("A town [1].", "Her birth", r#"["Marda Quenby"]"#, r#"["Brindlow"]"#);
pub(super) const INVENTED: &str = reply!("A town [1].", "", r#"["x"]"#, r#"["Atlas of Towns"]"#);

pub(super) fn research(changes: Value) -> Value {
    with(json!({ "actor": "researcher", "rounds": 1, "checks": [] }), changes)
}

#[test]
fn a_revision_sees_the_last_draft_and_all_critiques_and_results() {
    for turn in [Submit, Say] {
        let turns = [DRAFT, REVISION, REVISION].map(turn);
        let (record, world) = play(research(json!({ "rounds": 2, "word_limit": 40 })), &turns);
        assert_holds(&world.prompt(0), &["TASK", "at most 40 words"], &["references"]);
        let town = "Brindlow: Brindlow is a harbour town";
        assert_holds(&world.prompt(1), &["draft:\nA guess.", "The founder", town], &["Her birth"]);
        let critiques = "- Missing: The founder\n- Superfluous: Fluff\n- Missing: Her birth\n\n";
        let last = world.prompt(2);
        assert_holds(&last, &["[1] Brindlow", critiques, "Ostwick"], &["A guess."]);
        assert_eq!(last.matches(town).count(), 1);

        let schema = |at: usize| world.requests.borrow()[at].tool.clone().unwrap().parameters;
        assert_eq!([0, 1].map(|at| schema(at)["required"].as_array().unwrap().len()), [3, 4]);
        let state = record.state();
        let answer = &state.trials[0].attempt.as_ref().unwrap().answer;
        assert_eq!(answer, "A town [1].\n\nReferences:\n[1] Brindlow");
        assert_eq!(state.outcome(), Outcome::Passed);
    }
}

#[test]
fn structured_output_takes_the_place_of_the_tool() {
    let recipe = research(json!({ "structured_output": true }));
    let (_, world) = play(recipe, &[DRAFT, REVISION].map(Say));
    assert!(world.requests.borrow().iter().all(|r| r.tool.is_none() && r.json_schema.is_some()));
}

#[test]
fn an_unusable_reply_is_asked_for_again_with_what_was_wrong() {
    let long = reply!("1 2 3 4 5 6 7 8 9 10 11", "", r#"["x"]"#, "[]");
    for (turn, told) in [
        (Submit(r#"{"answer": "x"}"#), "search_queries"),
        (Submit(reply!("x", "", "[]", "[]")), "search_queries"),
        (Say("A town."), "JSON"),
        (Say(long), "The answer has 11 words; the limit is 10."),
        (CutOff(DRAFT), "cut off"),
    ] {
        let (Say(said) | Submit(said) | CutOff(said)) = turn else { panic!() };
        let turns = [turn, Say(DRAFT), Say(REVISION)];
        let (_, world) = play(research(json!({ "word_limit": 10 })), &turns);
        assert_holds(&world.prompt(1), &["could not be used", told], &[]);
        assert_eq!(world.requests.borrow()[1].messages[1].content, said);
        assert_holds(&world.conversation(2), &[], &["could not be used"]);
    }
}

#[test]
fn a_revision_needs_only_its_answer_and_its_references() {
    for revision in [
        reply!("A town [1].", "", "[]", r#"["Brindlow"]"#),
        reply!("A town [1].", "", r#"[""]"#, r#"["Brindlow"]"#),
        reply!("A town [1].", "", "null", r#"["Brindlow"]"#),
        reply!("A town [1].", "", r#"["a", "b", "c", "d"]"#, r#"["Brindlow"]"#),
        r#"{"answer": "A town [1].", "references": ["Brindlow"]}"#,
        r#"{"answer": "A town [1].", "reflection": "Fine.", "references": ["Brindlow"]}"#,
    ] {
        let (record, _) =
            play(research(json!({ "rounds": 2 })), &[DRAFT, revision, revision].map(Say));
        assert_eq!(record.summary().outcome, Outcome::Passed, "{revision}");
    }
}

#[test]
fn only_the_first_three_queries_are_run() {
    let draft = reply!("x", "", r#"["Brindlow", "b", "c", "d"]"#, "[]");
    let (record, _) = play(research(json!({})), &[draft, REVISION].map(Say));
    assert_eq!(record.state().trials[0].work.searches.len(), 3);
}

#[test]
fn after_three_tries_the_draft_before_stands_or_there_is_none() {
    let once = || research(json!({ "strategy": "single", "rounds": 3 }));
    let (record, _) = play(once(), &["?"; 3].map(Say));
    assert_holds(&first_failures(&record)[0], &["No usable draft came in three tries."], &[]);

    let (record, _) = play(once(), &[DRAFT, REVISION, "?", "?", "?"].map(Say));
    let state = record.state();
    let note = state.trials[0].attempt.as_ref().unwrap().note.clone().unwrap();
    assert_eq!((note.code.as_str(), state.outcome()), ("research.kept", Outcome::Passed));

    assert_eq!(play(once(), &["{"; 3].map(CutOff)).0.summary().outcome, Outcome::Incomplete);
}

#[test]
fn citing_what_was_never_retrieved_fails_even_if_it_exists() {
    let unseen = reply!("A town [1].", "", r#"["x"]"#, r#"["Garsby"]"#);
    for (revision, title) in [(INVENTED, "Atlas of Towns"), (unseen, "Garsby")] {
        let turns = [DRAFT, revision, "Cite results.", DRAFT, REVISION].map(Say);
        let (record, world) = play(research(json!({})), &turns);
        assert_holds(&first_failures(&record)[0], &[title, "never retrieved"], &[]);
        assert_holds(&world.prompt(2), &["never retrieved"], &[]);
        (3..5).for_each(|at| assert_holds(&world.prompt(at), &["- Cite results."], &[]));
        assert_eq!(record.summary().outcome, Outcome::Passed);
    }
}
