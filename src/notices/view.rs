//! The toast, the storage warning and Python's download.

use leptos::prelude::*;
use reflexion_core::text::Message;

use super::state::{Toast, notices};
use crate::t;
use crate::widgets::{Icon, button, icon_button, note};

pub fn storage_warning() -> AnyView {
    let notices = notices();
    let warning = move |cause: Message| match notices.is_storage_full() {
        true => note("warn", t("storage.waiting")),
        false => note("warn", cause.to_string()),
    };
    view! {
        <div class="storage-warning" role="alert">
            {move || notices.storage.get().map(warning)}
        </div>
    }
    .into_any()
}

pub fn toasts() -> AnyView {
    let current = notices().toast;
    let toast = move |Toast { message, is_error, action }| {
        let action = action.map(|action| {
            let label = if is_error { t("action.try-again") } else { t("action.undo") };
            button("", None, label, move || {
                current.set(None);
                action();
            })
        });
        view! {
            <div class="toast" class:bad=is_error role=is_error.then_some("alert")>
                <p>{message.to_string()}</p>
                {action}
                {icon_button(Icon::Cross, t("action.dismiss"), move || current.set(None))}
            </div>
        }
    };
    view! { <div class="toasts" aria-live="polite">{move || current.get().map(toast)}</div> }
        .into_any()
}

/// Python's download, while it lasts.
pub fn download() -> AnyView {
    let download = notices().download;
    let under_way = Memo::new(move |_| download.read().is_some());
    let bytes = move || download.get().unwrap_or((0, 1));
    let label = move || {
        let megabytes = |bytes: u32| (bytes + 500_000) / 1_000_000;
        let message = Message::new("download.python").with("done", megabytes(bytes().0));
        message.with("total", megabytes(bytes().1)).to_string()
    };
    let bar = move || view! { <label class="download hint">{label}<progress value=move || bytes().0 max=move || bytes().1 /></label> };
    (move || under_way.get().then(bar)).into_any()
}
