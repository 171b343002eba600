//! The dialog that connects a model.

use leptos::prelude::*;
use reflexion_core::connection::Preset;

use super::form::Form;
use super::state::connector;
use super::transfer::Transfer;
use super::{in_page, server};
use crate::browser::sign_in;
use crate::browser::workers::runner;
use crate::later::{Frame, later};
use crate::t;
use crate::widgets::{modal, toggle};

/// What a sign-in came back with, until the dialog takes it.
type Back = StoredValue<Option<sign_in::Return>>;

/// Mounted once, above every view.
pub fn overlay(presenting: RwSignal<bool>, is_running: Signal<bool>) -> AnyView {
    let (connector, transfer) = (connector(), Transfer::new());
    let back = StoredValue::new(sign_in::is_pending().then(sign_in::Return::take).flatten());
    if back.read_value().is_some() {
        connector.open();
    }
    let open = move || {
        let frame = Frame::dialog(move || connector.close());
        later!(dialog(transfer: Transfer, is_running: Signal<bool>, back: Back), frame)
    };
    // It holds a key, so it waits for the end of a presentation.
    (move || (connector.is_open() && !presenting.get()).then(open)).into_any()
}

/// Each side has a form of its own, so that a look at the other loses nothing.
fn dialog(transfer: Transfer, is_running: Signal<bool>, back: Back) -> AnyView {
    let back = back.write_value().take();
    runner::warm_up();
    let connector = connector();
    let saved = connector.connection.get_untracked();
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
        true => untrack(|| in_page::view(local, transfer)),
        false => untrack(|| server::view(remote, is_running)),
    };
    let body = view! {
        <div class="connect-sides segmented">
            {side(t("weights.server"), false)}
            {side(Preset::InPage.label(), true)}
        </div>
        {shown}
    };
    modal("connect", t("connect.title"), move || connector.close(), body.into_any())
}
