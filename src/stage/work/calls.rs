//! The calls that one step of the actor's took.

use leptos::prelude::*;
use reflexion_core::record::{Call, CallStatus};

use crate::stage::card::Card;
use crate::stage::parts::{labelled_link, prompt_link, under_way};
use crate::stage::reply;
use crate::t;
use crate::widgets::note;

/// The actor's calls directly under `step` of the card's trial, such as `round/1`.
pub(super) fn calls_of(card: Card, step: String) -> Memo<Vec<Call>> {
    let prefix = format!("trial/{}/{step}/call/", card.number);
    Memo::new(move |_| {
        let trial = card.trial.read();
        trial.calls.iter().filter(|call| call.path.as_str().starts_with(&prefix)).cloned().collect()
    })
}

pub(super) fn last_prompt(card: Card, calls: Memo<Vec<Call>>) -> AnyView {
    (move || calls.read().last().map(|call| prompt_link(card, call))).into_any()
}

/// The replies that had to be asked for again, and the one under way.
pub(super) fn asking(card: Card, calls: Memo<Vec<Call>>) -> AnyView {
    let content = move || {
        let calls = calls.get();
        let (last, earlier) = calls.split_last()?;
        let again = earlier.iter().map(|call| {
            view! { <div class="asked-again">{note("warn", t("work.asked-again"))} {labelled_link(card, call, t("work.see-reply"))}</div> }
        });
        let last = match last.status {
            CallStatus::Pending => under_way(card, "answer", last.clone()),
            _ => (reply::reasoning(t("trial.reasoning"), last.received().0), reply::remarks(last))
                .into_any(),
        };
        Some((again.collect_view(), last))
    };
    content.into_any()
}
