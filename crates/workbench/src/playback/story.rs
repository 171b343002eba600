//! What is going on, in words.

use super::{Step, StepKind};
use reflexion_core::recipe::{Named, Recipe};
use reflexion_core::record::{Consultation, Next, Outcome, RunState, StopReason, Trial};
use reflexion_core::text::{self, Message};

/// One sentence for the step on show. `state` is the fold of the events on show.
pub fn caption(recipe: &Recipe, state: &RunState, step: Step, settled: bool) -> Message {
    let inner =
        step.nested.and_then(|(at, trial)| Some((at, trial, state.step_run(step.trial, at)?)));
    if let Some((at, trial, run)) = inner {
        let step = Step { trial, nested: None, ..step };
        let told = caption(&recipe.for_step(""), run, step, settled);
        return Message::new("story.in-step").with("step", at).with_message("what", told);
    }
    let trial = state.trial(step.trial);
    let work = trial.map(|trial| &trial.work);
    let pending = trial.and_then(|trial| trial.calls.last()).filter(|call| call.reply().is_none());
    let persons_turn = pending.is_some_and(|call| call.request.for_person);
    let failures = trial.map_or(0, |trial| trial.failure_count());
    let (blind, lessons) = (recipe.strategy.is_blind(), state.memory.len());
    let message = match (step.kind, settled) {
        (StepKind::Finish, false) => Message::new("story.finishing"),
        (StepKind::Finish, true) => return stop_sentence(recipe, state),
        (_, true) if pending.is_some() => Message::new("story.call-failed"),
        (kind, false) if persons_turn => Message::new(&format!("story-turn.{}", kind.name())),
        (StepKind::Tests, false) => Message::new("story.writing-tests"),
        (StepKind::Tests, true) => {
            Message::new("story.tests-written").with("count", state.self_tests.len())
        }
        (StepKind::Advise, _) => {
            advice_sentence(trial.and_then(|trial| trial.consultation.as_ref()))
        }
        // Only a trial that is missing from the authors' log ends unfinished with no call.
        (StepKind::Attempt, true)
            if trial.is_some_and(|it| it.is_cut_off() && it.calls.is_empty()) =>
        {
            Message::new("paper.no-entry")
        }
        (StepKind::Act | StepKind::Draft | StepKind::Plan | StepKind::Attempt, true)
            if trial.is_some_and(Trial::is_cut_off) =>
        {
            Message::new("story.cut-off")
        }
        (StepKind::Act | StepKind::Draft | StepKind::Search | StepKind::Plan, _) => {
            work_sentence(step.kind, trial.unwrap_or(&Trial::default()), settled)
        }
        (StepKind::Attempt, false) if work.is_some_and(|work| !work.plan.is_empty()) => {
            Message::new("story.assembling")
        }
        (StepKind::Attempt, false) if recipe.strategy.branches() && step.trial > 1 => {
            match trial.and_then(|trial| trial.parent) {
                Some(parent) => Message::new("story.growing").with("parent", parent),
                None => Message::new("story.try-again"),
            }
        }
        (StepKind::Attempt, false) if step.trial == 1 && lessons > 0 => {
            Message::new("story.first-try-with-notes").with("count", lessons)
        }
        (StepKind::Attempt, false) if step.trial == 1 => Message::new("story.first-try"),
        (StepKind::Attempt, false) if lessons > 0 => {
            Message::new("story.try-with-lessons").with("count", lessons)
        }
        (StepKind::Attempt, false) => Message::new("story.try-again"),
        (StepKind::Attempt, true)
            if trial.and_then(|t| t.attempt.as_ref()).is_some_and(|a| a.edited) =>
        {
            Message::new("story.attempt-edited")
        }
        (StepKind::Attempt, true) => Message::new("story.attempted"),
        (StepKind::Check, false) if pending.is_some() => Message::new("story.judging"),
        (StepKind::Check, false) => Message::new("story.checking"),
        (StepKind::Check, true) => match trial.and_then(|trial| trial.score) {
            None => Message::new("story.check-broke"),
            Some(_) if trial.is_some_and(|trial| trial.verdicts.is_empty()) => {
                Message::new("story.only-hidden")
            }
            Some(_) if blind => Message::new("story.checked-blind"),
            Some(score) if score.passed && recipe.checks_of(0).any(|check| check.hidden) => {
                Message::new("story.passed-visible")
            }
            Some(score) if score.passed => Message::new("story.passed"),
            Some(_) => Message::new("story.failed").with("count", failures),
        },
        (StepKind::Reflect, false) if blind => Message::new("story.reflecting-blind"),
        (StepKind::Reflect, false) => Message::new("story.reflecting"),
        (StepKind::Reflect, true) if trial.is_some_and(|trial| trial.lesson.is_none()) => {
            Message::new("story.call-failed")
        }
        (StepKind::Reflect, true) if trial.is_some_and(|trial| trial.lesson_edited) => {
            Message::new("story.lesson-edited")
        }
        (StepKind::Reflect, true) => Message::new("story.reflected"),
        (StepKind::Remember, false) => Message::new("story.remembering"),
        (StepKind::Remember, true) => Message::new("story.remembered"),
    };
    message.with("trial", step.trial)
}

