//! What is going on, in words.

use super::{Step, StepKind};
use crate::editing;
use crate::recipe::{Check, Named, Recipe};
use crate::record::{Outcome, RunState, StopReason, Trial, Verdict};
use crate::text::{self, Message};

/// One sentence for the step on show. `state` is the fold of the events on show.
pub fn caption(recipe: &Recipe, state: &RunState, step: Step, settled: bool) -> Message {
    let trial = state.trial(step.trial);
    let failed_call =
        trial.and_then(|trial| trial.calls.last()).is_some_and(|c| c.reply().is_none());
    let failures = trial.map_or(0, |trial| trial.failures().count());
    let (blind, lessons) = (recipe.strategy.is_blind(), state.memory.len());
    let message = match (step.kind, settled) {
        (StepKind::Finish, false) => Message::new("story.finishing"),
        (StepKind::Finish, true) => return stop_sentence(recipe, state),
        (_, true) if failed_call => Message::new("story.call-failed"),
        (StepKind::Attempt, false) if step.trial == 1 => Message::new("story.first-try"),
        (StepKind::Attempt, false) if lessons > 0 => {
            Message::new("story.try-with-lessons").with("count", lessons)
        }
        (StepKind::Attempt, false) => Message::new("story.try-again"),
        (StepKind::Attempt, true) if trial.is_some_and(Trial::is_cut_off) => {
            Message::new("story.cut-off")
        }
        (StepKind::Attempt, true) => Message::new("story.attempted"),
        (StepKind::Check, false) => Message::new("story.checking"),
        (StepKind::Check, true) => match trial.and_then(|trial| trial.score) {
            None => Message::new("story.check-broke"),
            Some(_) if blind => Message::new("story.checked-blind"),
            Some(score) if score.passed => Message::new("story.passed"),
            Some(_) => Message::new("story.failed").with("count", failures),
        },
        (StepKind::Reflect, false) if blind => Message::new("story.reflecting-blind"),
        (StepKind::Reflect, false) => Message::new("story.reflecting"),
        (StepKind::Reflect, true) if trial.is_some_and(|trial| trial.lesson.is_none()) => {
            Message::new("story.call-failed")
        }
        (StepKind::Reflect, true) => Message::new("story.reflected"),
        (StepKind::Remember, false) => Message::new("story.remembering"),
        (StepKind::Remember, true) => Message::new("story.remembered"),
    };
    message.with("trial", step.trial)
}

/// Why the run stopped.
pub fn stop_sentence(recipe: &Recipe, state: &RunState) -> Message {
    let (rules, trials) = (&recipe.stop, state.trials.len());
    let Some(reason) = state.stop() else { return Message::new("story.finishing") };
    let message = Message::new(&format!("stop.{}", reason.name()));
    match reason {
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LineKind {
    Passed,
    /// It failed in the trial that this one is compared with.
    Fixed,
    Failed,
    Error,
    Note,
}

/// A row in a trial's list of checks.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub kind: LineKind,
    /// What it is about, where `text` goes on from that.
    pub lead: String,
    pub text: String,
}

/// The rows for `verdicts`, with what has been fixed since `before`.
pub fn check_lines(checks: &[Check], verdicts: &[Verdict], before: &[Verdict]) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut say = |kind, lead: &str, text: String| match text.strip_prefix(lead) {
        Some(rest) => lines.push(Line { kind, lead: lead.to_owned(), text: rest.to_owned() }),
        None => lines.push(Line { kind, lead: String::new(), text }),
    };
    for (index, (check, verdict)) in checks.iter().zip(verdicts).enumerate() {
        let earlier = before.get(index).filter(|earlier| earlier.outcome == Outcome::Failed);
        let fixed = |what: &str| Message::new("story.fixed").with("what", what).to_string();
        let name = text::excerpt(&editing::title(check), 80);
        match (verdict.outcome, earlier) {
            (Outcome::Passed, None) => say(LineKind::Passed, &name, name.clone()),
            (Outcome::Passed, Some(_)) => say(LineKind::Fixed, &name, fixed(&name)),
            (Outcome::Failed, Some(earlier)) => {
                mended(earlier, verdict).for_each(|what| say(LineKind::Fixed, what, fixed(what)));
            }
            _ => {}
        }
        for finding in &verdict.findings {
            let kind =
                if verdict.error_cause().is_some() { LineKind::Error } else { LineKind::Failed };
            say(kind, finding.subject.as_deref().unwrap_or_default(), finding.message.to_string());
        }
        if let Some(note) = &verdict.note {
            say(LineKind::Note, "", note.to_string());
        }
    }
    lines
}

/// What a check complained of before and no longer does, although it still fails.
fn mended<'a>(earlier: &'a Verdict, now: &'a Verdict) -> impl Iterator<Item = &'a str> {
    let mut subjects: Vec<_> =
        earlier.findings.iter().filter_map(|f| f.subject.as_deref()).collect();
    subjects.dedup();
    // A failure of the whole, or of a part around or inside it, may merely hide the old one.
    subjects.into_iter().filter(|old| {
        let apart = |new: &str| !old.starts_with(new) && !new.starts_with(old);
        now.findings.iter().all(|finding| finding.subject.as_deref().is_some_and(apart))
    })
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::engine::tests::{Turn, Turn::*, play, secretly_wants, wants};
    use crate::playback::steps;
    use crate::recipe::CheckKind;
    use crate::record::Finding;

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

    #[test]
    fn a_part_counts_as_fixed_only_if_nothing_could_be_hiding_it() {
        let about = |subjects: &[Option<&str>]| {
            let finding = |subject: &Option<&str>| Finding {
                subject: subject.map(String::from),
                ..Finding::new(Message::new("wrong"))
            };
            [Verdict::failed(subjects.iter().map(finding).collect())]
        };
        let checks = [Check::new(CheckKind::IsJson, Value::Null)];
        for (now, fixed) in
            [(Some("status"), vec!["user.id"]), (Some("user"), vec!["status"]), (None, vec![])]
        {
            let lines =
                check_lines(&checks, &about(&[now]), &about(&[Some("user.id"), Some("status")]));
            let leads =
                lines.iter().filter(|line| line.kind == LineKind::Fixed).map(|line| &line.lead);
            assert_eq!(leads.collect::<Vec<_>>(), fixed);
        }
    }
}
