//! The form of a check that runs code.

use leptos::prelude::*;
use reflexion_core::literals;
use reflexion_core::recipe::{Check, CheckKind, Expected, Language, Named, Place, edits};
use reflexion_core::text::Message;
use reflexion_workbench::editing::Codec;
use serde_json::{Value, json};

use super::editor::Editor;
use super::fields::{Field, has_mistake, list_or_text, mistakes};
use crate::t;
use crate::widgets::*;

pub fn fields(editor: Editor, check: &Place, kind: CheckKind) -> AnyView {
    let value = check.key("value");
    let language = kind.language().unwrap_or_default();
    let look = Look::Source(language);
    let example = move |what| t(&format!("code-example.{what}.{}", language.name()));
    let field = |key| Field::new(editor, check.key(key));
    let timeout =
        field("timeout").placeholder(Check::DEFAULT_TIMEOUT).number(t("check-form.timeout"));
    if !kind.takes_tests() {
        return (
            Field::new(editor, value).placeholder(example("script")).area(
                "",
                t("check-form.code"),
                look,
            ),
            timeout,
        )
            .into_any();
    }

    let tests = list_or_text(
        editor,
        value.clone(),
        [t("tests.as-calls"), t("tests.as-source")],
        move |is_list| match is_list {
            true => calls(editor, value.clone(), language),
            false => Field::new(editor, value.clone()).placeholder(example("tests")).area(
                "bare",
                t("tests.as-source"),
                look,
            ),
        },
    );
    let setting = view! {
        {field("setup").placeholder(t("form.none")).area("", t("check-form.setup"), look)}
        {field("entry_point").placeholder(t("form.none")).line(t("check-form.entry-point"))}
        {timeout}
    };
    let places = ["setup", "entry_point", "timeout"].map(|key| check.key(key));
    let wrong = Signal::derive(move || places.iter().any(|place| has_mistake(editor, place)));
    (tests, fold(t("check-form.running"), wrong, setting.into_any())).into_any()
}

fn calls(editor: Editor, place: Place, language: Language) -> AnyView {
    let place = StoredValue::new(place);
    let count = Memo::new(move |_| {
        editor.get(&place.read_value()).and_then(|list| Some(list.as_array()?.len()))
    });
    // Lines of source, in place of calls.
    let is_lines = Memo::new(move |_| {
        editor.get(&place.read_value().index(0)).is_some_and(|first| first.is_string())
    });
    let row = move |index| {
        let (test, look) = (place.read_value().index(index), Look::Source(language));
        let at = test.clone();
        let fields = move || match is_lines.get() {
            true => Field::new(editor, at.clone()).codec(Codec::Verbatim).area(
                "bare",
                t("tests.as-source"),
                look,
            ),
            false => {
                let call = Field::new(editor, at.key("call")).placeholder(t("tests.call-example"));
                (call.area("bare", t("tests.call"), look), expected(editor, at.clone(), language))
                    .into_any()
            }
        };
        view! {
            <div class="test-row">
                {fields}
                {icon_button(Icon::Bin, t("tests.remove"), move || editor.remove(&test, Message::new("tests.removed")))}
            </div>
        }
        .into_any()
    };
    let add = move || {
        let empty = if is_lines.get_untracked() { json!("") } else { json!({}) };
        _ = editor.edit(|document| edits::append(document, &place.get_value(), empty))
    };
    view! {
        {list(move || (0..count.get().unwrap_or(0)).collect(), row)}
        {mistakes(editor, &unique_id(), place.get_value()).1}
        {button("quiet add", Some(Icon::Plus), t("tests.add"), add)}
    }
    .into_any()
}

/// One field for both of a test's keys, `expected` and `literal`.
fn expected(editor: Editor, test: Place, language: Language) -> AnyView {
    let field = Field::new(editor, test.key("expected"));
    let test = StoredValue::new(test);
    let shown = Memo::new(move |_| match Expected::of(&editor.get(&test.read_value())?)? {
        Expected::Json(value) => Some(Value::from(value.to_string())),
        Expected::Literal(text) => Some(text.into()),
    });
    let write = Callback::new(move |typed: Option<Value>| {
        let test = test.get_value();
        let Some(Value::Object(mut keys)) = untrack(|| editor.get(&test)) else { return };
        keys.retain(|key, _| key != "expected" && key != "literal");
        let text = typed.as_ref().and_then(Value::as_str).filter(|text| !text.trim().is_empty());
        let entry = text.map(|text| literals::typed(text, language).entry());
        keys.extend(entry.map(|(key, value)| (key.to_owned(), value)));
        editor.set(&test, Some(keys.into()));
    });
    let field = field.bound(shown.into(), write).placeholder(t("tests.expected-example"));
    field.area("bare", t("tests.expected-value"), Look::Code)
}
