//! A call's reply as it comes in, live or replayed, and what the client had to say about it.

use leptos::prelude::*;
use reflexion_core::recipe::Named;
use reflexion_core::record::{Call, CallStatus, Ending, Path, Reply, Streaming, Wait};
use reflexion_core::text::Message;

use super::answer::plain_box;
use super::handle::Stage;
use crate::t;
use crate::widgets::{fold, note};

/// While text streams, only its end is laid out, so that a frame costs the same at any length.
const TAIL_BYTES: usize = 3000;

pub(super) fn arriving(
    Stage { session, player, .. }: Stage,
    class: &'static str,
    path: Path,
) -> AnyView {
    let finished = Memo::new(move |_| {
        let whole = session.whole.read();
        whole.turns().find(|call| call.path == path && call.status != CallStatus::Pending).cloned()
    });
    let so_far = Memo::new(move |_| match finished.read().as_ref() {
        Some(call) => {
            let text = call.reply().map_or(call.received().1, Reply::content);
            Streaming { text: tail(player.revealed(text)), ..Streaming::default() }
        }
        None => session.streaming.with(|live| Streaming {
            text: tail(&live.text),
            reasoning: if live.text.is_empty() { tail(&live.reasoning) } else { String::new() },
            wait: live.wait.clone(),
            notices: live.notices.clone(),
        }),
    });
    let is_data = move || so_far.read().text.trim_start().starts_with(['{', '[', '`']);
    let remarks = Memo::new(move |_| {
        let so_far = so_far.read();
        so_far.notices.iter().cloned().chain(so_far.wait.clone().map(countdown)).collect::<Vec<_>>()
    });

    view! {
        <div class=format!("{class} arriving") class:code=is_data dir="auto">
            <div>
                <span class="thinking">{move || so_far.read().reasoning.clone()}</span>
                {move || so_far.read().text.trim_start_matches('\n').to_owned()}
                <span class="caret" class:still=move || !player.is_busy() />
            </div>
        </div>
        <div role="status">{move || remarks.get().iter().map(|remark| note("warn", remark.to_string())).collect_view()}</div>
    }
    .into_any()
}

fn tail(text: &str) -> String {
    let start = (text.len().saturating_sub(TAIL_BYTES)..).find(|at| text.is_char_boundary(*at));
    text[start.unwrap_or_default()..].to_owned()
}

pub fn countdown(Wait { seconds, retry, retries, cause }: Wait) -> Message {
    let message = Message::new("reply.waiting").with("seconds", seconds).with("retry", retry);
    message.with("retries", retries).with_message("cause", cause)
}

/// Reasoning, folded away from the answer.
pub(super) fn reasoning(label: String, text: &str) -> Option<AnyView> {
    (!text.is_empty()).then(|| fold(label, false.into(), plain_box("answer thinking", text)))
}

/// For a call that has ended: its notices, and why it gave nothing to use, if it did not.
pub(super) fn remarks(call: &Call) -> Vec<AnyView> {
    match &call.status {
        CallStatus::Pending => Vec::new(),
        CallStatus::Failed { .. } if call.request.for_person => {
            vec![note("quiet", t("turn.missed"))]
        }
        CallStatus::Failed { halt, .. } => {
            vec![note(
                "warn",
                if halt.error.is_some() { t("reply.failed") } else { t("reply.cancelled") },
            )]
        }
        CallStatus::Replied(reply) => {
            let ending = match reply.ending {
                Ending::Complete => None,
                cut => Some(t(&format!("ending.{}", cut.name()))),
            };
            reply
                .notices
                .iter()
                .map(Message::to_string)
                .chain(ending)
                .map(|text| note("warn", text))
                .collect()
        }
    }
}
