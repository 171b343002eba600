//! Caps on a model that reasons. A server's cap counts reasoning, so one that is meant for the
//! answer alone is sent as it is until the model is seen to reason, and with room on top after that.

use super::{Client, Turn};
use crate::openai::complaint::Complaint;
use crate::openai::diagnosis::Fault;
use crate::openai::quirks::has_reasoned;
use crate::openai::{Transport, mentions};
use reflexion_core::Clock;
use reflexion_core::connection::DiagnosisKind;
use reflexion_core::record::{Ending, Progress, Reply, Request, Usage};
use reflexion_core::text::Message;

/// Tokens for reasoning. A server that refuses so many is asked for half, down to the least.
pub(super) const REASONING_ROOM: u32 = 16_384;
const LEAST_ROOM: u32 = 1024;

/// How models begin to reason. Where the template opened the reasoning, nothing else shows it
/// until it closes.
const OPENINGS: [&str; 9] = [
    "Okay, ",
    "Alright, ",
    "Hmm",
    "We need to ",
    "We are ",
    "The user ",
    "First, the user ",
    "Let me think",
    "Thinking Process",
];

impl<T: Transport, C: Clock> Client<T, C> {
    pub(super) async fn call_with_room(
        &self,
        request: &Request,
        progress: &dyn Fn(Progress),
        turn: Turn<'_>,
    ) -> Result<Reply, Fault> {
        let habits = self.habits(&request.model);
        let all = request.max_tokens;
        let Some(answer) = request.max_answer_tokens.filter(|it| all.is_none_or(|all| *it < all))
        else {
            let request = Request { max_answer_tokens: None, ..request.clone() };
            return Ok(with_cause(self.call(&request, true, progress, turn).await?, all));
        };
        let known = habits.room.get();
        let (mut room, mut spent) = (known.unwrap_or(0), None);
        loop {
            let cap = if room == 0 { answer } else { all.unwrap_or(answer.saturating_add(room)) };
            let max_answer_tokens = (room > 0).then_some(answer);
            let capped = Request { max_tokens: Some(cap), max_answer_tokens, ..request.clone() };
            let mut reply = match self.call(&capped, true, progress, turn).await {
                Err(Fault::Said(it)) if room > LEAST_ROOM && all.is_none() && is_too_much(&it) => {
                    room /= 2;
                    continue;
                }
                reply => reply?,
            };
            let needs_room = match reply.ending {
                Ending::Length => {
                    has_reasoned(&reply)
                        || went_to_reasoning(&reply, Some(cap))
                        || (known.is_none() && begins_to_reason(&reply.text))
                }
                // Groq reports a call to a tool that never began as one that failed.
                _ => reply.ending == Ending::Complete && reply.content().is_empty(),
            };
            if room == 0 && needs_room {
                (room, spent) = (REASONING_ROOM, Some(reply));
                progress(Progress::Reset);
                progress(Progress::Notice(more_room(answer)));
                continue;
            }
            if has_reasoned(&reply) || spent.as_ref().is_some_and(|it| it.content().is_empty()) {
                habits.room.set(Some(if room > 0 { room } else { REASONING_ROOM }));
            } else if spent.is_some() {
                habits.room.set(Some(0));
            }
            reply = with_cause(reply, Some(cap));
            return Ok(match spent {
                Some(spent) => after(spent, reply, more_room(answer)),
                None => reply,
            });
        }
    }
}

fn more_room(cap: u32) -> Message {
    Message::new("client.notice.more-room").with("cap", cap)
}

fn is_too_much(complaint: &Complaint) -> bool {
    let words = format!("{} {}", complaint.param, complaint.words());
    complaint.kind() == DiagnosisKind::TooLarge
        || (!complaint.passes() && mentions(&words, &["max_tokens", "max_completion_tokens"]))
}

fn begins_to_reason(text: &str) -> bool {
    OPENINGS.iter().any(|opening| text.trim_start().starts_with(opening))
}

/// Whether a reply that the server cut off was more reasoning than answer or, with no cap, all of it.
fn went_to_reasoning(reply: &Reply, cap: Option<u32>) -> bool {
    let (answer, usage) = (reply.content().len(), reply.usage.unwrap_or_default());
    let written = usage.completion.unwrap_or(0);
    let Some(cap) = cap else { return answer == 0 };
    // No token is shorter than a byte, so these were spent out of sight.
    let is_hidden = written >= cap && written as usize > 2 * answer;
    answer == 0
        || reply.reasoning.len() > answer
        || usage.reasoning.is_some_and(|reasoning| reasoning > written / 2)
        || is_hidden
}

fn with_cause(mut reply: Reply, cap: Option<u32>) -> Reply {
    // Without a finish reason, it was the answer's own cap that ended it.
    if reply.ending == Ending::Length
        && reply.finish_reason.is_some()
        && went_to_reasoning(&reply, cap)
    {
        reply.ending = Ending::Reasoning;
    }
    reply
}

/// `reply`, with the tokens and the time of the one that was `spent` before it.
fn after(spent: Reply, mut reply: Reply, notice: Message) -> Reply {
    if let (Some(first), Some(then)) = (spent.usage, reply.usage) {
        let sum = |a: Option<u32>, b: Option<u32>| Some(a?.saturating_add(b?));
        reply.usage = Some(Usage {
            total: first.total.saturating_add(then.total),
            prompt: sum(first.prompt, then.prompt),
            completion: sum(first.completion, then.completion),
            reasoning: sum(first.reasoning, then.reasoning).or(then.reasoning),
            cost: first.cost.zip(then.cost).map(|(first, then)| first + then),
        });
    }
    reply.first_token_ms = spent.first_token_ms;
    reply.total_ms = reply.total_ms.saturating_add(spent.total_ms);
    reply.notices.insert(0, notice);
    reply
}
