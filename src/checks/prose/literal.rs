//! `equals`, `starts-with` and the `contains` family.

use std::borrow::Cow;
use std::ops::Range;

use super::fold::{fold, unfold};
use crate::checks::report::{EXCERPT, MAX_FINDINGS, capped, marked, quote, quote_wanted};
use crate::recipe::Needles;
use crate::record::Finding;
use crate::text::{self, Message};

pub fn equals(answer: &str, wanted: &str, negated: bool) -> Vec<Finding> {
    if (answer == wanted) != negated {
        return Vec::new();
    }
    if negated {
        let message = Message::new("check.not.equals").with("found", quote(answer));
        return vec![marked(message, 0..answer.len())];
    }
    let span = difference(answer, wanted);
    let same = answer[..span.start].chars().count();
    let message = if same < EXCERPT / 2 {
        Message::new("check.equals")
            .with("found", quote(answer))
            .with("wanted", quote_wanted(wanted))
    } else {
        // Excerpts from the start would look alike.
        Message::new("check.equals.from")
            .with("position", same + 1)
            .with("found", quote(&answer[span.start..]))
            .with("wanted", quote_wanted(&wanted[span.start..]))
    };
    vec![marked(message, visible(answer, span))]
}

/// The part of `answer` between what it shares with `wanted` at the start and at the end.
pub fn difference(answer: &str, wanted: &str) -> Range<usize> {
    let start = shared(answer.chars(), wanted.chars());
    start..answer.len() - shared(answer[start..].chars().rev(), wanted[start..].chars().rev())
}

fn shared(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).map(|(c, _)| c.len_utf8()).sum()
}

/// Where something is only missing, the character beside the gap.
pub fn visible(answer: &str, span: Range<usize>) -> Range<usize> {
    let (before, after) = answer.split_at(span.start);
    match (after.chars().next(), before.chars().next_back()) {
        _ if !span.is_empty() => span,
        (Some(next), _) => span.start..span.start + next.len_utf8(),
        (None, last) => span.start - last.map_or(0, char::len_utf8)..span.start,
    }
}

pub fn starts_with(answer: &str, wanted: &str, negated: bool) -> Vec<Finding> {
    if answer.starts_with(wanted) != negated {
        return Vec::new();
    }
    let end = answer.chars().take(wanted.chars().count()).map(char::len_utf8).sum();
    let message = match negated {
        true => Message::new("check.not.starts-with"),
        false => Message::new("check.starts-with").with("wanted", quote_wanted(wanted)),
    };
    vec![marked(message.with("found", quote(&answer[..end])), 0..end)]
}

pub fn contains(answer: &str, needles: &Needles, negated: bool) -> Vec<Finding> {
    fn comparable(text: &str, ignore_case: bool) -> Cow<'_, str> {
        if ignore_case { fold(text).into() } else { text.into() }
    }
    let haystack = comparable(answer, needles.ignore_case);
    let (mut present, mut missing) = (Vec::new(), Vec::new());
    for text in &needles.texts {
        let needle = comparable(text, needles.ignore_case);
        match haystack.find(&*needle) {
            Some(at) => present.push((quote_wanted(text), at..at + needle.len())),
            None => missing.push(quote_wanted(text)),
        }
    }
    let holds = if needles.all { missing.is_empty() } else { !present.is_empty() };
    if holds != negated {
        return Vec::new();
    }

    let original = |span| if needles.ignore_case { unfold(answer, span) } else { span };
    match (negated, needles.all || needles.texts.len() == 1) {
        (false, true) => capped(missing.into_iter().map(|needle| {
            Finding::new(Message::new("check.contains").with("needle", &needle)).about(needle)
        })),
        (false, false) => {
            missing.truncate(MAX_FINDINGS);
            let needles = text::one_of(&missing);
            vec![Finding::new(Message::new("check.contains-any").with_arg("needles", needles))]
        }
        (true, true) if present.len() > 1 => {
            let last = present.iter().map(|(_, span)| span.clone()).max_by_key(|span| span.start);
            let names: Vec<_> = present.iter().take(MAX_FINDINGS).map(|(name, _)| name).collect();
            let message =
                Message::new("check.not.contains-all").with_arg("needles", text::all_of(&names));
            vec![marked(message, last.map(original).unwrap_or_default())]
        }
        (true, _) => capped(present.into_iter().map(|(needle, span)| {
            let message = Message::new("check.not.contains").with("needle", &needle);
            marked(message, original(span)).about(needle)
        })),
    }
}
