//! ReAct's thoughts, actions and observations.

use leptos::prelude::*;
use reflexion_core::record::{CallStatus, Move, Role};
use reflexion_core::text::Message;

use super::calls::{asking, calls_of};
use crate::stage::card::Card;
use crate::stage::parts::{labelled_link, part};
use crate::t;
use crate::widgets::{Icon, list};

pub(super) fn moves(card: Card) -> AnyView {
    let count = Memo::new(move |_| card.trial.read().own_calls(Role::Actor).count());
    let rows = list(move || (0..count.get()).collect(), move |at| row(card, at));
    part(
        "actor",
        t("moves.title"),
        ().into_any(),
        view! { <ol class="turns moves">{rows}</ol> }.into_any(),
    )
}

pub(super) fn row(card: Card, at: usize) -> AnyView {
    let made = Memo::new(move |_| card.trial.read().work.moves.get(at).cloned());
    let calls = calls_of(card, format!("move/{}", at + 1));
    let number = move || {
        let call = calls.read().last().cloned()?;
        let label = (at + 1).to_string();
        Some(match call.request.messages.is_empty() {
            true => view! { <span class="move-number"><span>{label}</span></span> }.into_any(),
            false => {
                let link = labelled_link(card, &call, label);
                view! { <span class="move-number" title=t("trial.see-prompt")>{link}</span> }
                    .into_any()
            }
        })
    };
    let content = move || match made.get() {
        Some(made) => said(&made),
        None => {
            let ended = move || {
                calls
                    .read()
                    .last()
                    .filter(|call| call.status != CallStatus::Pending)
                    .map(|call| call.received().1.to_owned())
            };
            (
                move || ended().map(|text| view! { <p class="thought">{text}</p> }),
                asking(card, calls),
            )
                .into_any()
        }
    };
    view! { <li>{number}<div>{content}</div></li> }.into_any()
}

fn said(Move { thought, action, observation, refused, room }: &Move) -> AnyView {
    // The list of commands would bury the news. The prompt has it.
    let choices = room
        .as_ref()
        .map(|room| Message::new("room.choices").with("choices", room.choices.join("; ")));
    let news = choices
        .and_then(|choices| observation.strip_suffix(&choices.to_string()))
        .unwrap_or(observation);
    let tone = if *refused {
        "warn"
    } else if room.as_ref().is_some_and(|room| room.done) {
        "good"
    } else {
        "quiet"
    };
    let line = |class: String, label: String, icon: Option<Icon>, text: &str| {
        (!text.is_empty()).then(|| view! { <p class=class dir="auto">{icon.map(Icon::view)}<span class="unseen">{label}</span><span>{text.to_owned()}</span></p> })
    };
    (
        line("thought".into(), t("moves.thought"), None, thought),
        line("action".into(), t("moves.action"), Some(Icon::Play), action),
        line(
            format!("observation {tone}"),
            t("moves.observation"),
            refused.then_some(Icon::Warning),
            news,
        ),
    )
        .into_any()
}
