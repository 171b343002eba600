//! The dialog that connects a model.

mod form;
mod in_page;
mod parts;
mod server;
mod transfer;

use leptos::prelude::*;
use reflexion_core::connection::Preset;

use super::state::{App, Intent, app};
use super::t;
use super::widgets::{modal, toggle};
use crate::browser::sign_in;
use crate::browser::workers::runner;
use form::Form;
use transfer::Transfer;

pub fn dialog() -> AnyView {
    let (app, transfer) = (app(), Transfer::new());
    let back = StoredValue::new(sign_in::is_pending().then(sign_in::Return::take).flatten());
    if back.read_value().is_some() {
        app.connecting.set(Some(Intent::Connect));
    }
    let open = move |intent| {
        let body = body(app, intent, transfer, back.write_value().take());
        modal("connect", t("connect.title"), move || app.connecting.set(None), body)
    };
    // It holds a key, so it waits for the end of a presentation.
    (move || app.connecting.get().filter(|_| !app.presenting.get()).map(open)).into_any()
}

/// Each side has a form of its own, so that a look at the other loses nothing.
fn body(app: App, intent: Intent, transfer: Transfer, back: Option<sign_in::Return>) -> AnyView {
    runner::warm_up();
    let saved = app.connection.get_untracked();
    let usual = if back.is_some() { Preset::OpenRouter } else { Preset::OpenAi };
    let own = saved.clone().filter(|saved| saved.preset() == Preset::InPage);
    let other = saved.filter(|saved| own.is_none() && (back.is_none() || saved.preset() == usual));
    let is_in_page = RwSignal::new(back.is_none() && (own.is_some() || transfer.is_under_way()));
    let (remote, local) =
        (Form::new(other, usual.base_url()), Form::new(own, Preset::InPage.base_url()));
    if let Some(back) = back {
        remote.finish_signing_in(back);
    }
    let side =
        |label, here| toggle(label, move || is_in_page.get() == here, move || is_in_page.set(here));
    let shown = move || match is_in_page.get() {
        true => untrack(|| in_page::view(app, intent, local, transfer)),
        false => untrack(|| server::view(app, intent, remote)),
    };
    view! {
        <div class="connect-sides segmented">
            {side(t("weights.server"), false)}
            {side(Preset::InPage.label(), true)}
        </div>
        {shown}
    }
    .into_any()
}
