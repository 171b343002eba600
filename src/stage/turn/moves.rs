//! The person's own move, where ReAct's would be.

use leptos::html;
use leptos::prelude::*;
use reflexion_core::record::{Advice, Call, Next};

use crate::stage::session::Session;
use crate::stage::unsent::Reply;
use crate::t;
use crate::widgets::{button, hint, labelled};

pub(super) fn form(session: Session, call: &Call) -> AnyView {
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
