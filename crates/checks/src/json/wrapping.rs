//! What stands around the JSON in an answer: a code fence, other text, or both.

use std::ops::Range;

use reflexion_core::matching::report::quote;
use reflexion_core::record::Finding;
use reflexion_core::text::{Message, trimmed};

const FENCE_MARKS: [char; 2] = ['`', '~'];

pub(crate) fn is_fence(rest: &str) -> bool {
    rest.starts_with("```") || rest.starts_with("~~~")
}

/// The inside of the first code fence, whether or not it is closed.
pub(crate) fn first_fenced(answer: &str) -> Option<Range<usize>> {
    let fence = answer.find("```")?;
    let start = fence + answer[fence..].find('\n')?;
    let end = answer[start..].find("\n`").map_or(answer.len(), |length| start + length);
    Some(trimmed(answer, start..end))
}

/// Each range is empty when there is no such thing.
pub struct Wrapping {
    pub before: Range<usize>,
    pub fence: Range<usize>,
    pub after: Range<usize>,
}

impl Wrapping {
    pub fn around(answer: &str, json: &Range<usize>) -> Self {
        let lead = answer[..json.start].trim_end();
        let marked = lead.trim_end_matches(|c: char| c.is_ascii_alphanumeric());
        let marked = marked.trim_end_matches(' ');
        let unmarked = marked.trim_end_matches(FENCE_MARKS);
        let is_fenced = marked.len() - unmarked.len() >= 2 || lead.ends_with('`');
        let fence = if is_fenced { unmarked.len() } else { lead.len() }..lead.len();

        let tail = answer[json.end..].trim_start();
        let tail = if is_fenced { tail.trim_start_matches(FENCE_MARKS) } else { tail };
        Self {
            before: trimmed(answer, 0..fence.start),
            after: trimmed(answer, answer.len() - tail.len()..answer.len()),
            fence,
        }
    }

    /// For a check that allows it.
    pub fn note(&self) -> Option<Message> {
        if !self.fence.is_empty() {
            Some(Message::new("check.json.note.fence"))
        } else if !self.before.is_empty() || !self.after.is_empty() {
            Some(Message::new("check.json.note.prose"))
        } else {
            None
        }
    }

    /// For a check that does not.
    pub fn findings(self, answer: &str) -> Vec<Finding> {
        let parts = [
            (Message::new("check.json.text-before"), self.before),
            (Message::new("check.json.fence"), self.fence),
            (Message::new("check.json.text-after"), self.after),
        ];
        let present = parts.into_iter().filter(|(_, span)| !span.is_empty());
        let finding = |(message, span): (Message, Range<usize>)| {
            Finding::new(message.with("found", quote(&answer[span.clone()]))).at(span)
        };
        present.map(finding).collect()
    }
}
