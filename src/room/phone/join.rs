//! The form that lets someone in. Until it is sent, the page connects to nothing.

use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use reflexion_core::text::Message;
use web_sys::Url;

use super::seat::Seat;
use crate::t;
use crate::widgets::{hint, labelled, note};

pub(super) fn form(seat: Seat) -> AnyView {
    let problem = RwSignal::new(None::<Message>);
    let join = move |event: SubmitEvent| {
        event.prevent_default();
        problem.set(seat.join().err());
    };
    let typed = move |event| {
        seat.typed_name.set_value(event_target_value(&event));
        problem.set(None);
    };
    let name = labelled("", t("hand-in.name"), |id| {
        view! {
            <input
                id=id
                type="text"
                dir="auto"
                autocomplete="nickname"
                enterkeyhint="go"
                aria-describedby="name-problem"
                aria-invalid=move || problem.read().is_some().to_string()
                prop:value=seat.typed_name.get_value()
                on:input=typed
            />
        }
        .into_any()
    });
    // The address may hold a password, which the server's name leaves out.
    let server = seat.invitation.read_value().relay.address().and_then(|it| Url::new(it).ok());
    let server = server.map(|url| Message::new("phone.join-through").with("host", url.host()));

    view! {
        <form class="joining card" on:submit=join>
            <h2>{t("phone.join-title")}</h2>
            {name}
            <div class="problems" id="name-problem" role="alert">
                {move || problem.get().map(|problem| note("bad", problem.to_string()))}
            </div>
            <button type="submit" class="primary">{t("phone.join")}</button>
            {hint(t("phone.join-hint"))}
            {server.map(|server| hint(server.to_string()))}
        </form>
    }
    .into_any()
}
