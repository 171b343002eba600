use reflexion_core::recipe::Named;
use reflexion_core::record::{Outcome, Record, Request, RunState};

use super::*;
use crate::playback;

fn log(name: &str) -> Log {
    let bytes = std::fs::read(format!("../../tests/fixtures/paper/{name}.txt")).unwrap();
    reflexion_import::paper::read(&bytes).unwrap()
}

fn run_of(name: &str, question: usize) -> Record {
    let log = log(name);
    run(&log, &log.questions[question], "id".into()).verified().unwrap()
}

fn outline(record: &Record) -> String {
    let steps = playback::steps(&record.events);
    assert!(steps.iter().all(|step| step.after.is_some()));
    Vec::from_iter(steps.iter().map(|it| format!("{}{}", it.kind.name(), it.trial))).join(" ")
}

#[test]
fn a_recovered_question_plays_as_the_loop() {
    let record = run_of("react-reflexion", 1);
    assert_eq!(outline(&record), "act1 act1 check1 reflect1 remember1 act2 act2 check2 finish0");
    let state = record.state();
    assert_eq!((state.outcome(), state.chosen), (Outcome::Passed, Some(2)));
    assert!(state.trials[0].lesson.as_ref().unwrap().starts_with("I gave the year"));

    let record = run_of("chain-of-thought", 1);
    assert_eq!(outline(&record), "attempt1 check1 reflect1 remember1 attempt2 check2 finish0");
    let first = &record.state().trials[0];
    assert_eq!(first.attempt.as_ref().unwrap().thoughts, "The lighthouse dates from 1840.");
    assert_eq!(first.work.searches_in("given").count(), 1);
}

#[test]
fn a_run_holds_no_prompt_model_usage_or_time() {
    let record = run_of("react-reflexion", 1);
    let state = record.state();
    assert_eq!((state.calls().count(), state.tokens(), state.elapsed_ms), (5, None, 0));
    assert!(state.calls().all(|call| *call.request == Request::default()));
    let recipe = &record.header.recipe;
    assert!(record.header.created.is_empty() && recipe.prompts.is_empty());
    assert_eq!(recipe.roles, Default::default());
}

#[test]
fn memory_holds_what_the_log_lists_for_each_trial() {
    let record = run_of("react-reflexion", 2);
    let began = |trial| {
        let start = record.events.iter().position(|it| it.path.trial() == Some(trial)).unwrap();
        let memory = RunState::of(&record.events[..start]).memory;
        Vec::from_iter(memory.into_iter().map(|it| format!("{} {}", it.trial, it.text)))
    };
    assert_eq!(began(2), ["1 I guessed. I should search first.", "1 I should not guess."]);
    assert_eq!(began(3), ["1 I guessed. I should search first.", "2 I guessed again."]);
    assert_eq!(record.state().trials[1].lesson.as_deref(), Some("I guessed again."));
}

#[test]
fn a_missing_trial_keeps_its_place_and_is_no_failure() {
    let record = run_of("react-reflexion", 3);
    assert_eq!(record.header.recipe.task(0).prompt, "Who painted <b>{{Blue}}</b> Harbour?");
    let state = record.state();
    let failures = Vec::from_iter(state.trials.iter().map(|trial| trial.failure_count()));
    assert_eq!((failures, state.trials[1].score, state.chosen), (vec![1, 0, 1], None, Some(3)));

    let step = playback::steps(&record.events).into_iter().find(|step| step.trial == 2).unwrap();
    for (shown, settled) in [(step.during, false), (step.after.unwrap(), true)] {
        let state = RunState::of(&record.events[..shown]);
        let told = playback::caption(&record.header.recipe, &state, step, settled).to_string();
        assert_eq!(told == "The log has no entry for trial 2.", settled, "{told}");
    }
}

#[test]
fn only_logs_of_the_same_task_stand_side_by_side() {
    let mut logs = Logs::default();
    let mut add = |log| {
        logs.add(log);
        Vec::from_iter(logs.all().iter().map(|log| log.strategy.name()))
    };
    assert_eq!(add(log("react-base")), ["retry"]);
    assert_eq!(add(log("react-reflexion")), ["reflexion", "retry"]);
    assert_eq!(add(log("react-base")), ["reflexion", "retry"]);
    let mut fewer = log("react-base");
    fewer.questions.pop();
    assert_eq!(add(fewer), ["retry"]);
    assert_eq!(add(log("chain-of-thought")), ["reflexion"]);
}

#[test]
fn questions_are_grouped_by_their_fate_and_found_by_their_words() {
    let log = log("react-reflexion");
    let found = |query| Vec::from_iter(Fate::ALL.iter().map(|it| it.questions(&log, query).len()));
    assert_eq!(found(" "), [1, 0, 2, 1]);
    assert_eq!(found("LIGHTHOUSE year"), [1, 0, 0, 0]);
    assert_eq!(found("ösk"), [0, 0, 0, 1]);
    assert_eq!(found("lighthouse river"), [0, 0, 0, 0]);
}
