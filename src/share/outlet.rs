//! The ways in which something leaves the page: a link, its QR code, a file and an embed.

use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_core::link::address;
use reflexion_core::link::qr::Qr;
use reflexion_core::text::{self, Message};
use reflexion_workbench::files::stored;
use reflexion_workbench::share::{HandIn, Parcel};

use crate::browser::workers::jobs;
use crate::browser::{files, share};
use crate::t;
use crate::widgets::{Icon, button, failure, fold, hint, labelled, modal, note};

pub fn outlet(parcel: &Parcel, title: String) -> AnyView {
    let (text, is_hand_in) = (parcel.write(), matches!(parcel, Parcel::HandIn(_)));
    let name = match parcel {
        Parcel::Recipe(_) => stored::file_name(&title, "recipe.json"),
        Parcel::Run(_) => stored::file_name(&title, "run.json"),
        Parcel::HandIn(hand_in) => stored::file_name(&hand_in.name, HandIn::ENDING),
    };
    let packed = text.clone();
    let made = LocalResource::new(move || share::link(packed.clone()));
    let link = move || match made.get() {
        Some(Ok((link, qr))) => untrack(|| with_link(link, qr, title.clone(), is_hand_in)),
        Some(Err(cause)) if jobs::is_unavailable(&cause) => failure(&cause, move || made.refetch()),
        Some(Err(cause)) => note("warn", Message::to_string(&cause)),
        None => hint(t("share.making")),
    };
    let class = if is_hand_in { "primary" } else { "" };
    let file = button(class, None, t("share.file"), move || files::download(&name, &text));
    view! { <div class="outlet">{link}<div class="actions">{file}</div></div> }.into_any()
}

fn with_link(link: String, qr: Option<Qr>, title: String, is_hand_in: bool) -> AnyView {
    let length = Message::new("share.long").with("length", text::grouped(link.len() as u64));
    let remark = match &qr {
        _ if link.len() > address::SAFE_LENGTH => Some(hint(length.to_string())),
        None if !is_hand_in => Some(hint(t("share.no-qr"))),
        _ => None,
    };
    let embed = (!is_hand_in).then(|| {
        let code =
            copyable(t("share.embed-code"), t("share.copy-code"), address::frame(&link, &title));
        fold(t("share.embed"), false.into(), (code, hint(t("share.embed-hint"))).into_any())
    });
    view! {
        {qr.filter(|_| !is_hand_in).map(|qr| scannable(qr, title))}
        {copyable(t("share.link"), t("share.copy-link"), link)}
        {remark}
        {(share::is_local() && !is_hand_in).then(|| note("quiet", t("share.local")))}
        {embed}
    }
    .into_any()
}

/// A field that holds `text`, with a button that copies it.
pub fn copyable(label: String, action: String, text: String) -> AnyView {
    let (field, copied) = (NodeRef::<html::Input>::new(), RwSignal::new(None));
    let select = move || _ = field.get_untracked().map(|field| field.select());
    let shown = text.clone();
    let copy = move || {
        let text = text.clone();
        select();
        spawn_local(async move { _ = copied.try_set(Some(share::copy(&text).await)) });
    };
    let said =
        move || copied.get().map(|done| t(if done { "share.copied" } else { "share.not-copied" }));
    labelled("copyable", label, |id| {
        view! {
            <input id=id type="text" readonly node_ref=field prop:value=shown on:focus=move |_| select() />
            {button("", Some(Icon::Link), action, copy)}
            <span class="hint" role="status">{said}</span>
        }
        .into_any()
    })
}

/// A QR code, which fills the screen under `title` when it is pressed.
pub fn scannable(qr: Qr, title: String) -> AnyView {
    let (large, small) = (RwSignal::new(false), picture(&qr));
    let enlarged = move || {
        large
            .get()
            .then(|| modal("qr-large", title.clone(), move || large.set(false), picture(&qr)))
    };
    view! {
        <button type="button" class="qr-small" on:click=move |_| large.set(true)>{small}<span>{t("share.enlarge")}</span></button>
        {enlarged}
    }
    .into_any()
}

fn picture(Qr { size, path }: &Qr) -> AnyView {
    view! {
        <svg class="qr" role="img" aria-label=t("share.qr") viewBox=format!("0 0 {size} {size}")>
            <path d=path.clone() />
        </svg>
    }
    .into_any()
}
