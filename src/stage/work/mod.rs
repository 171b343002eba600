//! On a trial's card, what the actor did on the way to its attempt.

mod calls;
mod moves;
mod plan;
mod research;

use leptos::prelude::*;
use plan::DrawTrial;
use reflexion_core::record::Role;
use reflexion_workbench::playback::StepKind;

use super::card::Card;
use super::parts::part;
use super::passages::passages;
use crate::later::later;
use crate::t;

#[derive(Clone, Copy)]
pub(super) enum Work {
    /// The passages that it was given to read.
    Given,
    Moves,
    Research,
    Plan,
}

pub(super) fn work(card: Card, kind: Work, draw_trial: DrawTrial) -> AnyView {
    later!(in stage: section(card: Card, kind: Work, draw_trial: DrawTrial))
}

fn section(card: Card, kind: Work, draw_trial: DrawTrial) -> AnyView {
    match kind {
        Work::Given => given(card),
        Work::Moves => moves::moves(card),
        Work::Research => research::rounds(card),
        Work::Plan => plan::plan(card, draw_trial),
    }
}

/// Only the actor's latest step of this kind.
pub(super) fn latest(card: Card, kind: StepKind, draw_trial: DrawTrial) -> AnyView {
    let trial = card.trial.get_untracked();
    let paths = || trial.own_calls(Role::Actor).map(|call| &call.path);
    match kind {
        StepKind::Act => {
            let row = moves::row(card, paths().count().saturating_sub(1));
            view! { <ol class="turns moves actor">{row}</ol> }.into_any()
        }
        StepKind::Draft => {
            research::draft(card, paths().filter_map(research::round_of).max().unwrap_or(0))
        }
        StepKind::Search => {
            let found = trial.work.searches.last().map(|(_, it)| passages(&it.passages));
            part("actor", t("research.searches"), ().into_any(), found.into_any())
        }
        _ => plan::plan(card, draw_trial),
    }
}

fn given(card: Card) -> AnyView {
    let found = Memo::new(move |_| -> Vec<_> {
        card.trial
            .read()
            .work
            .searches_in("given")
            .flat_map(|search| search.passages.clone())
            .collect()
    });
    part("actor", t("passages.given"), ().into_any(), (move || passages(&found.read())).into_any())
}
