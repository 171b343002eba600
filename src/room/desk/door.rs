//! The way in: the QR code, and how many have taken it.

use leptos::prelude::*;
use reflexion_core::link::qr::Qr;
use reflexion_core::protocol::{Done, Job};
use reflexion_core::text::Message;

use super::Desk;
use crate::browser::workers::jobs;
use crate::share::{copyable, scannable};
use crate::widgets::{Icon, hint, loaded};
use crate::{t, t_count};

pub fn door(Desk { hosting, link, .. }: Desk) -> AnyView {
    let link = Memo::new(move |_| link.get().unwrap_or_default());
    let code = LocalResource::new(move || qr(link.get()));
    let count = Memo::new(move |_| hosting.people.read().len());
    let sign = loaded(code, || ().into_any(), |qr| scannable(qr, t("teacher.scan")));
    // The code stays, for those who are in and have closed their tab.
    let locked =
        || view! { <p class="door-locked warn">{Icon::Lock.view()}{t("teacher.locked")}</p> };
    view! {
        <div class="door-sign">{sign}</div>
        {move || hosting.locked.get().then(locked)}
        <div class="door-words">
            <p class="head-count" role="status">{move || t_count("teacher.joined", count.get())}</p>
            <a class="invitation" href=link target="_blank" rel="noopener">{t("teacher.open-link")}</a>
        </div>
    }
    .into_any()
}

async fn qr(link: String) -> Result<Qr, Message> {
    match jobs::submit(Job::Qr(link)).await {
        Done::Qr(qr) => qr.ok_or_else(|| Message::new("share.no-qr")),
        other => Err(other.refusal()),
    }
}

/// For those who have no camera.
pub fn link(Desk { link, .. }: Desk) -> AnyView {
    let link = link.get().unwrap_or_default();
    (copyable(t("share.link"), t("share.copy-link"), link), hint(t("teacher.link-hint"))).into_any()
}
