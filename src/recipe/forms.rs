//! All the forms of one recipe, and what keeps it from running.

use leptos::prelude::*;
use reflexion_core::recipe::exercise::Lock;
use reflexion_core::recipe::{Named, Place};
use serde_json::json;

use super::cases::cases;
use super::checks::checks;
use super::editor::Editor;
use super::settings::settings;
use super::task::{heading, task};
use super::{exercise, fields, handout};
use crate::later::later;
use crate::widgets::{Icon, button, note};
use crate::{focus, t, t_count};

/// An author's forms, or an attendee's, which are drawn anew for each exercise. `brief_in_view`:
/// a narrow screen shows the exercise's brief in place of these, and it may hold the open fields.
pub fn forms(editor: Editor, brief_in_view: Signal<bool>) -> AnyView {
    // An edit in a form would overwrite YAML that is still being mended.
    let locked = move || editor.yaml_error().is_some();
    let handout = Memo::new(move |_| editor.recipe.read().handout().cloned());
    let fields = move || match handout.with(Option::is_some) {
        true => later!(handout::forms(editor: Editor, brief_in_view: Signal<bool>)),
        false => untrack(|| authors(editor)),
    };
    view! {
        <div class="recipe-forms">
            {move || locked().then(|| note("warn", t("yaml.locked")))}
            <fieldset disabled=locked>{fields}</fieldset>
        </div>
    }
    .into_any()
}

fn authors(editor: Editor) -> AnyView {
    let parts = [heading, task, cases, checks, settings, exercise_section];
    parts.map(|part| part(editor)).into_any()
}

/// The form of the exercise, or the offer to make the recipe one.
fn exercise_section(editor: Editor) -> AnyView {
    let is_one = Memo::new(move |_| editor.recipe.read().exercise.is_some());
    let make = move || {
        let locked = [Lock::Checks.name()];
        editor.set(&Place::at("/exercise"), Some(json!({ "instructions": "", "locked": locked })));
        focus::soon(".briefing textarea");
    };
    let content = move || match is_one.get() {
        true => later!(exercise::form(editor: Editor)),
        false => button("quiet add", Some(Icon::Plus), t("form.make-exercise"), make),
    };
    content.into_any()
}

/// Why Run did not start. It covers mistakes in folded sections, in other cases and in YAML-only keys.
pub fn obstacles(editor: Editor) -> AnyView {
    const SHOWN: usize = 2;
    let list = move || {
        let problems = editor.problems.get();
        let first = problems.iter().take(SHOWN).map(|problem| match problem.place.parent() {
            Some(parent) if parent == Place::root() && fields::is_unfilled(problem) => {
                problem.message.to_string()
            }
            _ => problem.to_string(),
        });
        let lines: Vec<_> =
            [t_count("form.obstacles", problems.len())].into_iter().chain(first).collect();
        (editor.insisted.get() && !problems.is_empty()).then(|| note("bad", lines.join("\n")))
    };
    view! { <div role="alert">{list}</div> }.into_any()
}
