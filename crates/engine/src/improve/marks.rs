//! From a first try to its mark. Partial marks let a rule that mends one fault of three be seen.

use std::collections::HashMap;

use super::refusals::says;
use super::study::{self, Slot, Study, plain};
use super::tuning::UNSOLVED;
use crate::compare::Pool;
use crate::compare::failures::{self, Failure};
use reflexion_core::improve::{Cause, Fault, Mark};
use reflexion_core::recipe::{Check, CheckKind, Named, Task};
use reflexion_core::record::{Record, Trial, Verdict};
use reflexion_core::text::{Message, excerpt};

/// Characters that are kept of an answer. The log has the whole reply.
const KEPT: usize = 4000;
/// What is earned by an answer that is JSON, one that is some label, and one that has the right label
/// in the wrong form. Any other failed check earns the last, over the number of its findings.
const READABLE: f64 = 0.1;
const SOME_LABEL: f64 = 0.2;
const RIGHT_LABEL: f64 = 0.6;
const ONE_FINDING: f64 = 0.3;
/// Likeness counts in so many steps, so that one character is no gain.
const STEPS: f64 = 20.0;

/// An error gives no mark.
pub(super) fn of(record: &Record, study: &Study) -> Result<Mark, Message> {
    let (recipe, state) = (&record.header.recipe, record.state());
    if let Some(error) = state.error() {
        return Err(error.clone());
    }
    let (task, unchecked) = (recipe.task(0), Trial::default());
    let trial = state.trial(1).unwrap_or(&unchecked);
    let answer = trial.attempt.as_ref().map_or("", |attempt| &attempt.answer);
    let prompt_tokens = trial.calls.first().and_then(|call| call.reply()?.usage?.prompt);
    let mark = Mark { answer: excerpt(answer, KEPT), prompt_tokens, ..Mark::default() };
    if trial.is_right(task.hidden.len(), false) == Some(true) {
        return Ok(Mark { solved: true, score: 1.0, ..mark });
    }

    let reader = Reader { answer, study, task: &task, expected: study::expected(&task) };
    let verdicts =
        task.visible.iter().zip(&trial.verdicts).chain(task.hidden.iter().zip(&trial.hidden));
    let earned: f64 = verdicts.map(|(check, it)| check.weight * reader.credit(check, it)).sum();
    let weight: f64 = study::checks(&task).map(|check| check.weight).sum();
    let score =
        if weight > 0.0 { (UNSOLVED * earned / weight * 1000.0).round() / 1000.0 } else { 0.0 };
    let failures = failures::of_run(recipe, &state, &Pool::default());
    Ok(Mark { score, faults: failures.iter().map(|it| reader.fault(it)).collect(), ..mark })
}

struct Reader<'a> {
    answer: &'a str,
    study: &'a Study,
    task: &'a Task,
    expected: Vec<(Slot, String)>,
}

impl Reader<'_> {
    /// The label that this case wants in `slot` and the set that it is from, if that has labels.
    fn label(&self, slot: &Slot) -> Option<(&str, &[String])> {
        let (_, wanted) = self.expected.iter().find(|(own, _)| own == slot)?;
        Some((wanted.trim(), self.study.labels.get(slot)?.as_slice()))
    }

    /// Whether `check` would take the answer for just one of `labels`, as it may "No." for "no".
    fn would_pass(&self, check: &Check, labels: &[String]) -> bool {
        let wanting = |label: &String| Check { value: label.as_str().into(), ..check.clone() };
        let takes = |label: &&String| reflexion_checks::run(self.answer, &wanting(label)).is_pass();
        labels.iter().filter(takes).count() == 1
    }

    /// From 0 to 1.
    fn credit(&self, check: &Check, verdict: &Verdict) -> f64 {
        let fields = reflexion_checks::fields(self.answer, check);
        let is_unreadable =
            verdict.findings.iter().any(|it| it.message.code.starts_with("check.json."));
        if verdict.is_pass() {
            1.0
        } else if is_unreadable || check.negated {
            0.0
        } else if !fields.is_empty() {
            let right = fields.iter().filter(|field| field.is_right).count();
            READABLE + (1.0 - READABLE) * right as f64 / fields.len() as f64
        } else if let Some((wanted, labels)) = self.label(&(check.type_name(), None)) {
            let mut others = labels.iter().filter(|label| !says(wanted, label));
            // Words alone do not tell "C#" from "C++".
            let joined = |text: &str| plain(text).replace([' ', '_', '-'], "");
            let is_said =
                joined(self.answer).contains(&joined(wanted)) && says(self.answer, wanted);
            match () {
                _ if self.would_pass(check, labels) => SOME_LABEL,
                _ if is_said && !others.any(|other| says(self.answer, other)) => RIGHT_LABEL,
                _ => 0.0,
            }
        } else if let Some(wanted) = study::answer_of(check) {
            // A wrong number is no better for looking like the right one.
            let is_text =
                check.kind != CheckKind::FinalNumber && wanted.contains(|c: char| !c.is_numeric());
            if is_text {
                (likeness(self.answer.trim(), wanted.trim()) * STEPS).floor() / STEPS
            } else {
                0.0
            }
        } else if verdict.score > 0.0 || verdict.review.is_some() {
            verdict.score
        } else {
            ONE_FINDING / verdict.findings.len().max(1) as f64
        }
    }

    fn fault(&self, failure: &Failure) -> Fault {
        let source = failure.cause.check.as_ref();
        let mut cause = Cause {
            check: source.map(|it| it.type_name.to_string()).unwrap_or_default(),
            shared: source.and_then(|it| it.shared),
            field: failure.cause.field.as_deref().map(String::from),
            kind: failure.cause.kind.name().to_owned(),
            label: None,
        };
        let (mut expected, got) =
            (failure.expected.as_deref().map(String::from), failure.got.to_string());
        let check = study::checks(self.task).find(|it| it.type_name() == cause.check);
        let check = check.filter(|_| cause.field.is_none());
        if let Some(check) =
            check.filter(|it| it.kind == CheckKind::ExactMatch && it.value.is_array())
        {
            expected = study::answer_of(check);
        }
        if let Some((wanted, labels)) = self.label(&study::slot_of(&cause)) {
            // Anything but another label is a fault of form, which one rule can mend for them all.
            let said = plain(&got);
            let is_confused = said != plain(wanted) && labels.iter().any(|it| plain(it) == said)
                || check.is_some_and(|check| self.would_pass(check, labels));
            cause.label = (is_confused && !wanted.is_empty()).then(|| wanted.to_owned());
            expected = Some(wanted.to_owned());
        }
        Fault { cause, expected, got, why: failure.why() }
    }
}

/// The share of pairs of neighbouring characters that two texts have in common.
fn likeness(ours: &str, theirs: &str) -> f64 {
    let mut counts = HashMap::<_, [usize; 2]>::new();
    for (side, text) in [ours, theirs].into_iter().enumerate() {
        text.chars()
            .zip(text.chars().skip(1))
            .for_each(|pair| counts.entry(pair).or_default()[side] += 1);
    }
    let shared: usize = counts.values().map(|[a, b]| *a.min(b)).sum();
    let all: usize = counts.values().flatten().sum();
    2.0 * shared as f64 / all.max(1) as f64
}
