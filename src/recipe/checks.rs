//! The checks, as cards that unfold into forms.

use leptos::prelude::*;
use reflexion_core::recipe::{Check, CheckKind, Named, Place, describe, edits};
use serde_json::{Value, json};

use super::check_form::form;
use super::editor::Editor;
use super::fields::{guarded, has_mistake, mistakes};
use crate::later::later;
use crate::t;
use crate::widgets::*;

pub fn checks(editor: Editor) -> AnyView {
    let places = Memo::new(move |_| -> Vec<Place> {
        editor
            .recipe
            .read()
            .placed_checks(editor.case.get())
            .into_iter()
            // Even its name or its type would tell an attendee what a hidden check wants.
            .filter(|(place, check)| !(check.hidden && editor.is_locked(place)))
            .map(|(place, _)| place)
            .filter(|place| !editor.comparing || shared().contains(place))
            .collect()
    });
    let add = move || {
        let check = json!({ "type": CheckKind::ContainsJson.name() });
        editor
            .open_check
            .set(Some(editor.edit(|document| edits::append(document, &shared(), check))));
    };
    view! {
        <div class="section-head"><h2>{t("form.checks")}</h2></div>
        {list(move || places.get(), move |place| card(editor, place))}
        {mistakes(editor, "checks", shared()).1}
        {(!editor.is_locked(&shared())).then(|| button("quiet add", Some(Icon::Plus), t("check-form.add"), add))}
    }
    .into_any()
}

/// The list of checks that every case has.
fn shared() -> Place {
    Place::at("/checks")
}

fn card(editor: Editor, place: Place) -> AnyView {
    let own = !shared().contains(&place);
    let (locked, place) = (editor.is_locked(&place), StoredValue::new(place));
    let check = Memo::new(move |_| {
        let recipe = editor.recipe.read();
        let found = recipe
            .placed_checks(editor.case.get())
            .into_iter()
            .find(|(at, _)| *at == *place.read_value());
        found.map_or_else(
            || Check::new(CheckKind::NoRepeats, Value::Null),
            |(_, check)| check.clone(),
        )
    });
    let open = Memo::new(move |_| editor.open_check.get() == Some(place.get_value()));
    let fold = move |_| editor.open_check.set((!open.get_untracked()).then(|| place.get_value()));
    let summary = move || {
        // What a hidden check expects would give the answer away to an audience.
        let lines =
            check.with(|check| if check.hidden { Vec::new() } else { describe::summary(check) });
        let lines = lines
            .into_iter()
            .chain(own.then(|| t("check-form.own")))
            .map(|line| view! { <span class="hint">{line}</span> });
        (!open.get()).then(|| lines.collect_view())
    };

    view! {
        <div class="check card" class:invalid=move || has_mistake(editor, &place.read_value())>
            <button type="button" class="entry" aria-expanded=move || open.get().to_string() on:click=fold>
                <span class="check-title">
                    <strong>{move || check.with(describe::title)}</strong>
                    {move || check.read().hidden.then(|| badge("quiet", Some(Icon::Hidden), t("check-form.hidden-badge")))}
                    {locked.then(|| Icon::Lock.view())}
                    {Icon::Down.view()}
                </span>
                {summary}
            </button>
            {move || match open.get() {
                true => guarded(editor, &place.read_value(), later!(form(editor: Editor, place: StoredValue<Place>, check: Memo<Check>, own: bool))),
                false => mistakes(editor, &unique_id(), place.read_value().key("value")).1,
            }}
        </div>
    }
    .into_any()
}
