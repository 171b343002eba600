//! The form that a check's card unfolds into.

use leptos::prelude::*;
use reflexion_core::recipe::{Check, CheckKind, Key, Named, Place, Takes, edits};
use reflexion_core::text::Message;
use reflexion_workbench::editing::Codec;
use serde_json::{Value, json};

use super::editor::Editor;
use super::fields::{Field, has_mistake, mistakes, options};
use super::{agents, check_labels, code, rubric, schema, try_check};
use crate::t;
use crate::widgets::*;

/// `own`: it is a check of the case on show alone.
pub fn form(editor: Editor, place: StoredValue<Place>, check: Memo<Check>, own: bool) -> AnyView {
    let field = move |key| Field::new(editor, place.read_value().key(key));
    let kind = Memo::new(move |_| check.read().kind);
    let starts_hidden = Memo::new(move |_| kind.get().starts_hidden());
    let retype = move |to: CheckKind, negated: bool| {
        editor.retype(&place.get_value(), [kind.get_untracked(), to], negated)
    };
    let type_choice = |id: String| {
        let chosen = Signal::derive(move || kind.get().name().to_owned());
        let choose = move |name: String| {
            CheckKind::parse(&name)
                .into_iter()
                .for_each(|to| retype(to, check.read_untracked().negated))
        };
        let mistakes = mistakes(editor, &id, place.read_value().key("type")).1;
        // Only an import makes a check that cannot run.
        let offers = |name: &str| {
            name != CheckKind::Unsupported.name() || name == kind.get_untracked().name()
        };
        let kinds = options::<CheckKind>("kind").into_iter().filter(|(name, _)| offers(name));
        (select(id, kinds.collect(), chosen, choose), mistakes).into_any()
    };
    let move_check = move |to_case: bool| {
        let case = Place::at("/cases").index(editor.case.get_untracked());
        let (from, list) =
            (place.get_value(), if to_case { case.key("checks") } else { Place::at("/checks") });
        let moved = editor.edit(|document| {
            from.remove(document).map(|check| edits::append(document, &list, check))
        });
        editor.open_check.set(moved);
    };
    let more = view! {
        {field("name").line(t("check-form.name"))}
        {field("weight").placeholder(1).number(t("check-form.weight"))}
        {checkbox(t("check-form.negated"), Signal::derive(move || check.read().negated), move |on| retype(kind.get_untracked(), on))}
        {move || kind.get().can_withhold().then(|| field("reveal").flag(t("check-form.reveal"), true))}
        {move || kind.get().has(Key::AssertFormats).then(|| field("assert_formats").flag(t("check-form.formats"), true))}
        {(!editor.comparing && !editor.is_locked(&Place::at("/cases"))).then(|| checkbox(t("check-form.own"), own.into(), move_check))}
    };
    let wrong_inside = Signal::derive(move || {
        ["name", "weight"].iter().any(|key| has_mistake(editor, &place.read_value().key(key)))
    });

    view! {
        <div class="check-form">
            {labelled("", t("check-form.type"), type_choice)}
            {move || hint(t(&format!("kind-hint.{}", kind.get().name())))}
            {move || value_fields(editor, place.get_value(), kind.get())}
            {move || field("hidden").flag(t("check-form.hidden"), starts_hidden.get())}
            {move || check.read().hidden.then(|| hint(t("check-form.hidden-hint")))}
            {move || (kind.get() != CheckKind::Human).then(|| fold(t("check-form.try"), false.into(), try_check::try_check(editor, check)))}
            {fold(t("check-form.more"), wrong_inside, more.into_any())}
            {button("quiet", Some(Icon::Bin), t("check-form.remove"), move || editor.remove(&place.get_value(), Message::new("check-form.removed")))}
        </div>
    }
    .into_any()
}

fn value_fields(editor: Editor, check: Place, kind: CheckKind) -> AnyView {
    let place = check.key("value");
    let value = Field::new(editor, place.clone());
    match kind.takes() {
        Takes::Schema => schema::schema(editor, place),
        Takes::Fields => check_labels::labels(editor, place),
        Takes::Rubric => rubric::fields(editor, &check, kind),
        Takes::Tests(_) | Takes::Script(_) => code::fields(editor, &check, kind),
        Takes::List => value.codec(Codec::Lines).area("", t("check-form.list"), Look::Template),
        Takes::Bounds => view! {
            {bound(editor, &place, "min", t("check-form.min"))}
            {bound(editor, &place, "max", t("check-form.max"))}
            {mistakes(editor, &unique_id(), place).1}
        }
        .into_any(),
        Takes::Chore => agents::chore(editor, place),
        Takes::Titles => agents::citations(editor, place),
        Takes::Nothing => mistakes(editor, &unique_id(), place).1,
        Takes::Pattern => value.area("", t("check-form.pattern"), Look::Code),
        Takes::NearText(edits) => view! {
            {value.area("", t("check-form.text"), Look::Template)}
            {Field::new(editor, check.key("threshold")).placeholder(format!("≤ {edits}")).number(t("check-form.distance"))}
        }
        .into_any(),
        Takes::Text | Takes::Item | Takes::Data | Takes::Number => value.area("", t("check-form.text"), Look::Template),
    }
}

/// One end of a count. A bare number is both ends, until either is edited.
fn bound(editor: Editor, place: &Place, end: &'static str, label: String) -> AnyView {
    let held = StoredValue::new(place.clone());
    let ends = move || match editor.get(&held.read_value()) {
        Some(Value::Object(ends)) => ends.into(),
        Some(exact) => json!({ "min": exact, "max": exact }),
        None => json!({}),
    };
    let write = move |value| {
        let mut both = untrack(ends);
        edits::set(&mut both, &Place::root().key(end), value);
        editor.set(&held.get_value(), Some(both));
    };
    let read = Signal::derive(move || ends().get(end).cloned());
    Field::new(editor, place.key(end))
        .bound(read, Callback::new(write))
        .placeholder(t("form.any"))
        .number(label)
}
