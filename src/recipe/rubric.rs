//! The form of a check that a judge or the person scores.

use leptos::prelude::*;
use reflexion_core::recipe::{CheckKind, Key, Place, Rubric, Scale};
use reflexion_workbench::editing::Codec;

use super::editor::Editor;
use super::fields::{Field, list_or_text};
use crate::t;
use crate::widgets::{Look, hint};

pub fn fields(editor: Editor, check: &Place, kind: CheckKind) -> AnyView {
    let value = check.key("value");
    let unset = match kind {
        CheckKind::Human => t("turn.any-good"),
        _ => Rubric::DEFAULT_CRITERIA.join(", "),
    };
    let labels = [t("rubric.as-criteria"), t("rubric.as-text")];
    let rubric = list_or_text(editor, value.clone(), labels, move |is_list| {
        let field = Field::new(editor, value.clone()).placeholder(&unset);
        match is_list {
            true => (
                field.codec(Codec::Criteria).area(
                    "bare rubric",
                    t("rubric.as-criteria"),
                    Look::Template,
                ),
                hint(t("rubric.lines")),
            )
                .into_any(),
            false => field.area("bare rubric", t("rubric.as-text"), Look::Template),
        }
    });
    view! {
        {rubric}
        {kind.has(Key::Grounded).then(|| Field::new(editor, check.key("grounded")).flag(t("check-form.grounded"), false))}
        {Field::new(editor, check.key("scale")).choice::<Scale>("row", t("rubric.scale"), "scale")}
        {Field::new(editor, check.key("threshold")).placeholder(Rubric::DEFAULT_THRESHOLD).number(t("rubric.threshold"))}
    }
    .into_any()
}
