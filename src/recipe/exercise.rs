//! The author's form for an exercise.

use leptos::prelude::*;
use reflexion_core::recipe::exercise::Lock;
use reflexion_core::recipe::{Named, Place};
use reflexion_core::text::Message;
use reflexion_workbench::editing::Codec;
use serde_json::Value;

use super::editor::Editor;
use super::fields::{Field, mistakes};
use crate::t;
use crate::widgets::{Icon, Look, button, checkbox, hint, note, unique_id};

pub fn form(editor: Editor) -> AnyView {
    let locked = Memo::new(move |_| {
        editor.recipe.read().exercise.iter().flat_map(|it| it.locked.clone()).collect::<Vec<_>>()
    });
    let lock = move |&lock: &Lock| {
        let change = move |on| {
            let holds = |other: &&Lock| {
                if **other == lock { on } else { locked.read_untracked().contains(other) }
            };
            let names: Value = Lock::ALL.iter().filter(holds).map(|it| it.name()).collect();
            editor.set(&Place::at("/exercise/locked"), Some(names));
        };
        let is_on = Signal::derive(move || locked.read().contains(&lock));
        checkbox(t(&format!("lock.{}", lock.name())), is_on, change)
    };
    let budget =
        |pointer, label| Field::at(editor, pointer).placeholder(t("form.any")).number(label);
    let has_hidden =
        Memo::new(move |_| editor.recipe.read().checks_of(editor.case.get()).any(|it| it.hidden));
    let about_hidden = move || match has_hidden.get() {
        true => note("warn", t("share.not-secret")),
        false => note("quiet", t("exercise.no-hidden")),
    };
    let too_high = move || {
        let problems = editor.recipe.read().goal_problems().into_iter();
        problems.map(|problem| note("bad", problem.message.to_string())).collect_view()
    };
    let remove = move || editor.remove(&Place::at("/exercise"), Message::new("exercise.removed"));

    view! {
        <div class="section-head"><h2>{t("exercise.title")}</h2></div>
        {Field::at(editor, "/exercise/instructions").codec(Codec::Verbatim).area("briefing", t("exercise.instructions"), Look::Plain)}
        <fieldset class="lock-list">
            <legend>{t("exercise.lock-list")}</legend>
            {Lock::ALL.iter().map(lock).collect_view()}
        </fieldset>
        {mistakes(editor, &unique_id(), Place::at("/exercise/locked")).1}
        {hint(t("exercise.always-locked"))}
        {budget("/exercise/goal/trials", t("exercise.goal-trials"))}
        {budget("/exercise/goal/calls", t("exercise.goal-calls"))}
        {budget("/exercise/goal/tokens", t("exercise.goal-tokens"))}
        <div class="problems" role="status">{too_high}</div>
        {about_hidden}
        {button("quiet add", Some(Icon::Bin), t("exercise.remove"), remove)}
    }
    .into_any()
}
