//! The language of the default prompts.

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_browser::catalogue;
use reflexion_core::recipe::Place;
use reflexion_core::text::Locale;
use serde_json::Value;

use super::editor::Editor;
use super::fields::Field;
use crate::notices::notices;
use crate::t;

pub fn choice(editor: Editor) -> AnyView {
    let notices = notices();
    let (place, english) = (|| Place::at("/language"), Locale::English.tag());
    let shown = Signal::derive(move || editor.get(&place()));
    let write = Callback::new(move |tag: Option<Value>| {
        editor.set(&place(), tag.filter(|tag| tag != english));
        spawn_local(async move {
            if let Err(cause) =
                catalogue::load_for_model(editor.recipe.with_untracked(|it| it.language)).await
            {
                notices.error(cause);
            }
        });
    });
    let choices = Locale::ALL.map(|locale| (locale.tag().into(), locale.own_name().into()));
    let field = Field::new(editor, place()).bound(shown, write);
    field.one_of("row", t("form.language"), choices.into(), english)
}
