//! The two halves of a view, which are tabs on a narrow screen.

use leptos::prelude::*;

use super::toggle;

#[derive(Clone, Copy, PartialEq)]
pub enum Pane {
    Recipe,
    Run,
}

pub fn pane_tabs(shown: RwSignal<Pane>, [forms, result]: [String; 2]) -> AnyView {
    let tab = |pane, label| toggle(label, move || shown.get() == pane, move || shown.set(pane));
    view! { <div class="pane-tabs segmented">{tab(Pane::Recipe, forms)} {tab(Pane::Run, result)}</div> }.into_any()
}
