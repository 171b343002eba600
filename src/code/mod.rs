//! Get code: a recipe as a program or a promptfoo config.

mod dialog;

use std::sync::Arc;

use leptos::prelude::*;
use serde_json::Value;

use crate::later::{Frame, later};
use crate::{focus, t, widgets};

/// What is to be written as code.
pub struct Subject {
    /// With its cases.
    pub document: Value,
    /// The one that it was scored on. Without it, the code is for the model that is connected.
    pub model: Option<String>,
}

type Open = RwSignal<Option<Arc<Subject>>>;

/// "Get code". `recipe` is asked at each press.
pub fn button(recipe: impl Fn() -> Subject + 'static) -> AnyView {
    opener("", Box::new(recipe)).into_any()
}

/// The button and its dialog, apart. A menu that has closed would hide a dialog inside it.
pub fn opener(class: &'static str, recipe: Box<dyn Fn() -> Subject>) -> (AnyView, AnyView) {
    let open: Open = RwSignal::new(None);
    let press = move || {
        focus::commit_field();
        open.set(Some(Arc::new(untrack(&recipe))));
    };
    let frame = Frame::dialog(move || open.set(None));
    let dialog = move |subject| later!(dialog::view(subject: Arc<Subject>, open: Open), frame);
    let button = widgets::button(class, None, t("action.get-code"), press);
    (button, (move || open.get().map(dialog)).into_any())
}
