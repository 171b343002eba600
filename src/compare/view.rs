//! The view as a whole, and its ways to and from the Playground.

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_core::experiment::view::RECORDED;
use reflexion_core::protocol::Command;
use reflexion_core::record::Record;
use web_sys::File;

use super::comparison::Comparison;
use super::{cases, forms, results};
use crate::browser::workers::experiments;
use crate::playground::Playground;
use crate::stage::Origin;
use crate::t;
use crate::widgets::{Pane, pane_tabs};

pub fn view(
    comparison: Comparison,
    playground: Playground,
    import: Callback<Vec<File>>,
) -> AnyView {
    let Comparison { setup, arrivals, pane, loading, .. } = comparison;
    comparison.restore_once();
    let open_run = Callback::new(move |run| open_run(comparison, playground, run));
    view! {
        <main
            class="playground compare"
            aria-busy=move || loading.get().then_some("true")
            class:on-recipe=move || pane.get() == Pane::Recipe
        >
            {pane_tabs(pane, [t("pane.setup"), t("pane.results")])}
            {forms::panel(comparison, playground.editor.document, import)}
            {results::panel(comparison, open_run)}
            {cases::dialogs(setup, arrivals, pane)}
        </main>
    }
    .into_any()
}

/// Shows a run of the experiment in the Playground.
fn open_run(comparison: Comparison, playground: Playground, run: usize) {
    let Some(id) = comparison.id() else { return };
    let recorded = id == RECORDED;
    spawn_local(async move {
        let record = experiments::tell(Command::Record(id, run)).await;
        let record = record.and_then(|record| Record::read(&record.to_string()));
        let Some(record) = comparison.notices.found(record) else { return };
        let mut edited = record.clone();
        // The recording's caps count reasoning, where those of its task set do not.
        if recorded {
            let roles = edited.header.recipe.roles.beside(&record.header.recipe.roles);
            for (role, _) in roles {
                role.max_answer_tokens = role.max_tokens.take().or(role.max_answer_tokens);
            }
        }
        playground.edit_recipe_of(&edited);
        playground.session.show(Some(record), Origin::Experiment { recorded });
        playground.player.seek(f64::INFINITY);
        playground.arrive_at(Pane::Run);
    });
}
