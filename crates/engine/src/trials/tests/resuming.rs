//! A log that is cut anywhere goes on to the same end, and pays for nothing twice.

use super::*;

fn scenarios() -> Vec<(Value, Vec<Turn>)> {
    let with_hidden = json!([wants("A"), wants("B"), secretly_wants("C"), secretly_wants("D")]);
    let secret_judge = json!({ "type": "llm-rubric", "value": "true", "hidden": true });
    let mut all = vec![
        (json!({ "checks": with_hidden }), ["x", "one", "A", "two", "ABC"].map(Say).to_vec()),
        (
            json!({ "memory": { "kind": "summary" } }),
            ["x", "l", "s", "A", "l", "s", "B"].map(Say).to_vec(),
        ),
        (json!({ "strategy": "blind-reflection" }), ["AB", "l", "x", "l", "y"].map(Say).to_vec()),
        (json!({ "strategy": "single" }), vec![Say("A")]),
        (json!({ "actor": "chain-of-thought" }), ["Final answer: A", "l", "AB"].map(Say).to_vec()),
        (json!({}), vec![CutOff("A"), Say("A"), CutOff("l"), Say("l"), Say("AB")]),
        (json!({}), vec![Say("A"), CutOff("l"), CutOff("l")]),
        (json!({ "checks": with_hidden }), vec![Say("A"), Say("l"), Fail]),
        (json!({ "checks": with_hidden }), vec![Say("A"), Interrupted("l")]),
        (json!({ "checks": [wants("fragile")] }), vec![Say("boom")]),
        (json!({ "stop": { "tokens": 25 } }), ["x", "l", "y"].map(Say).to_vec()),
        (json!({ "stop": { "seconds": 2.5 } }), ["x", "l", "y"].map(Say).to_vec()),
        (json!({ "stop": { "seconds": 9 } }), vec![Say("x"), Say("l"), Hang("y")]),
        (json!({ "stop": { "repeats": 2 } }), ["x", "l", "y"].map(Say).to_vec()),
        (json!({ "self_tests": true }), ["none", "t:C", "AB", "l", "ABC"].map(Say).to_vec()),
        (json!({ "memory": { "kind": "notebook" } }), ["x", "l", "AB"].map(Say).to_vec()),
        (
            json!({ "strategy": "weakest-aspect", "checks": [rubric(json!(["a", "b"])), secret_judge] }),
            vec![Say("x"), Say("?"), LOW, HIGH, Say("y"), HIGH, HIGH, Say("?"), LOW],
        ),
        (json!({ "checks": [wants("A"), secret_judge, secret_judge] }), vec![Say("A"), Fail]),
        (json!({ "checks": [rubric(json!("good"))] }), ["x", "?", "?"].map(Say).to_vec()),
        (
            json!({ "ask_for_hints": true, "roles": { "reflector": { "human": true } } }),
            vec![Say("x"), typed("l"), typed("hint"), Say("AB")],
        ),
        (
            json!({ "strategy": "retry", "stop": { "repeats": 2 } }),
            vec![Say("x"), Say("y"), Type("", Next::TakeOver), typed("AB")],
        ),
        // A leak, a drifting and a repeated lesson, and a repeated answer.
        (
            json!({ "checks": [{ "type": "equals", "value": "good" }] }),
            ["x", "Be kind.", "x", "Be kind.", "y"].map(Say).to_vec(),
        ),
    ];
    for strategy in ["retry", "last-attempt", "feedback"] {
        all.push((
            json!({ "strategy": strategy, "backtrack": true }),
            ["A", "x", "AB"].map(Say).to_vec(),
        ));
    }
    all
}

