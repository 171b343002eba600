//! An answer cut into stretches: what failed, what was checked, what changed.

use std::ops::Range;

use similar::DiffTag;
use similar::algorithms::{Capture, myers};

use super::Token;
use reflexion_core::record::Span;

/// A diff costs the square of this, on the main thread.
const MAX_CHANGED_TOKENS: usize = 1500;

/// What became of a stretch since the earlier answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edit {
    Kept,
    Added,
    Removed,
}

/// A stretch of an answer that has one look.
#[derive(Clone, Debug, PartialEq)]
pub struct Segment {
    pub text: String,
    pub edit: Edit,
    /// The first of the given marks that covers it.
    pub mark: Option<usize>,
    /// Set by [`coloured`].
    pub token: Option<Token>,
}

/// How a text differs from an earlier one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Changes {
    /// In order: where in the new text, and the old text that stood there.
    edits: Vec<(Range<usize>, String)>,
    /// The share of both texts that they have in common, from 0 to 1.
    pub likeness: f64,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.edits.is_empty()
    }
}

/// Compares word by word. Long texts that differ all over count as one replacement.
pub fn compare(old: &str, new: &str) -> Changes {
    let (old_tokens, new_tokens) = (tokens(old), tokens(new));
    let head = old_tokens.iter().zip(&new_tokens).take_while(|(a, b)| a == b).count();
    let (old_rest, new_rest) = (&old_tokens[head..], &new_tokens[head..]);
    let tail = old_rest.iter().rev().zip(new_rest.iter().rev()).take_while(|(a, b)| a == b).count();
    let (old_rest, new_rest) =
        (&old_rest[..old_rest.len() - tail], &new_rest[..new_rest.len() - tail]);
    let operations = match old_rest.len() + new_rest.len() {
        0 => Vec::new(),
        1..=MAX_CHANGED_TOKENS => {
            // The bare algorithm: the general entry points would link all the others into the page.
            let (mut found, was, is) = (Capture::new(), 0..old_rest.len(), 0..new_rest.len());
            let Ok(()) = myers::diff_deadline_raw(&mut found, old_rest, was, new_rest, is, None);
            found.ops().iter().map(|operation| operation.as_tag_tuple()).collect()
        }
        _ => vec![(DiffTag::Replace, 0..old_rest.len(), 0..new_rest.len())],
    };

    let bytes = |tokens: &[&str]| tokens.iter().map(|token| token.len()).sum::<usize>();
    let mut edits: Vec<(Range<usize>, String)> = Vec::new();
    let mut at = bytes(&new_tokens[..head]);
    for (tag, was, is) in operations {
        let (start, removed) = (at, old_rest[was].concat());
        at += bytes(&new_rest[is]);
        match edits.last_mut() {
            _ if tag == DiffTag::Equal => {}
            // A lone space between two changes would chop a rewritten phrase into confetti.
            Some((range, before)) if matches!(&new[range.end..start], "" | " ") => {
                before.extend([&new[range.end..start], &removed]);
                range.end = at;
            }
            _ => edits.push((start..at, removed)),
        }
    }
    let changed: usize = edits.iter().map(|(range, removed)| range.len() + removed.len()).sum();
    Changes { edits, likeness: 1.0 - changed as f64 / (old.len() + new.len()).max(1) as f64 }
}

/// Words, runs of white space, and single other characters. Scripts without spaces go by character.
fn tokens(text: &str) -> Vec<&str> {
    let class = |c: char| match c {
        '\u{2E80}'..='\u{9FFF}' => None,
        _ if c.is_whitespace() => Some(false),
        _ => (c.is_ascii_alphanumeric() || !c.is_ascii()).then_some(true),
    };
    let (mut tokens, mut start, mut previous) = (Vec::new(), 0, None);
    for (at, c) in text.char_indices() {
        if at > 0 && (previous.is_none() || class(c) != previous) {
            tokens.push(&text[start..at]);
            start = at;
        }
        previous = class(c);
    }
    tokens.extend((!text.is_empty()).then(|| &text[start..]));
    tokens
}

