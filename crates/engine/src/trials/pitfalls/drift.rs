//! A lesson that is not about what failed. It compares words, not meanings, so it is a heuristic.

use std::collections::BTreeSet;

use super::{Scene, answer, brief, mentions};
use reflexion_core::recipe::CheckKind;
use reflexion_core::record::{Finding, Pitfall, PitfallKind};
use reflexion_core::text::Message;
use reflexion_core::text::terms::{Script, terms, words};

/// Any failure and any lesson may have these, whatever they are about.
const EMPTY_WORDS: &str = "answer check fail failure task next time attempt make sure \
    답변 답 검사 실패 다음 回答 答 失敗 次回 次";

pub(super) fn detect(scene: &Scene, lesson: &str) -> Option<Pitfall> {
    let (_, first) = scene.trial.failures().next()?;
    // A blind reflector never saw the failures, and one word is too little to judge.
    if scene.recipe.strategy.is_blind() || words(lesson).nth(1).is_none() {
        return None;
    }
    let mut said: BTreeSet<String> = terms(lesson).into_iter().collect();
    terms(EMPTY_WORDS).iter().for_each(|term| _ = said.remove(term));

    let mut comparable = false;
    let writing = Writing::of_most(lesson);
    let mut matter = BTreeSet::new();
    for (index, found) in scene.trial.failures() {
        let kind = scene.task.visible.get(index).map_or(CheckKind::PythonTests, |check| check.kind);
        let subject = found.subject.as_deref();
        // A lesson would call "!" an exclamation mark.
        let is_wordless = subject.is_some_and(|subject| terms(subject).is_empty());
        if is_wordless || subject.is_some_and(|subject| mentions(lesson, subject)) {
            return None;
        }
        // Failures are worded in English. A lesson in another language can only share their quotes.
        comparable |= subject.is_some() || words(&found.text).any(|w| Writing::of(w) == writing);
        matter.extend([found.text.as_str(), at_fault(scene, index, found), kind.topic()?]);
    }
    for review in scene.trial.verdicts.iter().filter_map(|verdict| verdict.review.as_ref()) {
        matter.extend(review.weaknesses.iter().chain([&review.feedback]).map(String::as_str));
    }
    if !comparable || matter.into_iter().flat_map(terms).any(|term| said.contains(&term)) {
        return None;
    }
    let evidence = Message::new("pitfall-evidence.drift")
        .with("lesson", brief(lesson))
        .with_message("failure", first.message.clone());
    Some(Pitfall::new(PitfallKind::Drift, evidence))
}

/// The part of the answer that failed. A lesson may well name a cause in it.
fn at_fault<'a>(scene: &Scene<'a>, check: usize, found: &Finding) -> &'a str {
    let verdict = &scene.trial.verdicts[check];
    let span = if verdict.code.is_some() { verdict.used } else { found.span };
    span.and_then(|span| answer(scene.trial).get(span.range())).unwrap_or_default()
}

/// Far enough apart that a text in one shares no words with a text in another.
#[derive(Clone, Copy, PartialEq)]
enum Writing {
    Latin,
    Korean,
    /// Japanese mixes three scripts and Chinese uses one of them.
    Unspaced,
    Other,
}

impl Writing {
    fn of(word: &str) -> Option<Self> {
        let letter = word.chars().find(|c| c.is_alphabetic())?;
        Some(match Script::of(letter)? {
            Script::Spaced if letter < '\u{250}' => Self::Latin,
            Script::Spaced => Self::Other,
            Script::Hangul => Self::Korean,
            Script::Han | Script::Hiragana | Script::Katakana => Self::Unspaced,
        })
    }

    fn of_most(text: &str) -> Option<Self> {
        let all: Vec<_> = words(text).filter_map(Self::of).collect();
        let share = |writing: &Self| all.iter().filter(|each| *each == writing).count();
        [Self::Latin, Self::Korean, Self::Unspaced, Self::Other].into_iter().max_by_key(share)
    }
}
