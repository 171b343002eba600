//! The further fields of a role's requests.

use leptos::prelude::*;
use reflexion_core::recipe::{Place, params};
use reflexion_core::text::Message;
use reflexion_workbench::editing::Codec;
use serde_json::Value;

use super::editor::Editor;
use super::fields::{Field, mistakes};
use crate::later::later;
use crate::widgets::{Icon, Look, button, hint, icon_button, labelled, list, note, unique_id};
use crate::{focus, t};

const USUAL: [&str; 6] =
    ["top_p", "seed", "stop", "reasoning_effort", "frequency_penalty", "presence_penalty"];

/// One button, until a field is wanted. `role` is the pointer to the role.
pub(super) fn params(editor: Editor, role: &'static str) -> AnyView {
    let place = move || Place::at(role).key("params");
    let names = Memo::new(move |_| -> Vec<String> {
        let given = editor.get(&place());
        given.iter().filter_map(Value::as_object).flat_map(|all| all.keys().cloned()).collect()
    });
    let (naming, is_open) = (RwSignal::new(false), !editor.is_locked(&place()));
    let has_some = Memo::new(move |_| !names.read().is_empty());
    let begin = move || {
        naming.set(true);
        focus::soon(".param-name input");
    };
    view! {
        {move || has_some.get().then(|| later!(rows(editor: Editor, role: &'static str, names: Memo<Vec<String>>)))}
        {mistakes(editor, &unique_id(), place()).1}
        {move || match naming.get() {
            true => Some(later!(new_field(editor: Editor, role: &'static str, naming: RwSignal<bool>))),
            false => is_open.then(|| button("quiet add", Some(Icon::Plus), t("params.add"), begin)),
        }}
    }
    .into_any()
}

fn rows(editor: Editor, role: &'static str, names: Memo<Vec<String>>) -> AnyView {
    let row = move |name: String| {
        let place = StoredValue::new(Place::at(role).key("params").key(&name));
        let field = Field::new(editor, place.get_value()).codec(Codec::Loose);
        let field = match untrack(|| editor.get(&place.get_value())) {
            Some(Value::Object(_)) => field.area("", name.clone(), Look::Code),
            _ => field.line(name.clone()),
        };
        let remove = move || editor.remove(&place.get_value(), Message::new("params.removed"));
        let label = Message::new("params.remove").with("name", &name).to_string();
        let is_open = !editor.is_locked(&place.read_value());
        // A list with a slip in it would be sent as one text.
        let is_doubtful = move || {
            let value = editor.get(&place.get_value()).unwrap_or_default();
            value.as_str().is_some_and(|text| text.starts_with(['[', '{', '“']))
        };
        view! {
            <div class="beside param">{field} {is_open.then(|| icon_button(Icon::Bin, label, remove))}</div>
            {move || is_doubtful().then(|| note("warn", t("params.as-text")))}
        }
        .into_any()
    };
    list(move || names.get(), row)
}

/// Asks for the name. One that is refused never reaches the draft, and so neither does a key.
fn new_field(editor: Editor, role: &'static str, naming: RwSignal<bool>) -> AnyView {
    let (typed, refusal) = (RwSignal::new(String::new()), RwSignal::new(None::<Message>));
    let add = move || {
        let name = typed.read_untracked().trim().to_owned();
        let objection = params::objection(role.trim_start_matches("/roles/"), &name, &Value::Null);
        if objection.is_some() {
            return refusal.set(objection);
        }
        let place = Place::at(role).key("params").key(&name);
        if untrack(|| editor.get(&place)).is_none() {
            editor.set(&place, Some("".into()));
        }
        naming.set(false);
        focus::soon(".param:has(.problems .note) input");
    };
    let on_key = move |event: leptos::ev::KeyboardEvent| match &*event.key() {
        "Enter" if !event.is_composing() => add(),
        "Escape" => naming.set(false),
        _ => {}
    };
    let input = labelled("", t("params.name"), |id| {
        let options = USUAL.map(|name| view! { <option value=name></option> });
        view! {
            <input
                id=id.clone()
                type="text"
                autocomplete="off"
                autocapitalize="none"
                spellcheck="false"
                list=format!("{id}-usual")
                on:input=move |event| typed.set(event_target_value(&event))
                on:keydown=on_key
            />
            <datalist id=format!("{id}-usual")>{options}</datalist>
        }
        .into_any()
    });
    view! {
        <div class="param-name">
            <div class="beside">
                {input}
                {button("", None, t("params.confirm"), add)}
                {icon_button(Icon::Cross, t("params.cancel"), move || naming.set(false))}
            </div>
            {hint(t("params.hint"))}
            <div role="alert">{move || refusal.get().map(|cause| note("bad", cause.to_string()))}</div>
        </div>
    }
    .into_any()
}
