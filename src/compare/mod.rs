//! Compare: the forms of the next experiment, beside the results of one.

mod case_editor;
mod cases;
mod forms;
mod grid;
mod markup;
mod preview;
mod results;
mod steering;

use leptos::context::Provider;
use leptos::prelude::*;

use super::state::{Pane, app};
use super::{pane_tabs, t};

pub fn compare() -> AnyView {
    let app = app();
    let comparison = app.comparison;
    comparison.restore();
    cases::accept_pastes(app);
    view! {
        <main
            class="playground compare"
            aria-busy=move || comparison.loading.get().then_some("true")
            class:on-recipe=move || comparison.pane.get() == Pane::Recipe
        >
            {pane_tabs(comparison.pane, [t("pane.setup"), t("pane.results")])}
            // The recipe's own forms, on this view's recipe.
            <Provider value=app.setup.editor>{forms::panel()} {results::panel()} {cases::dialogs()}</Provider>
        </main>
    }
    .into_any()
}
