//! Get code: a recipe as a program or a promptfoo config.

mod dialog;

use std::sync::Arc;

use leptos::prelude::*;
use serde_json::Value;

use crate::later::{Frame, later};
use crate::{focus, t, widgets};

/// "Get code". At each press, `recipe` gives the document to write, with its cases.
pub fn button(recipe: impl Fn() -> Value + 'static) -> AnyView {
    fn draw(recipe: Box<dyn Fn() -> Value>) -> AnyView {
        let open = RwSignal::new(None);
        let press = move || {
            focus::commit_field();
            open.set(Some(Arc::new(untrack(&recipe))));
        };
        let frame = Frame::dialog(move || open.set(None));
        let dialog = move |document| {
            later!(dialog::view(document: Arc<Value>, open: RwSignal<Option<Arc<Value>>>), frame)
        };
        (widgets::button("", None, t("export.open"), press), move || open.get().map(dialog))
            .into_any()
    }
    draw(Box::new(recipe))
}
