//! What keeps the room from working, and the press that mends it.

use leptos::prelude::*;
use reflexion_core::text::Message;
use reflexion_room::host::Pause;

use super::{Desk, Dialog};
use crate::browser::share;
use crate::connect::connector;
use crate::room::relay::State;
use crate::widgets::{Icon, button, fold, hint};
use crate::{focus, t};

pub fn alarms(desk: Desk) -> AnyView {
    let hosting = desk.hosting;
    let state = Memo::new(move |_| hosting.relay.get());
    let pause = Memo::new(move |_| hosting.pause.get());
    let is_empty = Memo::new(move |_| hosting.people.read().is_empty());
    let connector = connector();

    let relay = move || {
        let State::Down(cause) = state.get() else { return None };
        let more = match is_empty.get() {
            true => button("", Some(Icon::Left), t("teacher.to-setup"), move || hosting.close()),
            false => hint(t("teacher.relay-meanwhile")),
        };
        Some(alarm("bad", Icon::Warning, cause.to_string(), more))
    };
    let paused = move || {
        let go_on =
            button("", Some(Icon::Play), t("teacher.go-on"), move || hosting.set_paused(false));
        // A server's own words may quote a request.
        let why = |cause: Message| fold(t("teacher.why"), false.into(), hint(cause.to_string()));
        Some(match pause.get()? {
            Pause::Teacher => alarm("quiet", Icon::Pause, t("teacher.paused"), go_on),
            Pause::Spent => {
                let raise = move || desk.dialog.set(Some(Dialog::Limits));
                let raise = button("", None, t("teacher.raise"), raise);
                alarm("warn", Icon::Pause, t("teacher.paused-spent"), raise)
            }
            Pause::Model(cause) => {
                let mend =
                    button("", Some(Icon::Plug), t("connect.change"), move || connector.open());
                let more = (why(cause), mend, go_on).into_any();
                alarm("bad", Icon::Warning, t("teacher.paused-model"), more)
            }
            Pause::Storage(cause) => alarm(
                "bad",
                Icon::Warning,
                t("teacher.paused-storage"),
                (why(cause), go_on).into_any(),
            ),
        })
    };
    let unreachable = move || {
        let link = desk.link.get().filter(|_| is_empty.get())?;
        let origin = window().location().origin().ok().filter(|_| share::is_local())?;
        let command = view! { <code>"npm start -- --host"</code> };
        link.starts_with(&format!("{origin}/")).then(|| {
            view! { <p class="only-here warn">{Icon::Warning.view()}<span>{t("teacher.loopback")}" "{t("teacher.loopback-open")}" "{command}</span></p> }
        })
    };
    view! { <div class="alarms" role="status">{relay}{paused}{unreachable}</div> }.into_any()
}

fn alarm(tone: &'static str, icon: Icon, said: String, more: AnyView) -> AnyView {
    // Its button goes with it.
    on_cleanup(|| request_animation_frame(focus::keep_in_view));
    view! { <div class=format!("alarm {tone}")>{icon.view()}<p>{said}</p>{more}</div> }.into_any()
}
