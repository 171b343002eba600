//! Real runs whose every secret holds a canary, which must not reach the attendee.

mod dictation;
mod world;

use serde_json::{Value, json};

use super::*;
use crate::wire::{Have, HostEnd, Log, RunId, Secret, Tell};
use reflexion_core::recipe::{Actor, CheckKind, Named, Recipe, Strategy, Takes};
use reflexion_core::record::{Outcome, PitfallKind, RunState};
use reflexion_engine::trials::scripted::{assert_holds, wants, with};
use world::{ANSWER, Leaky, Trouble};

/// A number, since some checks take nothing else.
const CANARY: &str = "7391";
const RUN: RunId = RunId { turn: 1 };

fn has_canary(text: &str) -> bool {
    text.replace(',', "").contains(CANARY)
}

/// A check of this kind that expects the canary, as a variable where it can.
fn expecting(kind: CheckKind) -> Value {
    let value = match kind.takes() {
        Takes::Nothing => Value::Null,
        Takes::Bounds => json!({ "min": 7391 }),
        Takes::Schema => json!({ "const": "{{answer}}" }),
        Takes::Fields => json!({ "town": "{{answer}}" }),
        Takes::List | Takes::Titles => json!(["{{answer}}"]),
        Takes::Tests(_) => json!("assert solve(1) == 7391"),
        Takes::Script(_) => json!("output == '7391'"),
        Takes::Rubric => json!("rubric {{answer}}"),
        Takes::Chore => json!({ "seed": 7391, "actions": 2 }),
        _ => json!("{{answer}}"),
    };
    json!({ "type": kind.name(), "value": value })
}

fn hidden(kind: CheckKind) -> Value {
    with(expecting(kind), json!({ "hidden": true, "name": "Says 7391" }))
}

fn unrevealed(kind: CheckKind) -> Value {
    with(expecting(kind), json!({ "hidden": false, "reveal": false }))
}

/// The canary is in every setting that no actor is told.
fn unstarted(changes: Value) -> Record {
    let document = json!({
        "description": "The answer is 7391.",
        "system": "Be brief.",
        "prompt": "Which town? {{row.question}}",
        "stop": { "max_trials": 2 },
        "structured_output": true,
        "roles": {
            "actor": { "params": { "user": "7391" } },
            "judge": { "prompt": "Know that it is 7391." },
            "reflector": { "prompt": "It should have been {{row.answer}}." },
        },
        "cases": [{ "vars": {
            "answer": CANARY,
            "unused": CANARY,
            "row": { "question": "It has a pier.", "answer": CANARY },
        } }],
    });
    let document = with(document, changes);
    let recipe = Recipe::read(&document).unwrap_or_else(|it| panic!("{it:?} in {document}"));
    Record::new("id".into(), "2026-01-01T00:00:00Z".into(), &recipe, 0)
}

/// Runs it, and insists that the attendee gets the same story with no canary in it.
#[track_caller]
fn seen(changes: &Value, world: Leaky) -> Record {
    let run = world.run(unstarted(changes.clone()));
    let (veil, shown) = (Veil::new(&run.header), record(&run));
    let context = format!("{changes} with {:?}", world.trouble);
    assert!(has_canary(&json!(run).to_string()));

    let mut sent = vec![json!(shown.header)];
    for (event, progress) in &*world.heard.borrow() {
        sent.push(json!(veil.event(event)));
        if let Some(mut dictation) = Dictation::new(RUN, &veil, event) {
            progress.iter().for_each(|progress| dictation.hear(progress));
            sent.extend([json!(dictation.piece(&[])), json!(dictation.whole())]);
        }
    }
    for part in sent {
        assert!(!has_canary(&part.to_string()), "{part} of {context}");
    }

    assert_eq!(Record::read(&json!(shown).to_string()).as_ref(), Ok(&shown), "{context}");
    let story = |state: RunState| {
        let trials = Vec::from_iter(state.trials.iter().map(|it| (it.attempt.clone(), it.score)));
        (state.told_outcome(), state.stop(), state.hidden_passed(), state.calls().count(), trials)
    };
    assert_eq!(story(shown.state()), story(run.state()), "{context}");
    shown
}

