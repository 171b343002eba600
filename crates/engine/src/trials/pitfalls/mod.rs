//! Noticing where the loop goes wrong. Nothing here steers it or reaches a prompt.
//!
//! A wrong warning teaches the wrong thing, so a detector that is in doubt says nothing.

mod circling;
mod drift;
mod false_pass;
mod gaming;
mod leak;
mod literals;
mod lookup;
mod over_correction;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use super::{Run, World};
use reflexion_core::recipe::{Check, Recipe, Task, describe};
use reflexion_core::record::{Finding, Happening, Path, Pitfall, Trial};
use reflexion_core::text::{self, Arg};

/// A run so far, up to and with the trial that is being looked at.
struct Scene<'a> {
    recipe: &'a Recipe,
    task: &'a Task,
    earlier: &'a [Trial],
    trial: &'a Trial,
}

impl<W: World> Run<'_, W> {
    /// Once every visible check of the latest trial has its verdict.
    pub(super) async fn notice_after_checks(&mut self, trial: &Path) {
        self.notice(trial, "checks", |scene| scene.after_checks()).await;
    }

    /// Once the latest trial has `lesson`, before that is noted.
    pub(super) async fn notice_after_lesson(&mut self, trial: &Path, lesson: &str) {
        // A recorded lesson stands, and a person may have rewritten it.
        let lesson = match self.log.peek(&trial.join("lesson")) {
            Some(Happening::Reflected { lesson, .. }) => lesson.clone(),
            _ => lesson.to_owned(),
        };
        self.notice(trial, "lesson", |scene| scene.after_lesson(&lesson)).await;
    }

    pub(super) async fn notice_after_hidden(&mut self) {
        let Some(chosen) = self.state().chosen else { return };
        self.notice(&Path::of_trial(chosen), "hidden", |scene| scene.after_hidden()).await;
    }

    async fn notice(&mut self, trial: &Path, step: &str, look: impl Fn(&Scene) -> Vec<Pitfall>) {
        let path = trial.join("pitfalls").join(step);
        // The small loop of a plan's step is too short to go wrong in these ways.
        if self.log.replay(&path).is_some() || self.within.is_some() {
            return;
        }
        let trials = trial.trial().and_then(|number| self.state().trials.get(..number as usize));
        let Some((trial, earlier)) = trials.and_then(<[Trial]>::split_last) else { return };
        let pitfalls = look(&Scene { recipe: self.recipe, task: &self.task, earlier, trial });
        if !pitfalls.is_empty() {
            self.log.append(path, Happening::Noticed { pitfalls }).await;
        }
    }
}

impl Scene<'_> {
    fn after_checks(&self) -> Vec<Pitfall> {
        let detectors = [
            circling::same_answer,
            circling::oscillation,
            over_correction::detect,
            gaming::detect,
            leak::detect,
        ];
        detectors.iter().filter_map(|detect| detect(self)).collect()
    }

    fn after_lesson(&self, lesson: &str) -> Vec<Pitfall> {
        let detectors = [circling::same_lesson, drift::detect];
        detectors.iter().filter_map(|detect| detect(self, lesson)).collect()
    }

    fn after_hidden(&self) -> Vec<Pitfall> {
        Vec::from_iter(false_pass::detect(self))
    }
}

fn answer(trial: &Trial) -> &str {
    trial.attempt.as_ref().map_or("", |attempt| &attempt.answer)
}

/// The code that the trial's tests ran, without the prose around it.
fn code(trial: &Trial) -> Option<&str> {
    let verdict = trial.verdicts.iter().find(|verdict| verdict.code.is_some())?;
    verdict.used.map_or(Some(answer(trial)), |used| answer(trial).get(used.range()))
}

/// Which checks failed, about what, and in what way.
type Signature<'a> = BTreeSet<(usize, Option<&'a str>, &'a str)>;

fn signature(trial: &Trial) -> Signature<'_> {
    trial.failures().map(sign).collect()
}

fn sign((check, found): (usize, &Finding)) -> (usize, Option<&str>, &str) {
    (check, found.subject.as_deref(), &found.message.code)
}

/// What the page calls `check`.
fn title(check: &Check) -> Arg {
    let kind = || Arg::Message(describe::kind(check));
    check.name.as_deref().map_or_else(kind, |name| Arg::Text(brief(name)))
}

/// The start of `text`, on one line.
fn brief(text: &str) -> String {
    const SHOWN: usize = 100;
    text::excerpt(text.trim(), SHOWN).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether `text` has `phrase` in any letter case, and not just inside a longer word or number.
fn mentions(text: &str, phrase: &str) -> bool {
    let (text, phrase) = (text.to_lowercase(), phrase.trim().to_lowercase());
    let stands_alone = |(at, _)| {
        !carries_on(text[..at].chars().rev()) && !carries_on(text[at + phrase.len()..].chars())
    };
    !phrase.is_empty() && text.match_indices(&phrase).any(stands_alone)
}

fn carries_on(mut beyond: impl Iterator<Item = char>) -> bool {
    match beyond.next() {
        Some('.' | ',') => beyond.next().is_some_and(|c| c.is_ascii_digit()),
        next => next.is_some_and(|c| c.is_ascii_alphanumeric()),
    }
}
