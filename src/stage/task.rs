//! The task on the card of a trial that has not begun.

use leptos::prelude::*;
use reflexion_core::recipe::{Recipe, template};

use crate::browser::workers::jobs;
use crate::later::later;
use crate::widgets::{hint, latest};
use crate::{t, t_count};

pub(super) fn preview(recipe: Memo<Recipe>) -> AnyView {
    let has_logic = Memo::new(move |_| template::has_logic(&recipe.read().prompt));
    let task = Memo::new(move |_| recipe.read().task(0));
    let turns = move || {
        // Only Jinja can tell whether a turn with tags is sent.
        let is_known = !recipe.read().messages.iter().any(|it| template::has_logic(&it.content));
        let count = task.read().earlier_turns().len();
        (count > 0 && is_known).then(|| hint(t_count("turns.before", count)))
    };
    let prompt = move || match has_logic.get() {
        true => later!(filled(recipe: Memo<Recipe>)),
        false => quoted(task.read().prompt.clone()),
    };
    (turns, prompt).into_any()
}

fn quoted(task: String) -> AnyView {
    (!task.is_empty()).then(|| view! { <blockquote class="task">{task}</blockquote> }).into_any()
}

/// A worker fills it in. If that cannot, it is shown as written and said to be so.
fn filled(recipe: Memo<Recipe>) -> AnyView {
    let asked = Memo::new(move |_| {
        let recipe = recipe.read();
        let mut vars = template::given(&recipe.prompt, &recipe.cases[0].vars);
        vars.retain(|name, _| !recipe.conceals(name));
        (recipe.prompt.clone(), vars)
    });
    let answer = latest(LocalResource::new(move || {
        let (text, vars) = asked.get();
        async move { jobs::fill(text.clone(), vars).await.map_err(|_| text) }
    }));
    let draw = |answer: Result<String, String>| match answer {
        Ok(filled) => quoted(filled.trim_end().to_owned()),
        Err(written) => (quoted(written), hint(t("template.as-written"))).into_any(),
    };
    (move || answer.get().map(draw)).into_any()
}
