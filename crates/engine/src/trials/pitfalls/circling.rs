//! A loop that comes back to where it has been.

use super::{Scene, Signature, answer, brief, code, sign, signature};
use reflexion_core::record::{Finding, Pitfall, PitfallKind, Trial, tree};
use reflexion_core::text::Message;

/// Keeping an answer that passes, as a blind reflection may, is no mistake.
pub(super) fn same_answer(&Scene { earlier, trial, .. }: &Scene) -> Option<Pitfall> {
    let failures = signature(trial);
    let is_same = |other: &&Trial| {
        // White space that changes what the checks say is not trivial.
        let alike = || signature(other) == failures && differ_only_in_spacing(other, trial);
        other.score.is_some() && (answer(other) == answer(trial) || alike())
    };
    let first = earlier.iter().find(is_same).filter(|_| !failures.is_empty())?;
    if trial.attempt.as_ref()?.gave_none.is_some() {
        return None;
    }
    let evidence = match code(trial) {
        Some(_) => Message::new("pitfall-evidence.same-code"),
        None => Message::new("pitfall-evidence.same-answer"),
    };
    let text = brief(code(trial).unwrap_or(answer(trial)));
    Some(Pitfall::new(PitfallKind::Repeat, evidence.with("trial", first.number).with("text", text)))
}

fn differ_only_in_spacing(a: &Trial, b: &Trial) -> bool {
    // Indentation is part of a program's meaning.
    fn lines(code: &str) -> impl Iterator<Item = &str> {
        code.trim().lines().map(str::trim_end).filter(|line| !line.is_empty())
    }
    match code(a).zip(code(b)) {
        Some((a, b)) => lines(a).eq(lines(b)),
        None => unspaced(answer(a)).eq(unspaced(answer(b))),
    }
}

fn unspaced(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|c| !c.is_whitespace())
}

pub(super) fn same_lesson(scene: &Scene, lesson: &str) -> Option<Pitfall> {
    let is_same = |other: &str| unspaced(other).eq(unspaced(lesson));
    let first = scene.earlier.iter().find(|other| other.lesson.as_deref().is_some_and(is_same))?;
    let evidence = Message::new("pitfall-evidence.same-lesson")
        .with("trial", first.number)
        .with("text", brief(lesson));
    Some(Pitfall::new(PitfallKind::Repeat, evidence))
}

pub(super) fn oscillation(&Scene { recipe, earlier, trial, .. }: &Scene) -> Option<Pitfall> {
    // In a tree, only an attempt's own line leads to it.
    let line = match recipe.strategy.branches() {
        true => tree::lineage(earlier, trial.parent),
        false => earlier.iter().collect(),
    };
    let mut checked = line.into_iter().rev().filter(|other| other.score.is_some());
    let (between, first) = (checked.next()?, checked.next()?);
    let (now, then) = (signature(trial), signature(between));
    if now == then || now != signature(first) {
        return None;
    }
    let (back, other) = (telling(trial, &then)?, telling(between, &now)?);
    let evidence = Message::new("pitfall-evidence.oscillation")
        .with("first", first.number)
        .with("between", between.number)
        .with_message("failure", back.message.clone())
        .with_message("other", other.message.clone());
    Some(Pitfall::new(PitfallKind::Oscillation, evidence).at(back.span))
}

/// A failure of `trial`, and if possible one that `other` does not have.
fn telling<'a>(trial: &'a Trial, other: &Signature<'a>) -> Option<&'a Finding> {
    trial.failures().min_by_key(|failure| other.contains(&sign(*failure))).map(|(_, found)| found)
}
