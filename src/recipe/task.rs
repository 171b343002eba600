//! The title and the task.

use leptos::prelude::*;

use super::editor::Editor;
use super::fields::Field;
use crate::t;
use crate::widgets::{Look, hint};

pub fn heading(editor: Editor) -> AnyView {
    let description =
        move || Some(editor.recipe.read().description.clone()).filter(|text| !text.is_empty());
    view! {
        {Field::at(editor, "/title").placeholder(t("library.untitled")).area("title bare", t("form.title"), Look::Plain)}
        {move || description().map(hint)}
    }
    .into_any()
}

pub fn task(editor: Editor) -> AnyView {
    let field = Field::at(editor, "/prompt").placeholder(t("form.prompt-example"));
    field.area("prompt", t("form.prompt"), Look::Template)
}
