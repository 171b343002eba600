//! Pasted text comes in as a file with no name.

use leptos::ev;
use leptos::prelude::*;
use reflexion_core::brought::{Shape, keys_in};
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, Element, File, HtmlTextAreaElement};

use crate::browser::files::pasted;
use crate::router::{Route, router};

fn text_in(event: &ClipboardEvent) -> Option<String> {
    let text = event.clipboard_data()?.get_data("text/plain").ok()?;
    (!text.trim().is_empty()).then_some(text)
}

/// What is pasted anywhere but in a field is imported, in the views that have forms.
pub fn accept_pastes(import: Callback<Vec<File>>, presenting: RwSignal<bool>) {
    let router = router();
    window_event_listener(ev::paste, move |event| {
        let has_forms = router.is_at(Route::Compare) || router.is_at(Route::Playground);
        let target: Element = event_target(&event);
        let is_free = matches!(target.closest("input, textarea, dialog"), Ok(None));
        if let Some(text) =
            text_in(&event).filter(|_| has_forms && is_free && !presenting.get_untracked())
        {
            event.prevent_default();
            import.run(vec![pasted(&text)]);
        }
    });
}

/// A request or a config that would become the whole task is opened instead, which keeps its key
/// out of the recipe. Beside other text it is something to ask about, and just pastes.
pub(super) fn accept_in_task(import: Callback<Vec<File>>) {
    let listener = window_event_listener(ev::paste, move |event| {
        let field = event.target().and_then(|it| it.dyn_into::<HtmlTextAreaElement>().ok());
        let Some(text) = text_in(&event).filter(|_| field.is_some_and(|it| is_whole_task(&it)))
        else {
            return;
        };
        let is_opened = match Shape::of("", &text) {
            None | Some(Shape::Prompt) => false,
            Some(Shape::Recipe) => keys_in(&text).next().is_some(),
            Some(_) => true,
        };
        if is_opened {
            event.prevent_default();
            import.run(vec![pasted(&text)]);
        }
    });
    on_cleanup(move || listener.remove());
}

fn is_whole_task(field: &HtmlTextAreaElement) -> bool {
    let length = field.value().encode_utf16().count() as u32;
    matches!(field.closest(".recipe .field.prompt"), Ok(Some(_)))
        && (field.selection_start(), field.selection_end()) == (Ok(Some(0)), Ok(Some(length)))
}
