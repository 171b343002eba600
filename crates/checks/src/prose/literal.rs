//! `equals`, `starts-with` and the `contains` family.

use std::ops::Range;

use crate::likeness::{Likeness, unseen_difference, unseen_in, with_unseen};
use crate::report::{EXCERPT, MAX_FINDINGS, capped, marked, quote, quote_wanted};
use reflexion_core::recipe::Needles;
use reflexion_core::record::Finding;
use reflexion_core::text::{self, Message};

pub fn equals(written: &str, wanted: &str, negated: bool) -> Vec<Finding> {
    let (answer, wanted) = (&Likeness::EXACT.form(written), &Likeness::EXACT.form(wanted));
    if (answer == wanted) != negated {
        return Vec::new();
    }
    if negated {
        return vec![is_equal(written)];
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
    let message = with_unseen(message, unseen_difference(answer, wanted));
    vec![marked(message, Likeness::EXACT.source(written, visible(answer, span)))]
}

/// The failure of a `not-equals`.
pub fn is_equal(answer: &str) -> Finding {
    marked(Message::new("check.not.equals").with("found", quote(answer)), 0..answer.len())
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
    let likeness = Likeness::to_find(wanted, false);
    let (form, start) = (likeness.form(answer), likeness.form(wanted));
    if form.starts_with(&start) != negated {
        return Vec::new();
    }
    let found: String = form.chars().take(start.chars().count()).collect();
    let span = likeness.source(answer, 0..found.len());
    let message = match negated {
        true => Message::new("check.not.starts-with"),
        false => Message::new("check.starts-with").with("wanted", quote_wanted(wanted)),
    };
    let message = message.with("found", quote(&answer[span.clone()]));
    vec![marked(with_unseen(message, unseen_difference(&found, &start)), span)]
}

pub fn contains(answer: &str, needles: &Needles, negated: bool) -> Vec<Finding> {
    // Nearly always one form serves every needle.
    let mut forms: Vec<(Likeness, String)> = Vec::new();
    let (mut present, mut missing) = (Vec::new(), Vec::new());
    for text in &needles.texts {
        let likeness = Likeness::to_find(text, needles.ignore_case);
        let needle = likeness.form(text);
        let form = forms.iter().position(|(known, _)| *known == likeness).unwrap_or_else(|| {
            forms.push((likeness.clone(), likeness.form(answer)));
            forms.len() - 1
        });
        match forms[form].1.find(&needle) {
            Some(at) => present.push((quote_wanted(text), (form, at..at + needle.len()))),
            None => missing.push((quote_wanted(text), (form, needle))),
        }
    }
    let holds = if needles.all { missing.is_empty() } else { !present.is_empty() };
    if holds != negated {
        return Vec::new();
    }

    let original = |(form, span): (usize, Range<usize>)| forms[form].0.source(answer, span);
    let unseen = |(form, needle): &(usize, String)| unseen_in(&forms[*form].1, needle);
    match (negated, needles.all || needles.texts.len() == 1) {
        (false, true) => capped(missing.into_iter().map(|(needle, sought)| {
            let message = Message::new("check.contains").with("needle", &needle);
            Finding::new(with_unseen(message, unseen(&sought))).about(needle)
        })),
        (false, false) => {
            missing.truncate(MAX_FINDINGS);
            let names: Vec<_> = missing.iter().map(|(name, _)| name).collect();
            let message =
                Message::new("check.contains-any").with_arg("needles", text::one_of(&names));
            let difference = missing.iter().find_map(|(_, sought)| unseen(sought));
            vec![Finding::new(with_unseen(message, difference))]
        }
        (true, true) if present.len() > 1 => {
            let last = present.iter().map(|(_, at)| at.clone()).max_by_key(|(_, span)| span.start);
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
