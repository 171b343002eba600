//! A JSON check's schema: as JSON Schema, or as a table of fields.

use leptos::prelude::*;
use reflexion_core::recipe::schema_fields::{self, Field as Row, FieldType};
use reflexion_core::recipe::{Named, Place, Problem};
use reflexion_core::text::Message;
use reflexion_workbench::editing::Codec;

use super::editor::Editor;
use super::fields::{Field, mistakes, options};
use crate::t;
use crate::widgets::*;

type Write = Callback<(usize, Option<Row>)>;
/// Why what stands in a row could not go into the schema.
type Unapplied = RwSignal<Option<Problem>>;

pub fn schema(editor: Editor, place: Place) -> AnyView {
    let place = StoredValue::new(place);
    let rows = Memo::new(move |_| schema_fields::read(editor.get(&place.read_value()).as_ref()));
    let wants_table = RwSignal::new(rows.read_untracked().is_some());
    let as_table = Memo::new(move |_| wants_table.get() && rows.read().is_some());
    let refusal = RwSignal::new(None::<Message>);
    let write: Write = Callback::new(move |(index, row): (usize, Option<Row>)| {
        let place = place.get_value();
        let written =
            schema_fields::write(untrack(|| editor.get(&place)).as_ref(), index, row.as_ref());
        refusal.set(None);
        let written = written.map(|schema| editor.set(&place, Some(schema)));
        editor.unapplied.set(written.err().map(|message| Problem { place, message }));
    });
    let show = move |table: bool| {
        let fits = !table || rows.read_untracked().is_some();
        refusal.set((!fits).then(|| Message::new("fields.too-rich")));
        wants_table.set(table && fits);
    };
    let editor_view = move || match as_table.get() {
        true => (
            table(rows, write, editor.unapplied),
            mistakes(editor, &unique_id(), place.get_value()).1,
        )
            .into_any(),
        false => Field::new(editor, place.get_value())
            .codec(Codec::Json)
            .placeholder(t("fields.schema-example"))
            .area("bare", t("fields.as-schema"), Look::Code),
    };

    view! {
        <div class="segmented">
            {toggle(t("fields.as-table"), move || as_table.get(), move || show(true))}
            {toggle(t("fields.as-schema"), move || !as_table.get(), move || show(false))}
        </div>
        {editor_view}
        {move || refusal.get().map(|refusal| note("warn", refusal.to_string()))}
    }
    .into_any()
}

fn table(rows: Memo<Option<Vec<Row>>>, write: Write, unapplied: Unapplied) -> AnyView {
    on_cleanup(move || unapplied.set(None));
    let count = Memo::new(move |_| rows.read().as_ref().map_or(0, Vec::len));
    let add = move || {
        let rows = rows.get_untracked().unwrap_or_default();
        let free = (rows.len() + 1..)
            .map(|n| format!("field{n}"))
            .find(|name| rows.iter().all(|row| row.name != *name));
        let (name, kind) = (free.unwrap_or_default(), FieldType::Text);
        write.run((
            rows.len(),
            Some(Row { name, kind, required: true, choices: Vec::new(), has_more: false }),
        ));
    };
    view! {
        {list(move || (0..count.get()).collect(), move |index| row(rows, index, write, unapplied))}
        {button("quiet add", Some(Icon::Plus), t("fields.add"), add)}
    }
    .into_any()
}

fn row(rows: Memo<Option<Vec<Row>>>, index: usize, write: Write, unapplied: Unapplied) -> AnyView {
    let row = Memo::new(move |_| rows.read().as_ref()?.get(index).cloned());
    let change = move |edit: &dyn Fn(&mut Row)| {
        if let Some(mut row) = row.get_untracked() {
            edit(&mut row);
            write.run((index, Some(row)));
        }
    };
    // Text that was refused stays only for as long as its refusal does.
    let mended = Trigger::new();
    Effect::new(move |was_refused| {
        let is_refused = unapplied.read().is_some();
        if was_refused == Some(true) && !is_refused {
            mended.notify();
        }
        is_refused
    });
    // These apply when the field is left: half a name could collide with another.
    let input = move |label: String, read: fn(Row) -> String, edit: fn(&mut Row, &str)| {
        view! {
            <input
                type="text"
                aria-label=label.clone()
                placeholder=label.clone()
                autocapitalize="none"
                data-on-leaving
                prop:value=move || {
                    mended.track();
                    row.get().map(read).unwrap_or_default()
                }
                on:change=move |event| change(&|row| edit(row, event_target_value(&event).trim()))
            />
        }
    };
    let kind = Signal::derive(move || row.get().map_or("", |row| row.kind.name()).to_owned());
    let retype = move |name: String| {
        change(&|row| row.kind = FieldType::parse(&name).unwrap_or(FieldType::Any))
    };
    let required = Signal::derive(move || row.get().is_some_and(|row| row.required));

    view! {
        <div class="schema-row">
            {input(t("fields.name"), |row| row.name, |row, name| row.name = name.to_owned())}
            {labelled("bare", t("fields.type"), |id| select(id, options::<FieldType>("field-type"), kind, retype))}
            {input(t("fields.choices"), |row| row.choices.join(", "), |row, text| row.choices = vec![text.to_owned()])}
            {checkbox(t("fields.required"), required, move |on| change(&|row| row.required = on))}
            {icon_button(Icon::Bin, t("fields.remove"), move || write.run((index, None)))}
            {move || row.get().filter(|row| row.has_more).map(|_| hint(t("fields.has-more")))}
        </div>
    }
    .into_any()
}
