//! The toast and the storage warning.

use leptos::prelude::*;
use reflexion_core::text::Message;

use super::state::{Toast, app};
use super::t;
use super::widgets::{Icon, button, icon_button, note};

pub fn storage_warning() -> AnyView {
    let notices = app().notices;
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
    let current = app().notices.toast;
    let toast = move |Toast { message, is_error, undo }| {
        let undo = undo.map(|undo| {
            button("", None, t("action.undo"), move || {
                current.set(None);
                undo();
            })
        });
        view! {
            <div class="toast" class:bad=is_error role=is_error.then_some("alert")>
                <p>{message.to_string()}</p>
                {undo}
                {icon_button(Icon::Cross, t("action.dismiss"), move || current.set(None))}
            </div>
        }
    };
    view! { <div class="toasts" aria-live="polite">{move || current.get().map(toast)}</div> }
        .into_any()
}
