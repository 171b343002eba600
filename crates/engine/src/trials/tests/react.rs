//! ReAct, in documents and in the household.

use super::*;
use reflexion_core::text::Locale;

pub(super) fn inquiry(changes: Value) -> Value {
    let check = json!({ "type": "exact-match", "value": "Ostwick", "reveal": false });
    with(json!({ "actor": "react", "checks": [check] }), changes)
}

/// Its room is the first in core's `worlds::tests::household::a_seed_always_gives_the_same_room`.
pub(super) fn chore(changes: Value) -> Value {
    let value = json!({ "seed": 1, "task": "place", "places": 4, "actions": 6 });
    let check = json!({ "type": "household", "value": value });
    with(json!({ "actor": "react", "show_last_attempt": false, "checks": [check] }), changes)
}

pub(super) const SOLUTION: [&str; 5] =
    ["go to drawer", "open drawer", "take pan from drawer", "go to counter", "put pan on counter"];
const OPENING: &str = "You are in the middle of a room. The places are: table, sofa, drawer and counter. \
    Your task: put the pan on the counter.";

#[test]
fn each_action_is_answered_in_the_next_request() {
    let moves = [
        ("Lookup[born]", "No article is open. Search first."),
        ("I am not sure.", "That is not an action."),
        ("", "That is not an action."),
        ("Search[zzz]", "No article matches \"zzz\"."),
        ("Action: Search[brindlow]", "(Brindlow) Brindlow is a harbour town"),
        ("Lookup[town]", "(Result 1 of 2) Brindlow is a harbour town on the Tarvel Coast."),
        ("Lookup[Town]", "(Result 2 of 2) The town has a fish market"),
        ("Lookup[town]", "The article Brindlow has no more sentences with \"town\"."),
        ("Lookup[beekeeper]", "The article Brindlow has no sentence with \"beekeeper\"."),
        ("Search[Marda Quenby]", "(Marda Quenby) Marda Quenby was a settler"),
        ("Lookup[beekeepers]", "(Result 1 of 1) Before she went to sea"),
    ];
    let turns = [moves.map(|(said, _)| Say(said)).to_vec(), vec![Say("Finish[ostwick.]")]].concat();
    let (record, world) = play(inquiry(json!({ "max_steps": 12 })), &turns);
    for (at, (_, observation)) in moves.iter().enumerate() {
        assert_holds(&world.prompt(at + 1), &[&format!("Observation: {observation}")], &[]);
    }
    assert_holds(&world.prompt(10), &["Other articles: Brindlow."], &["beekeeper"]);
    assert_eq!(record.summary().outcome, Outcome::Passed);

    // Servers want turns that alternate and are not empty.
    for (at, message) in world.requests.borrow()[11].messages.iter().enumerate() {
        assert_eq!(message.role, [Speaker::User, Speaker::Assistant][at % 2]);
        assert!(!message.content.is_empty());
    }
}

#[test]
fn an_invented_observation_is_never_sent_back() {
    let said = "Thought: Who?\nAction: Search[Brindlow]\nObservation: INVENTED\nAction: Finish[x]";
    for turn in [Say(said), CutOff(said)] {
        let (_, world) = play(inquiry(json!({})), &[turn, Say("Finish[Ostwick]")]);
        let wanted = "TASK\n\nThought: Who?\nAction: Search[Brindlow]\n\nObservation: (Brindlow)";
        assert_holds(&world.conversation(1), &[wanted], &["INVENTED"]);
    }
}

#[test]
fn a_wrong_answer_is_reflected_on_with_its_moves_and_without_the_right_one() {
    let turns = ["Search[Brindlow]", "Finish[Tarvel]", "Dig on.", "Finish[Ostwick]"];
    let (_, world) = play(inquiry(json!({})), &turns.map(Say));
    let wanted = ["Observation: (Brindlow)", "Action: Finish[Tarvel]", "- The answer is wrong."];
    assert_holds(&world.prompt(2), &wanted, &["Ostwick"]);
    assert_holds(&world.conversation(3), &["answer:\nTarvel", "- Dig on."], &["Brindlow"]);
}

