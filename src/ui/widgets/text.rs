//! A text area that grows with its text and can highlight `{{variables}}`.

use leptos::prelude::*;
use reflexion::recipe::template::{self, Piece};

#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    Plain,
    Template,
    Code,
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
        let piece = |piece: Piece| match piece {
            Piece::Variable { source, .. } => view! { <mark>{source.to_owned()}</mark> }.into_any(),
            other => other.source().to_owned().into_any(),
        };
        let pieces =
            if look == Look::Template { template::pieces(&text) } else { vec![Piece::Text(&text)] };
        pieces.into_iter().map(piece).collect_view()
    };
    let on_input = move |event| {
        text.set(event_target_value(&event));
        typed(text.get_untracked());
    };

    view! {
        <div class="growing" class:code=look == Look::Code>
            <div aria-hidden="true">{mirror}" "</div>
            <textarea
                id=id.clone()
                rows="1"
                spellcheck=(look != Look::Code).to_string()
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
