//! The settings that only some actors, strategies and checks have.

use leptos::prelude::*;
use reflexion_core::recipe::prompts::Prompt;
use reflexion_core::recipe::{Chore, ChoreKind, Dial, Named, Place, Strategy};
use reflexion_workbench::editing::Codec;
use serde_json::Value;

use super::editor::Editor;
use super::fields::{Field, mistakes, options};
use super::prompt::prompt;
use crate::t;
use crate::widgets::{Look, hint, list, unique_id};

pub fn dials(editor: Editor) -> AnyView {
    let compares_trees = move || {
        let strategies = editor.get(&Place::at("/compare/strategies")).unwrap_or_default();
        let names = strategies.as_array().into_iter().flatten().filter_map(Value::as_str);
        names.flat_map(Strategy::parse).any(Strategy::branches)
    };
    let is_read = move |dial: &Dial| match dial {
        Dial::Children if editor.comparing => compares_trees(),
        _ => editor.recipe.read().reads(*dial),
    };
    list(
        move || Dial::ALL.iter().copied().filter(is_read).collect(),
        move |each| dial(editor, each),
    )
}

fn dial(editor: Editor, dial: Dial) -> AnyView {
    let label = t(&format!("dial.{}", dial.name()));
    Field::new(editor, Place::root().key(dial.name())).placeholder(dial.range()[1]).number(label)
}

/// Those under `prompts` that the recipe sends: the judge's, or else the actor's.
pub fn prompts(editor: Editor, of_judge: bool) -> AnyView {
    let is_sent = move |one: &Prompt| {
        one.key().is_some()
            && (*one == Prompt::Grounding) == of_judge
            && editor.recipe.read().uses(*one)
    };
    let field = move |one: Prompt| {
        prompt(editor, one, t(&format!("agent-prompt.{}", one.key().unwrap_or_default())))
    };
    list(move || Prompt::ALL.into_iter().filter(is_sent).collect(), field)
}

/// The value of a `household` check.
pub fn chore(editor: Editor, value: Place) -> AnyView {
    let number = |key, default: u32| {
        Field::new(editor, value.key(key))
            .placeholder(default)
            .number(t(&format!("chore-form.{key}")))
    };
    let (task, by_seed) = (StoredValue::new(value.key("task")), "by-seed");
    let given = Memo::new(move |_| editor.get(&task.read_value()));
    let mut kinds = options::<ChoreKind>("chore");
    kinds.insert(0, (by_seed.into(), t("chore-form.by-seed")));
    // A variable stays on offer, as what the recipe came with.
    let written = given.get_untracked().and_then(|kind| kind.as_str().map(String::from));
    kinds.extend(written.filter(|kind| ChoreKind::parse(kind).is_err()).map(|it| (it.clone(), it)));
    let write = Callback::new(move |kind: Option<Value>| {
        editor.set(&task.get_value(), kind.filter(|kind| kind != by_seed))
    });
    view! {
        {Field::new(editor, task.get_value()).bound(given.into(), write).one_of("row", t("chore-form.task"), kinds, by_seed)}
        {number("seed", Chore::DEFAULT_SEED)}
        {number("places", Chore::DEFAULT_PLACES)}
        {number("actions", Chore::DEFAULT_ACTIONS)}
        {Field::new(editor, value.key("hints")).flag(t("chore-form.hints"), false)}
        {mistakes(editor, &unique_id(), value).1}
    }
    .into_any()
}

/// The value of a `citations` check.
pub fn citations(editor: Editor, value: Place) -> AnyView {
    let titles = Field::new(editor, value).codec(Codec::Lines).area(
        "",
        t("citations.titles"),
        Look::Template,
    );
    (titles, hint(t("citations.titles-hint"))).into_any()
}