#[test]
fn running_out_of_steps_fails_every_check_even_a_negated_one() {
    let check = json!({ "type": "not-exact-match", "value": "x" });
    let turns = ["Search[a]", "Search[b]", "Be quick.", "Finish[y]"].map(Say);
    let (_, world) = play(inquiry(json!({ "max_steps": 2, "checks": [check] })), &turns);
    assert_holds(&world.prompt(2), &["- No answer was given within 2 steps."], &[]);
    assert_holds(&world.prompt(3), &["- Be quick."], &["previous answer"]);
}

#[test]
fn with_no_answer_the_last_attempt_is_its_moves() {
    let recipe = inquiry(json!({ "max_steps": 1, "strategy": "last-attempt" }));
    let (_, world) = play(recipe, &["Search[quinces]", "Finish[Ostwick]"].map(Say));
    let wanted = [
        "Action: Search[quinces]",
        reflexion_core::recipe::prompts::FAILED.said_in(Locale::English),
    ];
    assert_holds(&world.prompt(1), &wanted, &[]);
}

#[test]
fn a_reply_cut_off_before_its_action_ends_is_not_acted_on() {
    for said in ["Thought: I wonder", "Action: Finish[Ostwick]"] {
        let (record, world) = play(inquiry(json!({})), &[CutOff(said), Say("Finish[Ostwick]")]);
        assert_holds(
            &world.prompt(1),
            &[reflexion_core::recipe::prompts::CUT_OFF.said_in(Locale::English)],
            &[],
        );
        let first = &record.state().trials[0];
        assert!(first.is_cut_off() && first.work.moves.is_empty());
    }
}

#[test]
fn the_room_is_told_a_place_at_a_time_and_the_trial_ends_with_the_task() {
    let (record, world) = play(chore(json!({})), &SOLUTION.map(Say));
    assert!(world.prompt(0).ends_with(&format!("TASK\n\n{OPENING}")));
    assert_holds(&world.prompt(1), &["You are at the drawer. It is closed."], &["pan", "You can"]);
    assert_holds(&world.prompt(2), &["You see: mug and pan."], &[]);
    let trial = &record.state().trials[0];
    assert_eq!(trial.attempt.as_ref().unwrap().answer, SOLUTION.join("\n"));
    assert!(trial.score.unwrap().passed && trial.work.room().unwrap().done);
}

#[test]
fn each_ending_and_class_reaches_the_reflector_and_the_room_starts_afresh() {
    use FailureClass::*;
    let wandering = ["look", "inventory"].repeat(3);
    for (moves, class, told) in [
        (vec!["look"; 4], InefficientPlanning, "got the same observation four times running."),
        (vec!["Hmm."; 4], InefficientPlanning, "got the same observation four times running."),
        (wandering, InefficientPlanning, "The task was not done after 6 actions. Inefficient"),
        (vec!["give up"], InefficientPlanning, "The actions ended before the task was done."),
        (vec!["Hmm.", "put hat on sofa", "give up"], Hallucination, "Hallucination: action 2"),
        (vec!["go to table", "take pan", "give up"], Hallucination, "Hallucination: action 2"),
    ] {
        let turns = [&moves[..], &["Search."], &SOLUTION].concat();
        let (record, world) = play(chore(json!({})), &Vec::from_iter(turns.into_iter().map(Say)));
        assert_eq!(FailureClass::of(&record.state().trials[0].verdicts[0]), Some(class));
        assert_holds(&world.prompt(moves.len()), &[OPENING, "Observation: ", told], &["sock"]);
        let next = world.prompt(moves.len() + 1);
        assert!(next.ends_with(&format!("- Search.\n\n{OPENING}")), "{next}");
        assert_eq!(record.summary().outcome, Outcome::Passed);
    }
}

#[test]
fn a_person_plays_the_room_without_a_model() {
    let turns = [vec![typed("dance")], SOLUTION.map(typed).to_vec()].concat();
    let world = Scripted { unconnected: true, ..Scripted::new(&turns) };
    let state =
        world.run(unstarted(chore(json!({ "roles": { "actor": { "human": true } } })))).state();
    assert_eq!((state.outcome(), state.calls().count()), (Outcome::Passed, 0));
    let shown = &state.turns().nth(1).unwrap().request.messages;
    assert_holds(&shown.last().unwrap().content, &["That is not a command."], &[]);
}
