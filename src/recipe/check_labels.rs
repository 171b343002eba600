//! The value of a `json-fields` check, as rows of a field and what it should be.

use leptos::prelude::*;
use reflexion_core::recipe::Place;
use reflexion_workbench::editing::Codec;
use serde_json::{Map, Value};

use super::editor::Editor;
use super::fields::{Field, mistakes};
use crate::t;
use crate::widgets::*;

type Labels = Map<String, Value>;

pub fn labels(editor: Editor, place: Place) -> AnyView {
    let place = StoredValue::new(place);
    let value = Memo::new(move |_| editor.get(&place.read_value()));
    // A variable may hold all the labels at once.
    let is_text = Memo::new(move |_| value.read().as_ref().is_some_and(Value::is_string));
    let labels = Memo::new(move |_| {
        value.read().as_ref().and_then(Value::as_object).cloned().unwrap_or_default()
    });
    let form = move || match is_text.get() {
        true => Field::new(editor, place.get_value()).area("", t("labels.all"), Look::Template),
        false => rows(editor, place, labels),
    };
    form.into_any()
}

fn rows(editor: Editor, place: StoredValue<Place>, labels: Memo<Labels>) -> AnyView {
    let count = Memo::new(move |_| labels.read().len());
    let add = move || {
        let (path, label) = untrack(|| next_label(editor, &labels.read()));
        editor.set(&place.get_value().key(&path), Some(label.into()));
    };
    view! {
        {list(move || (0..count.get()).collect(), move |index| row(editor, place, labels, index))}
        {mistakes(editor, &unique_id(), place.get_value()).1}
        {button("quiet add", Some(Icon::Plus), t("fields.add"), add)}
    }
    .into_any()
}

/// A variable of the case that nothing uses yet is likely to be a label.
fn next_label(editor: Editor, labels: &Labels) -> (String, String) {
    let (recipe, case) = (editor.recipe.read(), editor.case.get());
    let uses = recipe.variables(case);
    let is_new = |name: &String| !labels.contains_key(name);
    let mut names = recipe.cases.get(case).into_iter().flat_map(|case| case.vars.keys());
    match names.find(|name| is_new(name) && uses.iter().all(|(_, used)| used != *name)) {
        Some(name) => (name.clone(), format!("{{{{{name}}}}}")),
        None => {
            let mut free = (labels.len() + 1..).map(|n| format!("field{n}"));
            (free.find(is_new).unwrap_or_default(), String::new())
        }
    }
}

fn row(editor: Editor, place: StoredValue<Place>, labels: Memo<Labels>, index: usize) -> AnyView {
    let path = move || labels.read().keys().nth(index).cloned().unwrap_or_default();
    let own = move || place.get_value().key(&untrack(path));
    // Setting it also puts the field's name back into its box.
    let is_refused = RwSignal::new(false);
    // It applies when the box is left: half a name could collide with another.
    let rename = move |new: String| {
        let (old, all) = (untrack(path), labels.get_untracked());
        let is_free = !new.is_empty() && (new == old || !all.contains_key(&new));
        is_refused.set(!is_free);
        if is_free {
            let renamed = |(path, label): (String, Value)| {
                (if path == old { new.clone() } else { path }, label)
            };
            editor.set(
                &place.get_value(),
                Some(Value::Object(all.into_iter().map(renamed).collect())),
            );
        }
    };
    let label = Memo::new(move |_| labels.read().values().nth(index).cloned());
    let expected = Field::new(editor, place.get_value().index(index))
        .bound(label.into(), Callback::new(move |label| editor.set(&own(), label)))
        .codec(Codec::Verbatim)
        .placeholder(t("failures.empty"))
        .area("bare", t("labels.expected"), Look::Template);
    view! {
        <div class="label-row">
            <input
                type="text"
                aria-label=t("fields.name")
                placeholder=t("fields.name")
                autocapitalize="none"
                data-on-leaving
                prop:value=move || {
                    is_refused.track();
                    path()
                }
                on:change=move |event| rename(event_target_value(&event).trim().to_owned())
            />
            {expected}
            {icon_button(Icon::Bin, t("fields.remove"), move || editor.set(&own(), None))}
            {move || is_refused.get().then(|| note("bad", t("fields.name-taken")))}
        </div>
    }
    .into_any()
}
