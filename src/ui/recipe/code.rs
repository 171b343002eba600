//! The form of a check that runs code.

use leptos::prelude::*;
use reflexion::editing::{self, Codec};
use reflexion::recipe::{Check, CheckKind, Language, Named, Place};
use reflexion::text::Message;
use serde_json::json;

use super::fields::{Field, has_mistake, list_or_text, mistakes};
use crate::ui::state::edited;
use crate::ui::t;
use crate::ui::widgets::*;

pub fn fields(check: &Place, kind: CheckKind) -> AnyView {
    let (editor, value) = (edited(), check.key("value"));
    let language = kind.language().unwrap_or_default();
    let look = Look::Source(language);
    let example = move |what| t(&format!("code-example.{what}.{}", language.name()));
    let field = |key| Field::new(check.key(key));
    let timeout =
        field("timeout").placeholder(Check::DEFAULT_TIMEOUT).number(t("check-form.timeout"));
    if !kind.takes_tests() {
        return (
            Field::new(value).placeholder(example("script")).area("", t("check-form.code"), look),
            timeout,
        )
            .into_any();
    }

    let tests =
        list_or_text(value.clone(), [t("tests.as-calls"), t("tests.as-source")], move |is_list| {
            match is_list {
                true => calls(value.clone(), language),
                false => Field::new(value.clone()).placeholder(example("tests")).area(
                    "bare",
                    t("tests.as-source"),
                    look,
                ),
            }
        });
    let setting = view! {
        {field("setup").placeholder(t("form.none")).area("", t("check-form.setup"), look)}
        {field("entry_point").placeholder(t("form.none")).line(t("check-form.entry-point"))}
        {timeout}
    };
    let places = ["setup", "entry_point", "timeout"].map(|key| check.key(key));
    let wrong = Signal::derive(move || places.iter().any(|place| has_mistake(editor, place)));
    (tests, fold(t("check-form.running"), wrong, setting.into_any())).into_any()
}

fn calls(place: Place, language: Language) -> AnyView {
    let (editor, place) = (edited(), StoredValue::new(place));
    let count = Memo::new(move |_| {
        editor.get(&place.read_value()).and_then(|list| Some(list.as_array()?.len()))
    });
    let row = move |index| {
        let test = place.read_value().index(index);
        let (call, expected) = (Field::new(test.key("call")), Field::new(test.key("expected")));
        view! {
            <div class="test-row">
                {call.placeholder(t("tests.call-example")).area("bare", t("tests.call"), Look::Source(language))}
                {expected.codec(Codec::Literal).placeholder(t("tests.expected-example")).area("bare", t("tests.expected-value"), Look::Code)}
                {icon_button(Icon::Bin, t("tests.remove"), move || editor.remove(&test, Message::new("tests.removed")))}
            </div>
        }
        .into_any()
    };
    let add = move || {
        _ = editor.edit(|document| editing::append(document, &place.get_value(), json!({})))
    };
    view! {
        {list(move || (0..count.get().unwrap_or(0)).collect(), row)}
        {mistakes(&unique_id(), place.get_value()).1}
        {button("quiet add", Some(Icon::Plus), t("tests.add"), add)}
    }
    .into_any()
}
