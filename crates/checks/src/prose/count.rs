//! `word-count` and `char-count`.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use crate::report::marked;
use reflexion_core::recipe::Bounds;
use reflexion_core::record::Finding;
use reflexion_core::text::{Message, trimmed};

pub fn words(answer: &str, bounds: Bounds, negated: bool) -> Vec<Finding> {
    judge(super::words::spans(answer), Message::new("check.count.words"), bounds, negated)
}

/// White space around the answer does not count: nobody sees it, and servers add it.
pub fn characters(answer: &str, bounds: Bounds, negated: bool) -> Vec<Finding> {
    let all = trimmed(answer, 0..answer.len());
    let graphemes = answer[all.clone()].grapheme_indices(true);
    let spans = graphemes.map(|(at, it)| all.start + at..all.start + at + it.len());
    judge(spans, Message::new("check.count.characters"), bounds, negated)
}

fn judge(
    spans: impl Iterator<Item = Range<usize>>,
    unit: Message,
    Bounds { min, max }: Bounds,
    negated: bool,
) -> Vec<Finding> {
    let (least, most) = (min.unwrap_or(0), max.unwrap_or(usize::MAX));
    let mut count = 0;
    let mut excess = 0..0;
    for span in spans {
        if count >= most {
            excess = if count == most { span.start } else { excess.start }..span.end;
        }
        count += 1;
    }
    if (least..=most).contains(&count) != negated {
        return Vec::new();
    }
    let message = match (negated, min, max) {
        (false, ..) if min == max => Message::new("check.count.exactly").with("limit", most),
        (false, ..) if count < least => Message::new("check.count.at-least").with("limit", least),
        (false, ..) => Message::new("check.count.at-most").with("limit", most),
        (true, ..) if min == max => Message::new("check.not.count.exactly"),
        (true, _, None) => Message::new("check.not.count.at-least").with("limit", least),
        (true, None | Some(0), _) => Message::new("check.not.count.at-most").with("limit", most),
        (true, ..) => Message::new("check.not.count.between").with("min", least).with("max", most),
    };
    vec![marked(message.with_message("found", unit.with("count", count)), excess)]
}