#[test]
fn a_log_cut_at_any_event_continues_to_the_same_log() {
    for (recipe, turns) in scenarios() {
        let (whole, first_world) = play(recipe.clone(), &turns);
        for cut in 0..=whole.events.len() {
            let saved = Record { events: whole.events[..cut].to_vec(), ..whole.clone() };
            let saved = Record::read(&reflexion_core::recipe::json::write(&saved)).unwrap();
            let count =
                |is: fn(&Happening) -> bool| saved.events.iter().filter(|e| is(&e.what)).count();
            let turns_taken = count(|e| {
                use Happening::*;
                matches!(e, CallFinished { .. } | CallFailed { .. } | Advised { .. })
            });
            let state = saved.state();
            let calls = state.calls().filter(|call| call.status != CallStatus::Pending).count();
            let verdicts = state.trials.iter().flat_map(|t| t.verdicts.iter().chain(&t.hidden));
            let judged = |v: &&Verdict| {
                v.review.is_some() || v.error_cause().is_some_and(|e| e.code != "timed out")
            };
            let checks = verdicts.filter(|verdict| !judged(verdict)).count();

            let world = Scripted::new(&turns[turns_taken..]);
            // The clock of another day: only running time may matter.
            world.now.set(5e9);
            let context = format!("{recipe}, cut at {cut}");
            assert_eq!(world.run(saved), whole, "{context}");
            assert_eq!(
                *world.requests.borrow(),
                first_world.requests.borrow()[calls..],
                "{context}"
            );
            assert_eq!(world.checked.get(), first_world.checked.get() - checks, "{context}");
            assert_eq!(*world.seen.borrow(), whole.events[cut..], "{context}");
        }
    }
}

#[test]
fn after_a_setback_a_branch_does_only_what_was_left() {
    for (setback, left) in [
        (vec![Fail], 2),
        (vec![Interrupted("l")], 2),
        (vec![CutOff("l"), CutOff("l")], 2),
        (vec![Say("l"), Fail], 1),
    ] {
        let (halted, _) = play(json!({}), &[vec![Say("A")], setback].concat());
        let branch = halted.branch("next".into(), "later".into(), halted.before_setback().unwrap());
        let summary = Scripted::new(&["l", "AB"].map(Say)[2 - left..]).run(branch).summary();
        assert_eq!((summary.outcome, summary.trials, summary.calls), (Outcome::Passed, 2, 3));
    }
    assert_eq!(play(json!({}), &[Say("AB")]).0.before_setback(), None);
}

#[test]
fn a_call_made_again_on_another_model_is_recorded_as_that() {
    let (mut record, _) = play(json!({}), &[Say("AB")]);
    record.events.truncate(2);
    let Happening::CallStarted { request, .. } = &mut record.events[1].what else { panic!() };
    std::sync::Arc::make_mut(request).model = "yesterday's".into();
    let state = Scripted::new(&[Say("AB")]).run(record).state();
    assert_eq!((state.models(), state.calls().count()), (vec!["base".to_owned()], 1));
}

#[test]
fn a_rewritten_lesson_is_looked_at_in_place_of_the_first() {
    for (first, rewritten, pitfalls) in [("Be kind.", "Say good.", 0), ("Say good.", "Be kind.", 1)]
    {
        let (whole, _) = play(json!({ "checks": [wants("good")] }), &["x", first, "good"].map(Say));
        let is_lesson = |event: &&Event| matches!(event.what, Happening::Reflected { .. });
        let lesson = whole.events.iter().find(is_lesson).unwrap();
        let mut branch = whole.branch("next".into(), "later".into(), lesson.seq);
        let what = Happening::Reflected { lesson: rewritten.into(), edited: true };
        branch.events.push(Event { seq: branch.events.len(), what, ..lesson.clone() });
        let state = Scripted::new(&[Say("good")]).run(branch).state();
        assert_eq!(state.trials[0].pitfalls.len(), pitfalls, "{rewritten}");
    }
}

#[test]
fn events_have_step_paths() {
    let (record, _) =
        play(json!({ "checks": [wants("A"), secretly_wants("B")] }), &["x", "l", "A"].map(Say));
    let mut paths: Vec<_> = record.events.iter().map(|event| event.path.to_string()).collect();
    paths.dedup();
    assert_eq!(
        paths.join(" "),
        "trial/1 trial/1/actor/call/1 trial/1/attempt trial/1/check/1 trial/1/score \
         trial/1/reflector/call/1 trial/1/lesson trial/1/memory \
         trial/2 trial/2/actor/call/1 trial/2/attempt trial/2/check/1 trial/2/score \
         stop trial/2/hidden/1 trial/2/pitfalls/hidden end"
    );
}
