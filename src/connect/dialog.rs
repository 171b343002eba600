//! The dialog that connects a model.

use leptos::prelude::*;
use reflexion_core::connection::{Connection, Preset};
use reflexion_core::recipe::Named;

use super::form::{Form, Subject};
use super::state::connector;
use super::transfer::Transfer;
use super::{in_page, review, saved, server};
use crate::browser::sign_in;
use crate::browser::storage::connections;
use crate::browser::workers::runner;
use crate::later::{Frame, later};
use crate::widgets::{modal, note, toggle};
use crate::{room, t};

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

fn dialog(transfer: Transfer, is_running: Signal<bool>, back: Back) -> AnyView {
    runner::warm_up();
    let (connector, all) = (connector(), saved::all(connector()));
    let asked = connector.asked();
    let named = asked.about.and_then(|name| all.iter().find(|one| one.answers_to(&name)));
    let first = match back.read_value().is_some() {
        true => signed_in_for(&all),
        false => named
            .or(all.first())
            .map_or(Subject::New(None), |it| Subject::Saved(it.base_url.clone())),
    };
    // `None` while the person is shown the connections that a recipe names.
    let subject = RwSignal::new(Some(first).filter(|_| asked.models.is_empty()));
    let title = match subject.read_untracked().is_some() {
        true => t("connect.title"),
        false => t("connections.review-title"),
    };
    let shown = Memo::new(move |_| subject.get());
    let is_review = Memo::new(move |_| shown.read().is_none());
    let top = move || match is_review.get() {
        true => untrack(|| review::view(connector, subject)),
        false => untrack(|| saved::view(connector, subject)),
    };
    let forms = move || shown.get().map(|it| untrack(|| sides(it, transfer, is_running, back)));
    let for_room = || {
        let said =
            || view! { <div class="dialog-body">{note("quiet", t("connect.for-room"))}</div> };
        room::is_open().then(said)
    };
    modal("connect", title, move || connector.close(), (for_room, top, forms).into_any())
}

/// OpenRouter's own if there is one, and else the one that was in the dialog when the page left.
fn signed_in_for(all: &[Connection]) -> Subject {
    let edited = connections::take_edited();
    let own = all.iter().find(|one| one.base_url == Preset::OpenRouter.base_url());
    let saved = own.or(all.iter().find(|one| edited.as_ref().is_none_or(|it| *it == one.base_url)));
    saved.map_or(Subject::New(None), |one| Subject::Saved(one.base_url.clone()))
}

/// Each side has a form of its own, so that a look at the other loses nothing.
fn sides(subject: Subject, transfer: Transfer, is_running: Signal<bool>, back: Back) -> AnyView {
    let back = back.write_value().take();
    let mut others = saved::all(connector());
    let at = others.iter().position(|one| Some(one.base_url.as_str()) == subject.base_url());
    let saved = at.map(|at| others.remove(at));
    // A recipe's name for it was most likely suggested by a preset.
    let is_meant = |preset: &&Preset| {
        subject == Subject::New(Some(Connection::suggested_name(preset.base_url(), &[])))
    };
    let meant = Preset::ALL.iter().find(is_meant).copied();
    let is_free = |preset: &Preset| others.iter().all(|one| one.base_url != preset.base_url());
    let usual = match meant.filter(|preset| *preset != Preset::InPage) {
        _ if back.is_some() => Preset::OpenRouter,
        // Or the form would open with the key of another connection.
        meant => Some(meant.unwrap_or(Preset::OpenAi)).filter(is_free).unwrap_or(Preset::Custom),
    };
    let own = saved.clone().filter(|saved| saved.preset() == Preset::InPage);
    let other = saved.filter(|saved| own.is_none() && (back.is_none() || saved.preset() == usual));
    let is_own = own.is_some() || meant == Some(Preset::InPage) || transfer.is_under_way();
    let is_in_page = RwSignal::new(back.is_none() && is_own);
    let remote = Form::new(subject.clone(), others.clone(), other, usual.base_url());
    let local = Form::new(subject, others, own, Preset::InPage.base_url());
    if let Some(back) = back {
        remote.finish_signing_in(back);
    }
    let side =
        |label, here| toggle(label, move || is_in_page.get() == here, move || is_in_page.set(here));
    let shown = move || match is_in_page.get() {
        true => untrack(|| in_page::view(local, transfer)),
        false => untrack(|| server::view(remote, is_running)),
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
