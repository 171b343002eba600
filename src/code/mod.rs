//! Get code: a recipe as a program or a promptfoo config.

mod dialog;

use std::sync::Arc;

use leptos::prelude::*;
use serde_json::Value;

use crate::later::{Frame, later};
use crate::{focus, t, widgets};

/// The document whose code is on show.
type Open = RwSignal<Option<Arc<Value>>>;

/// "Get code". At each press, `recipe` gives the document to write, with its cases.
pub fn button(recipe: impl Fn() -> Value + 'static) -> AnyView {
    opener("", Box::new(recipe)).into_any()
}

/// The button and its dialog, apart. A menu that has closed would hide a dialog inside it.
pub fn opener(class: &'static str, recipe: Box<dyn Fn() -> Value>) -> (AnyView, AnyView) {
    let open: Open = RwSignal::new(None);
    let press = move || {
        focus::commit_field();
        open.set(Some(Arc::new(untrack(&recipe))));
    };
    let frame = Frame::dialog(move || open.set(None));
    let dialog = move |document| later!(dialog::view(document: Arc<Value>, open: Open), frame);
    let button = widgets::button(class, None, t("action.get-code"), press);
    (button, (move || open.get().map(dialog)).into_any())
}
