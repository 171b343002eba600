//! The example turns between the system prompt and the task.

use leptos::prelude::*;
use reflexion_core::recipe::{Place, Voice, edits};
use reflexion_core::text::Message;
use reflexion_workbench::editing::Codec;
use serde_json::json;

use super::editor::Editor;
use super::fields::{Field, mistakes};
use crate::later::later;
use crate::widgets::{Icon, Look, button, hint, icon_button, list, unique_id};
use crate::{focus, t};

fn place() -> Place {
    Place::at("/messages")
}

/// One button, until there are turns.
pub(super) fn turns(editor: Editor) -> AnyView {
    let has_some = Memo::new(move |_| !editor.recipe.read().messages.is_empty());
    let add = move || {
        // An example is a question and its answer. A question that has none yet gets only that.
        let last = editor.recipe.read_untracked().messages.last().map(|turn| turn.role);
        let is_asked = last == Some(Voice::User);
        editor.edit(|document| {
            for role in [Voice::User, Voice::Assistant].into_iter().skip(is_asked.into()) {
                edits::append(document, &place(), json!({ "role": role, "content": "" }));
            }
        });
        focus::soon(match is_asked {
            true => ".chat-turn:nth-last-child(1 of .chat-turn) textarea",
            false => ".chat-turn:nth-last-child(2 of .chat-turn) textarea",
        });
    };
    view! {
        {move || has_some.get().then(|| later!(rows(editor: Editor)))}
        {mistakes(editor, &unique_id(), place()).1}
        {(!editor.is_locked(&place())).then(|| button("quiet add add-turns", Some(Icon::Plus), t("turns.add"), add))}
    }
    .into_any()
}

fn rows(editor: Editor) -> AnyView {
    let count = Memo::new(move |_| editor.recipe.read().messages.len());
    view! {
        <div class="chat-turns" role="group" aria-label=t("turns.title")>
            {hint(t("turns.hint"))}
            {list(move || (0..count.get()).collect(), move |at: usize| row(editor, at))}
        </div>
    }
    .into_any()
}

fn row(editor: Editor, at: usize) -> AnyView {
    let (place, number) = (place().index(at), at + 1);
    let numbered = |message: Message| message.with("n", number).to_string();
    let speaker = numbered(Message::new("turns.speaker"));
    let role = Field::new(editor, place.key("role")).choice::<Voice>("bare", speaker, "speaker");
    let content = Field::new(editor, place.key("content")).codec(Codec::Verbatim);
    let content = content.placeholder(t("turns.empty"));
    let content = content.area("bare", numbered(Message::new("turns.turn")), Look::Template);
    let is_open = !editor.is_locked(&place);
    let remove = move || {
        editor.remove(&place, Message::new("turns.removed"));
        focus::soon(".add-turns");
    };
    view! {
        <div class="chat-turn">
            <div class="beside">{role} {is_open.then(|| icon_button(Icon::Bin, numbered(Message::new("turns.remove")), remove))}</div>
            {content}
        </div>
    }
    .into_any()
}
