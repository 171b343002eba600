//! The verdict of a `household` check: the answer is played again, in the room of the check's seed.

use super::episode::{Ending, Episode};
use crate::matching::report::{marked, quote};
use crate::recipe::Chore;
use crate::record::{FailureClass, Finding};
use crate::text::{Message, trimmed};

/// What is wrong with `answer`, which is a command a line.
pub fn findings(answer: &str, chore: Chore, negated: bool) -> Vec<Finding> {
    let (episode, mut start) = (Episode::replay(chore, answer), 0);
    let lines = answer.split_inclusive('\n').map(|line| {
        start += line.len();
        trimmed(answer, start - line.len()..start)
    });
    let spans: Vec<_> = lines.filter(|span| !span.is_empty()).take(episode.actions()).collect();
    let last = spans.last().cloned().unwrap_or_default();
    let ending = match (episode.ending(), negated) {
        (Some(Ending::Done), true) => return vec![Finding::new(Message::new("household.done"))],
        (Some(Ending::Done), _) | (_, true) => return Vec::new(),
        (Some(Ending::Stuck), _) => {
            Message::new("household.stuck").with("action", quote(&answer[last.clone()]))
        }
        (Some(Ending::OutOfActions), _) => {
            Message::new("household.out-of-actions").with("count", chore.actions)
        }
        (Some(Ending::GaveUp) | None, _) => Message::new("household.unfinished"),
    };
    let told = |class: FailureClass| Message::new(&class.code()).with_message("ending", ending);
    vec![match episode.slips.first() {
        Some(slip) => {
            let span = spans[slip.action].clone();
            let message = told(FailureClass::Hallucination).with("n", slip.action + 1);
            let message = message.with("action", quote(&answer[span.clone()]));
            marked(message.with("observation", &slip.observation), span)
        }
        None => marked(told(FailureClass::InefficientPlanning), last),
    }]
}
