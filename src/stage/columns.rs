//! Two branches of a run side by side, trial by trial.

use leptos::prelude::*;

use super::card::Branch;
use super::handle::Stage;
use super::trial;
use crate::widgets::list;

pub(super) struct Column {
    pub stage: Stage,
    pub branch: Branch,
    pub title: String,
    /// What stands beside the title.
    pub facts: AnyView,
    /// It is not the run that the diagram, the memory and the scene show.
    pub is_aside: bool,
}

/// Both, from trial `from` on.
pub(super) fn columns(class: &'static str, from: u32, both: [Column; 2]) -> AnyView {
    let begun = both.each_ref().map(|column| {
        let state = column.branch.state;
        Memo::new(move |_| state.read().trials.len() as u32)
    });
    // One for the heads, and one for each trial.
    let rows = move || ((begun[0].get().max(begun[1].get()) + 2).saturating_sub(from)).to_string();
    let draw = |(Column { stage, branch, title, facts, is_aside }, begun): (Column, Memo<u32>)| {
        view! {
            <section class="branch" class:aside=is_aside aria-label=title.clone()>
                <div class="branch-head"><h3>{title.clone()}</h3>{facts}</div>
                {list(move || (from..=begun.get()).collect(), move |number| trial::card(stage, branch, number))}
            </section>
        }
    };
    let both = both.into_iter().zip(begun).map(draw).collect_view();
    view! { <div class=format!("branches {class}") style=("--rows", rows)>{both}</div> }.into_any()
}