/// Cuts `text` wherever a mark or a change begins or ends. Marks that do not fit it are ignored.
pub fn marked(text: &str, marks: &[Span], changes: Option<&Changes>) -> Vec<Segment> {
    let edits = changes.map_or(&[][..], |changes| &changes.edits);
    let fits = |range: &Range<usize>| text.get(range.clone()).is_some();
    let ranges = marks.iter().map(|span| span.range()).chain(edits.iter().map(|(r, _)| r.clone()));
    let mut cuts: Vec<usize> =
        ranges.filter(fits).flat_map(|range| [range.start, range.end]).collect();
    cuts.extend([0, text.len()]);
    cuts.sort_unstable();
    cuts.dedup();

    let mut segments = Vec::new();
    for (position, &start) in cuts.iter().enumerate() {
        if let Some((_, old)) = edits.iter().find(|(r, old)| r.start == start && !old.is_empty()) {
            segments.push(Segment {
                text: old.clone(),
                edit: Edit::Removed,
                mark: None,
                token: None,
            });
        }
        let Some(&end) = cuts.get(position + 1) else { break };
        let added = edits.iter().any(|(range, _)| range.contains(&start));
        segments.push(Segment {
            text: text[start..end].to_owned(),
            edit: if added { Edit::Added } else { Edit::Kept },
            mark: marks
                .iter()
                .position(|span| fits(&span.range()) && span.range().contains(&start)),
            token: None,
        });
    }
    segments
}

/// Cuts the segments of a text again at the borders of its `tokens`, which are in order.
pub fn coloured(segments: Vec<Segment>, mut tokens: &[(Span, Token)]) -> Vec<Segment> {
    let (mut pieces, mut at) = (Vec::new(), 0);
    for segment in segments {
        if segment.edit == Edit::Removed {
            pieces.push(segment);
            continue;
        }
        let mut rest = segment.text.as_str();
        while !rest.is_empty() {
            let (length, token) = match tokens {
                [(span, _), later @ ..] if span.end <= at => {
                    tokens = later;
                    continue;
                }
                [(span, token), ..] if span.start <= at => (span.end - at, Some(*token)),
                [(span, _), ..] => (span.start - at, None),
                [] => (rest.len(), None),
            };
            let (text, after) = rest.split_at_checked(length).unwrap_or((rest, ""));
            pieces.push(Segment { text: text.to_owned(), token, ..segment });
            (rest, at) = (after, at + text.len());
        }
    }
    pieces
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn draw(old: &str, new: &str, marks: &[Span]) -> String {
        let drawn = marked(new, marks, Some(&compare(old, new))).into_iter().map(|segment| {
            let text =
                if segment.mark.is_some() { format!("~{}~", segment.text) } else { segment.text };
            match segment.edit {
                Edit::Kept => text,
                Edit::Added => format!("[+{text}]"),
                Edit::Removed => format!("[-{text}]"),
            }
        });
        drawn.collect()
    }

    #[test]
    fn changes_and_failures_show_together() {
        let (old, new) = (r#"{"id": "19", "s": "no"}"#, r#"{"id": 19, "s": "no"}"#);
        assert_eq!(draw(old, new, &[(16..20).into()]), r#"{"id": [-"]19[-"], "s": ~"no"~}"#);
        assert_eq!(draw("a big red dog", "a small blue dog", &[]), "a [-big red][+small blue] dog");
        assert_eq!(draw("今日は雨", "今日は晴", &[]), "今日は[-雨][+晴]");
    }

    #[test]
    fn marks_from_a_damaged_file_are_ignored() {
        let marks =
            [Span { start: 1, end: 2 }, Span { start: 3, end: 0 }, Span { start: 0, end: 99 }];
        assert_eq!(draw("한", "한", &marks), "한");
    }

    #[test]
    fn a_small_change_in_a_long_text_is_still_found() {
        let filler = "word ".repeat(5000);
        let changes = compare(&format!("{filler}old {filler}"), &format!("{filler}new {filler}"));
        assert_eq!(changes.edits, [(25000..25003, "old".to_owned())]);
        assert_eq!(compare(&filler, &"other\n".repeat(5000)).likeness, 0.0);
    }

    proptest! {
        #[test]
        fn both_texts_can_be_read_back(old in "[ab é,雨\n]{0,24}", new in "[ab é,雨\n]{0,24}") {
            let segments = marked(&new, &[], Some(&compare(&old, &new)));
            let without = |edit| -> String {
                segments.iter().filter(|s| s.edit != edit).map(|s| s.text.as_str()).collect()
            };
            prop_assert_eq!((without(Edit::Added), without(Edit::Removed)), (old, new));
        }
    }
}
