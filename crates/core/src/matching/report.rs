//! What the findings of every check share: how text is quoted and how many are shown.

use std::ops::Range;

use super::finding::Finding;
use crate::text::{self, Message};

pub const MAX_FINDINGS: usize = 20;
/// Characters shown of a piece of the answer.
pub const EXCERPT: usize = 60;
/// Characters shown of what a check asks for, which a model needs in full to get it right.
pub const WANTED: usize = 200;

/// The first findings and a count of the rest, which are never worded.
pub fn capped(findings: impl ExactSizeIterator<Item = Finding>) -> Vec<Finding> {
    let omitted = findings.len().saturating_sub(MAX_FINDINGS);
    findings.take(MAX_FINDINGS).chain(more(omitted)).collect()
}

pub fn more(omitted: usize) -> Option<Finding> {
    (omitted > 0).then(|| Finding::new(Message::new("check.more").with("count", omitted)))
}

/// A finding at `range`, or at no place if that is empty and so could not be shown.
pub fn marked(message: Message, range: Range<usize>) -> Finding {
    if range.is_empty() { Finding::new(message) } else { Finding::new(message).at(range) }
}

/// A piece of the answer in quotes.
pub fn quote(text: &str) -> String {
    quote_within(text, EXCERPT)
}

/// Text from the check in quotes.
pub(crate) fn quote_wanted(text: &str) -> String {
    quote_within(text, WANTED)
}

/// Line breaks are spelled out, since a finding is one line.
fn quote_within(text: &str, limit: usize) -> String {
    let short = text::excerpt(text, limit);
    format!("\"{}\"", short.replace('\n', "\\n").replace('\r', "\\r").replace('\t', "\\t"))
}

/// The failure of a `not-equals`, of text or of JSON.
pub fn is_equal(answer: &str) -> Finding {
    marked(Message::new("check.not.equals").with("found", quote(answer)), 0..answer.len())
}