#[test]
fn no_kind_of_check_gives_away_what_it_expects() {
    for &kind in CheckKind::ALL {
        let actor = if kind == CheckKind::Household { "react" } else { "direct" };
        let withholding = kind.can_withhold().then(|| unrevealed(kind));
        for check in withholding.into_iter().chain([hidden(kind)]) {
            let recipe = json!({ "actor": actor, "checks": [wants("Ostwick"), check] });
            for is_lenient in [false, true] {
                let state = seen(&recipe, Leaky { is_lenient, ..Leaky::default() }).state();
                let checked =
                    state.trials.iter().any(|it| it.verdicts.len() + it.hidden.len() == 2);
                let cannot_run = matches!(kind, CheckKind::Unsupported | CheckKind::Human);
                assert!(checked || cannot_run, "{recipe}: {:?}", state.halt);
            }
        }
    }
}

/// One that fails, and one of each way to keep a secret.
fn checks() -> Value {
    let grounded = with(hidden(CheckKind::LlmRubric), json!({ "grounded": true }));
    let judged = json!({ "type": "llm-rubric", "value": "It is clear." });
    let (equals, tests) = (CheckKind::Equals, CheckKind::PythonTests);
    let tests = with(hidden(tests), json!({ "setup": "SECRET = 7391" }));
    json!([judged, unrevealed(equals), unrevealed(CheckKind::LlmRubric), tests, grounded])
}

fn sources() -> Value {
    json!({ "documents": [{ "title": "Ostwick", "text": "Ostwick has 12 piers." }] })
}

#[test]
fn no_strategy_or_actor_gives_anything_away() {
    for strategy in Strategy::ALL {
        for actor in Actor::ALL {
            let (strategy, actor) = (strategy.name(), actor.name());
            let recipe = json!({
                "strategy": strategy, "actor": actor, "checks": checks(), "sources": sources(),
            });
            let state = seen(&recipe, Leaky::default()).state();
            assert_eq!(state.chosen_trial().map(|it| it.hidden.len()), Some(2), "{recipe}");
        }
    }
}

#[test]
fn no_failure_gives_anything_away() {
    let recipe = json!({
        "checks": checks(),
        "sources": sources(),
        "self_tests": "python",
        "memory": { "kind": "summary", "prompt": "Lead it to {{answer}}." },
        "prompt": "Write solve(n). {# 7391 #}{% if answer %}Be exact.{% endif %}",
    });
    let calls = seen(&recipe, Leaky::default()).state().calls().count();
    assert!(calls >= 9, "{calls}");
    for call in 0..calls {
        let ending = |trouble| seen(&recipe, Leaky { trouble, ..Leaky::default() }).state();
        assert_eq!(ending(Trouble::Outage(call)).error(), Some(&Message::new("veil.error")));
        assert!(ending(Trouble::Stop(call)).is_cut_short());
        assert!(ending(Trouble::CutOff(call)).finished);
    }
    for trouble in [Trouble::Unusable, Trouble::BrokenCheck, Trouble::Lint] {
        let state = seen(&recipe, Leaky { trouble, ..Leaky::default() }).state();
        assert_eq!(state.outcome(), Outcome::Error, "{trouble:?}");
    }
    for broken in [
        json!({ "sources": { "kind": "wikipedia" } }),
        json!({ "prompt": "{{ answer | nothing_7391 }}" }),
    ] {
        let state = seen(&with(recipe.clone(), broken), Leaky::default()).state();
        assert_eq!(state.outcome(), Outcome::Error);
    }
}

#[test]
fn a_secret_judges_evidence_stays_behind() {
    let sources =
        json!({ "documents": [{ "title": "Ostwick", "text": "Ostwick has 7391 piers." }] });
    for check in [hidden(CheckKind::LlmRubric), unrevealed(CheckKind::LlmRubric)] {
        let checks = json!([wants("Ostwick"), with(check, json!({ "grounded": true }))]);
        let shown = seen(&json!({ "checks": checks, "sources": sources }), Leaky::default());
        assert!(!shown.state().trials[0].work.searches.is_empty());
    }
}

