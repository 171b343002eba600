//! The field of a role's prompt.

use leptos::prelude::*;
use reflexion_core::recipe::Place;
use reflexion_core::recipe::prompts::Prompt;
use reflexion_core::text::{self, Message};
use reflexion_workbench::editing::Codec;
use serde_json::Value;

use super::editor::Editor;
use super::fields::Field;
use crate::t;
use crate::widgets::{Look, button, hint};

/// It shows the default to edit from, and the recipe holds it only once it differs.
pub(super) fn prompt(editor: Editor, prompt: Prompt, label: String) -> AnyView {
    let place = move || Place::at(prompt.pointer());
    let default = move || Value::from(editor.recipe.read().default_template(prompt));
    let own = Memo::new(move |_| editor.get(&place()));
    let shown = Signal::derive(move || Some(own.get().unwrap_or_else(default)));
    let write = Callback::new(move |text: Option<Value>| {
        editor.set(&place(), text.filter(|text| *text != untrack(default)))
    });
    let parts: Vec<_> = prompt.parts().iter().map(|part| format!("{{{{{part}}}}}")).collect();
    let edited = Memo::new(move |_| own.read().is_some());
    let reset = move || {
        button("quiet", None, t("form.reset-prompt"), move || {
            editor.remove(&place(), Message::new("form.prompt-reset"))
        })
    };
    view! {
        {Field::new(editor, place()).bound(shown, write).codec(Codec::Verbatim).area("", label, Look::Template)}
        {hint(Message::new("form.parts").with_arg("parts", text::all_of(&parts)).to_string())}
        {move || edited.get().then(reset)}
    }
    .into_any()
}
