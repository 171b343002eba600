//! ReAct's thoughts, actions and observations, and the person's own move.

use leptos::html;
use leptos::prelude::*;
use reflexion_core::record::{Advice, Call, CallStatus, Move, Next, Role};
use reflexion_core::text::Message;

use super::super::parts::{labelled_link, part};
use super::super::trial::Card;
use super::super::unsent::Reply;
use super::{asking, calls_of};
use crate::state::Session;
use crate::t;
use crate::widgets::{Icon, button, hint, labelled, list};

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
        Some(labelled_link(card, &call, (at + 1).to_string()))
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
    view! { <li><span class="move-number" title=t("trial.see-prompt")>{number}</span><div>{content}</div></li> }.into_any()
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

pub fn move_form(session: Session, call: &Call) -> AnyView {
    let room =
        session.whole.with_untracked(|run| run.trial(call.path.trial()?)?.work.room().cloned());
    let reply = Reply::to(session, &call.path);
    let send = move |text: String| reply.send(Advice { text, next: Next::GoOn });
    let input = NodeRef::<html::Input>::new();
    Effect::new(move || {
        // The person may be playing on the map, or on a phone whose keyboard would cover it.
        let busy = document()
            .active_element()
            .is_some_and(|at| at.matches("input, textarea, .room *") == Ok(true));
        let by_touch = window()
            .match_media("(pointer: coarse)")
            .ok()
            .flatten()
            .is_some_and(|query| query.matches());
        input.get().filter(|_| !busy && !by_touch).inspect(|input| _ = input.focus());
    });
    let submit = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        Some(reply.text()).filter(|text| !text.trim().is_empty()).map(send);
    };
    let field = labelled("", t("moves.yours"), |id| {
        let typed = move |event| reply.typed(event_target_value(&event));
        view! { <input id=id type="text" autocomplete="off" autocapitalize="none" node_ref=input prop:value=reply.text() on:input=typed /> }.into_any()
    });
    let help = match room {
        Some(room) => {
            let here = room.choices.iter().filter(|choice| !choice.starts_with("go to ")).cloned();
            let choice = |text: String| button("", None, text.clone(), move || send(text.clone()));
            let choices = here.chain(["give up".to_owned()]).map(choice).collect_view();
            view! { <div class="choices" lang="en">{choices}</div> {hint(t("moves.room-help"))} }
                .into_any()
        }
        None => {
            let task = session.task.get_untracked().map(|task| task.prompt);
            (task.map(|task| view! { <p class="thought">{task}</p> }), hint(t("moves.desk-help")))
                .into_any()
        }
    };
    view! {
        <form class="turn move-form" on:submit=submit>
            <div class="beside">{field}<button class="primary">{t("turn.send")}</button></div>
            {help}
        </form>
    }
    .into_any()
}