#[test]
fn a_false_pass_is_named_without_its_evidence() {
    let recipe = json!({ "checks": [wants("Ostwick"), hidden(CheckKind::Equals)] });
    let pitfalls = seen(&recipe, Leaky::default()).state().trials.remove(0).pitfalls;
    let named = Vec::from_iter(pitfalls.iter().map(|it| (it.kind, &*it.evidence.code)));
    assert_eq!(named, [(PitfallKind::FalsePass, "veil.evidence")]);
}

#[test]
fn what_the_actor_is_told_and_says_is_all_there() {
    let judged = json!({ "type": "llm-rubric", "value": "It is clear." });
    let tests = json!({ "type": "python-tests", "value": "assert solve(2) == 4" });
    let roles = json!({ "reflector": { "prompt": "Be blunt about {{row.question}}" } });
    let checks = json!([with(wants("pier"), json!({ "name": "Has a pier" })), judged, tests]);
    let shown = seen(&json!({ "checks": checks, "roles": roles }), Leaky::default());
    let (task, state) = (shown.task(), shown.state());
    assert_eq!(task.prompt, "Which town? It has a pier.");
    assert_eq!(task.visible[0].name.as_deref(), Some("Has a pier"));

    let (first, second) = (&state.trials[0], &state.trials[1]);
    assert_eq!(first.calls[0].reply().unwrap().text, ANSWER);
    assert_eq!(first.calls[0].request.model, "small.gguf");
    assert_holds(&first.verdicts[0].reason(), &["pier"], &[]);
    assert_eq!(first.verdicts[1].review.as_ref().unwrap().feedback, "Too vague.");
    assert_holds(&first.verdicts[2].code.as_ref().unwrap().tests[0].input, &["solve(2)"], &[]);
    let prompt =
        |call: Option<&reflexion_core::record::Call>| json!(call.unwrap().request).to_string();
    assert_holds(&prompt(first.last_call(Role::Reflector)), &["Be blunt", ANSWER], &[]);
    assert_holds(&prompt(second.last_call(Role::Actor)), &["Be brief.", "Look again."], &[]);
    assert_eq!(second.pitfalls[0].evidence.code, "pitfall-evidence.same-code");
}

#[test]
fn an_attendees_text_is_no_template_on_the_phone() {
    let typed = r"{{answer}} {% for x in y %} \{{ {# z #}";
    let cases = json!([{ "vars": { "entry": typed, "answer": CANARY } }]);
    let recipe =
        json!({ "prompt": "{{entry}}", "cases": cases, "roles": {}, "checks": [wants("x")] });
    assert_eq!(seen(&recipe, Leaky::default()).task().prompt, typed);
}

#[test]
fn a_run_of_any_size_fits_the_messages() {
    let (mut host, guest) =
        (HostEnd::new(Secret::new([1; 32]), [1; 15], 0, 0), Secret::new([2; 32]));
    // JSON takes six bytes for each of these.
    let long = "\u{1}".repeat(100_000);
    let turns =
        Vec::from_iter((0..300).map(|_| json!({ "role": "user", "content": &long[..900] })));
    let recipe =
        json!({ "title": long, "prompt": long, "messages": turns, "checks": [wants("x")] });
    let run = Leaky { answer: Some(long), ..Leaky::default() }.run(unstarted(recipe));
    let shown = record(&run);
    for log in Log::since(&Have::default(), RUN, &shown) {
        assert!(host.seal(&guest.public(), &Tell::Log(log)).is_some());
    }
    let state = shown.verified().unwrap().state();
    assert_eq!((state.outcome(), state.trials.len()), (Outcome::Failed, 2));
    assert!(state.trials[0].attempt.as_ref().unwrap().answer.ends_with("\u{1}…"));
}
