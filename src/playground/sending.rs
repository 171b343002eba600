//! Asking for the dialog that shares.

use leptos::prelude::*;

use crate::t;
use crate::widgets::{Icon, button};

/// What the dialog is open for.
#[derive(Clone, Copy, PartialEq)]
pub enum Sending {
    Recipe,
    Run,
    HandIn,
}

pub fn share_button(sending: RwSignal<Option<Sending>>, what: Sending) -> AnyView {
    button("", Some(Icon::Link), t("action.share"), move || sending.set(Some(what)))
}

pub fn hand_in_button(sending: RwSignal<Option<Sending>>, is_next: bool) -> AnyView {
    let open = move || sending.set(Some(Sending::HandIn));
    button(if is_next { "primary" } else { "" }, None, t("hand-in.title"), open)
}