/// What a finished step brought, short enough to be read aloud. `state` is that of the step's own loop.
pub fn gist(state: &RunState, step: Step) -> String {
    let number = step.nested.map_or(step.trial, |(_, inner)| inner);
    let told = state.trial(number).and_then(|trial| match step.kind {
        StepKind::Attempt => Some(trial.attempt.as_ref()?.answer.clone()),
        StepKind::Act => Some(trial.work.moves.last()?.observation.clone()),
        StepKind::Draft => Some(trial.work.drafts.last()?.answer.clone()),
        StepKind::Check => {
            let failures = trial.failures().map(|(_, finding)| finding.message.to_string());
            Some(failures.collect::<Vec<_>>().join(" "))
        }
        StepKind::Reflect => trial.lesson.clone(),
        _ => None,
    });
    text::excerpt(&told.unwrap_or_default(), 300)
}

/// For the steps that an actor takes on the way to its attempt.
fn work_sentence(kind: StepKind, Trial { work, attempt, .. }: &Trial, settled: bool) -> Message {
    let quoted = |text: &str| text::excerpt(text, 60);
    match (kind, settled) {
        (StepKind::Act, true) => match work.moves.last() {
            Some(last) if last.action.is_empty() => Message::new("story.no-action"),
            Some(last) if last.refused => {
                Message::new("story.refused").with("action", quoted(&last.action))
            }
            Some(last) => Message::new("story.acted").with("action", quoted(&last.action)),
            None => Message::new("story.call-failed"),
        }
        .with("n", work.moves.len()),
        (StepKind::Act, false) => Message::new("story.acting").with("n", work.moves.len() + 1),
        (StepKind::Search, true) => {
            let last = work.searches_in("round").last().cloned().unwrap_or_default();
            Message::new("story.searched")
                .with("query", quoted(&last.query))
                .with("count", last.passages.len())
        }
        (StepKind::Search, false) => Message::new("story.searching"),
        (StepKind::Draft, true) if attempt.is_some() => Message::new("story.draft-unusable"),
        (StepKind::Draft, true) if work.drafts.len() > 1 => Message::new("story.revised"),
        (StepKind::Draft, true) => Message::new("story.drafted"),
        (StepKind::Draft, false) if work.drafts.is_empty() => Message::new("story.drafting"),
        (StepKind::Draft, false) => Message::new("story.revising"),
        (_, true) => Message::new("story.planned").with("count", work.plan.len()),
        (_, false) => Message::new("story.planning"),
    }
}

fn advice_sentence(consultation: Option<&Consultation>) -> Message {
    match consultation {
        Some(Consultation { advice: Some(advice), .. }) => match advice.next {
            Next::GoOn if advice.text.trim().is_empty() => Message::new("story.no-hint"),
            next => Message::new(&format!("story-advice.{}", next.name())),
        },
        Some(Consultation { stuck: true, .. }) => Message::new("story.stuck"),
        _ => Message::new("story-turn.advise"),
    }
}

/// Why the run stopped.
pub fn stop_sentence(recipe: &Recipe, state: &RunState) -> Message {
    let (rules, trials) = (&recipe.stop, state.trials.len());
    let Some(reason) = state.stop() else { return Message::new("story.finishing") };
    let message = Message::new(&format!("stop.{}", reason.name()));
    match reason {
        StopReason::Passed if state.told_outcome() == Outcome::Failed => {
            Message::new("story.hidden-failed")
        }
        StopReason::Passed if state.hidden_passed() == Some(false) => {
            Message::new("story.false-pass").with("count", trials)
        }
        StopReason::MaxTrials if recipe.strategy.is_blind() => {
            Message::new("story.blind-done").with("count", trials)
        }
        StopReason::Repeated => message.with("count", rules.repeats.unwrap_or_default()),
        StopReason::Plateau => message.with("count", rules.plateau.unwrap_or_default()),
        StopReason::TokenBudget => message.with("limit", rules.tokens.unwrap_or_default()),
        StopReason::TimeBudget => message.with("limit", rules.seconds.unwrap_or_default()),
        _ => message.with("count", trials),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::playback::steps;
    use reflexion_engine::trials::scripted::Turn::{self, *};
    use reflexion_engine::trials::scripted::{play, secretly_wants, wants};

    fn told(recipe: Value, turns: &[Turn]) -> Vec<String> {
        let (record, _) = play(recipe, turns);
        let settled = steps(&record.events).into_iter().map(|step| {
            let state = RunState::of(&record.events[..step.after.unwrap()]);
            caption(&record.header.recipe, &state, step, true).to_string()
        });
        settled.collect()
    }

    #[test]
    fn a_false_pass_is_never_told_as_a_pass() {
        let story = told(json!({ "checks": [wants("A"), secretly_wants("B")] }), &[Say("A")]);
        assert_eq!(story[1], "Trial 1 passes the visible checks.");
        assert_eq!(
            story[2],
            "A false pass: trial 1 passed the visible checks but not the hidden ones."
        );
    }

    #[test]
    fn a_broken_request_is_never_told_as_the_models_failure() {
        let story = told(json!({}), &[Fail]);
        assert_eq!(
            story,
            [
                "Trial 1: the call did not finish.",
                "An error stopped the run. It is not the model's failure."
            ]
        );
    }
}
