//! A text area that grows with its text and can highlight `{{variables}}` or code.

use leptos::prelude::*;
use reflexion_core::recipe::template::{self, Part, Piece};
use reflexion_core::recipe::{Language, Named};
use reflexion_workbench::playback::{self, Segment};

use super::labelled;

#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    Plain,
    Template,
    Code,
    Source(Language),
}

/// `text` with the colours of its syntax.
pub fn source(text: &str, language: Language) -> AnyView {
    let segments = playback::marked(text, &[], None);
    let segments = playback::coloured(segments, &playback::highlight(text, language));
    let draw = |Segment { text, token, .. }| view! { <span data-token=token.map(Named::name)>{text}</span> };
    segments.into_iter().map(draw).collect_view().into_any()
}

/// A labelled text area that starts with `text` and is then the person's alone.
pub fn typing_area(
    class: &'static str,
    label: String,
    look: Look,
    text: String,
    typed: impl Fn(String) + 'static,
) -> AnyView {
    let typed = Box::new(typed);
    labelled(class, label, |id| {
        text_area(id, look, String::new(), text.into(), false.into(), typed)
    })
}

/// `given` is text from outside. Typing is not echoed back through it, which would move the
/// caret and break off an input method.
pub fn text_area(
    id: String,
    look: Look,
    placeholder: String,
    given: Signal<String>,
    invalid: Signal<bool>,
    typed: Box<dyn Fn(String)>,
) -> AnyView {
    let text = RwSignal::new(given.get_untracked());
    Effect::new(move || text.set(given.get()));
    // An invisible copy behind the text area gives it its height and carries the highlights.
    let mirror = move || {
        let text = text.read();
        if let Look::Source(language) = look {
            return source(&text, language);
        }
        let draw = |part: Part| match part {
            Part::Plain(Piece::Text(_) | Piece::Escape | Piece::Backslash) | Part::Raw(_) => {
                part.source().to_owned().into_any()
            }
            _ => view! { <mark>{part.source().to_owned()}</mark> }.into_any(),
        };
        let parts = match look {
            Look::Template => template::parts(&text),
            _ => vec![Part::Plain(Piece::Text(&text))],
        };
        parts.into_iter().map(draw).collect_view().into_any()
    };
    let is_code = matches!(look, Look::Code | Look::Source(_));
    let on_input = move |event| {
        text.set(event_target_value(&event));
        typed(text.get_untracked());
    };

    view! {
        <div class="growing" class:code=is_code class:source=matches!(look, Look::Source(_))>
            <div aria-hidden="true">{mirror}" "</div>
            <textarea
                id=id.clone()
                rows="1"
                spellcheck=(!is_code).to_string()
                autocapitalize=is_code.then_some("none")
                placeholder=placeholder
                aria-describedby=format!("{id}-problems")
                aria-invalid=move || invalid.get().to_string()
                prop:value=given
                on:input=on_input
            />
        </div>
    }
    .into_any()
}
