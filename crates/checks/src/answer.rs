//! The part of a reply that a check grades: all but the model's reasoning.

use reflexion_core::recipe::{Check, json};
use reflexion_core::record::{Span, Verdict};
use reflexion_core::text::reasoning::{Answer, names_a_marker};

/// Whether `check` is about the markers themselves, as `contains: <thinking>` is.
pub fn wants_markers(check: &Check) -> bool {
    !check.kind.is_json() && !check.kind.takes_tests() && names_a_marker(&json::write(&check.value))
}

pub fn graded(reply: &str, check: &Check) -> Answer {
    let answer = Answer::of(reply);
    if answer.text.len() < reply.len() && wants_markers(check) {
        return Answer::whole(reply);
    }
    answer
}

/// A verdict on `answer`, with its spans moved to where they are in the reply.
pub fn placed(mut verdict: Verdict, answer: &Answer) -> Verdict {
    if answer.is_partial && !answer.text.is_empty() {
        verdict.used.get_or_insert((0..answer.text.len()).into());
    }
    let spans = verdict.findings.iter_mut().map(|finding| &mut finding.span);
    for span in spans.chain([&mut verdict.used]).flatten() {
        *span = Span::from(answer.place(span.range()));
    }
    verdict
}
