//! Plain retry beside a run reuses its first attempt, and knows nothing else of it.

use super::*;
use reflexion_core::recipe::json::write;

fn retry_of(run: &Record) -> Option<Record> {
    run.retry(("retry".into(), String::new()))
}

fn recovered(changes: Value) -> Record {
    play(changes, &["x", "lesson", "AB"].map(Say)).0
}

#[test]
fn it_sends_the_first_request_again_and_pays_only_for_later_trials() {
    let run = recovered(json!({ "roles": { "actor": { "max_tokens": 99 } } }));
    let world = Scripted::new(&["y", "z"].map(Say));
    let retry = world.run(retry_of(&run).unwrap());
    let first = (*run.state().trials[0].calls[0].request).clone();
    assert_eq!(*world.requests.borrow(), [first.clone(), first]);
    assert_eq!(world.checked.get(), 4, "two checks of two attempts");
    assert_eq!((retry.summary().stop, retry.summary().calls), (Some(StopReason::MaxTrials), 3));
    assert!(Record::read(&write(&retry)).unwrap().is_retry_of(&run));
    assert!(!write(&run).contains("retry_of"));
}

#[test]
fn it_belongs_to_one_run_and_a_fork_of_it_to_none() {
    let run = recovered(json!({}));
    let retry = Scripted::new(&[Say("AB")]).run(retry_of(&run).unwrap());
    let namesake = play(json!({}), &["other", "lesson", "AB"].map(Say)).0;
    assert!(!retry.is_retry_of(&namesake));
    let fork = retry.fork(("fork".into(), String::new()), Edit::Attempt, 2, "mine".into());
    assert!(!fork.unwrap().is_retry_of(&run));
}

#[test]
fn there_is_none_where_it_would_mean_nothing() {
    let judged =
        json!({ "checks": [{ "type": "human", "value": "Good?" }], "strategy": "feedback" });
    let marks = [r#"{"score": 0}"#, r#"{"score": 1}"#].map(typed);
    for (changes, turns) in [
        (json!({}), vec![Say("AB")]),
        (json!({}), vec![CutOff("x"), Say("AB")]),
        (json!({}), vec![Say("x"), Fail]),
        (json!({}), vec![Say("x"), Interrupted("")]),
        (json!({ "strategy": "single" }), vec![Say("x")]),
        (json!({ "strategy": "retry" }), vec![Say("x"), Say("AB")]),
        (json!({ "stop": { "max_trials": 1 } }), vec![Say("x")]),
        (
            json!({ "roles": { "actor": { "human": true } } }),
            vec![typed("x"), Say("l"), typed("AB")],
        ),
        (judged, vec![Say("x"), marks[0].clone(), Say("y"), marks[1].clone()]),
    ] {
        assert_eq!(retry_of(&play(changes.clone(), &turns).0), None, "{changes}");
    }
    let fork = recovered(json!({})).fork(Default::default(), Edit::Lesson, 1, "mine".into());
    assert_eq!(retry_of(&Scripted::new(&[Say("AB")]).run(fork.unwrap())), None);

    let notes = vec![Note { id: "1".into(), text: "Mind the TASK.".into(), task: "TASK".into() }];
    let taught = Scripted { notes, ..Scripted::new(&["x", "l", "AB"].map(Say)) };
    let notebook = json!({ "memory": { "kind": "notebook" } });
    assert_eq!(retry_of(&taught.run(unstarted(notebook.clone()))), None);
    assert!(recovered(notebook).can_retry());
}

#[test]
fn it_takes_as_many_calls_as_it_says_if_every_judge_is_asked_twice() {
    let hidden = with(rubric(json!("True?")), json!({ "hidden": true }));
    let changes =
        json!({ "checks": [rubric(json!("Good?")), hidden], "stop": { "max_trials": 2 } });
    let run = play(changes, &[Say("x"), LOW, Say("l"), Say("y"), HIGH, HIGH]).0;
    let retry = retry_of(&run).unwrap();
    assert_eq!(retry.header.recipe.calls_after_first(), 5);
    let world = Scripted::new(&[Say("z"), Say("?"), HIGH, Say("?"), HIGH]);
    assert_eq!(world.run(retry).summary().hidden_passed, Some(true));
    assert_eq!(world.requests.borrow().len(), 5);
}

#[test]
fn from_every_bundled_recording_its_first_call_opens_trial_2_as_trial_1_was_opened() {
    let examples = std::fs::read_dir("../../public/examples").unwrap();
    let files = examples.map(|example| example.unwrap().path().join("recording.json"));
    let mut retried = 0;
    for file in files.filter(|file| file.exists()) {
        let run = Record::read(&std::fs::read_to_string(&file).unwrap()).unwrap();
        let Some(retry) = retry_of(&run) else { continue };
        let world = Scripted::new(&[Interrupted("")]);
        let state = Record::read(&write(&world.run(retry))).unwrap().state();
        let opening = |at: usize| {
            state.trials[at].own_calls(Role::Actor).next().unwrap().request.messages.clone()
        };
        assert_eq!((opening(1), world.checked.get()), (opening(0), 0), "{file:?}");
        retried += 1;
    }
    assert!(retried > 5, "only {retried} recordings have a retry");
}
