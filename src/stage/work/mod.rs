//! On a trial's card, what the actor did on the way to its attempt.

mod moves;
mod passages;
mod plan;
mod research;

use leptos::prelude::*;
use reflexion_core::record::{Call, CallStatus, Role};
use reflexion_workbench::playback::StepKind;

pub(super) use moves::move_form;
pub(super) use passages::evidence;

use super::parts::{labelled_link, part, prompt_link, under_way};
use super::reply;
use super::trial::Card;
use crate::t;
use crate::widgets::note;

pub(super) fn work(card: Card) -> AnyView {
    let began = move |step: &'static str| {
        Memo::new(move |_| {
            card.trial.read().own_calls(Role::Actor).any(|call| call.path.has_step(step))
        })
    };
    let (moving, researching, planning) = (began("move"), began("round"), began("plan"));
    let was_given = Memo::new(move |_| {
        card.number == 1 && card.trial.read().work.searches_in("given").next().is_some()
    });
    (
        move || was_given.get().then(|| passages::given(card)),
        move || moving.get().then(|| moves::moves(card)),
        move || researching.get().then(|| research::rounds(card)),
        move || planning.get().then(|| plan::plan(card)),
    )
        .into_any()
}

/// Only the actor's latest step of this kind.
pub(super) fn latest(card: Card, kind: StepKind) -> AnyView {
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
            let found = trial.work.searches.last().map(|(_, it)| passages::passages(&it.passages));
            part("actor", t("research.searches"), ().into_any(), found.into_any())
        }
        _ => plan::plan(card),
    }
}

/// The actor's calls directly under `step` of the card's trial, such as `round/1`.
fn calls_of(card: Card, step: String) -> Memo<Vec<Call>> {
    let prefix = format!("trial/{}/{step}/call/", card.number);
    Memo::new(move |_| {
        let trial = card.trial.read();
        trial.calls.iter().filter(|call| call.path.as_str().starts_with(&prefix)).cloned().collect()
    })
}

fn last_prompt(card: Card, calls: Memo<Vec<Call>>) -> AnyView {
    (move || calls.read().last().map(|call| prompt_link(card, call))).into_any()
}

/// The replies that had to be asked for again, and the one under way.
fn asking(card: Card, calls: Memo<Vec<Call>>) -> AnyView {
    let content = move || {
        let calls = calls.get();
        let (last, earlier) = calls.split_last()?;
        let again = earlier.iter().map(|call| {
            view! { <div class="asked-again">{note("warn", t("work.asked-again"))} {labelled_link(card, call, t("work.see-reply"))}</div> }
        });
        let last = match last.status {
            CallStatus::Pending => under_way(card, "answer", last.clone()),
            _ => (reply::reasoning(t("trial.reasoning"), last.received().0), reply::remarks(last))
                .into_any(),
        };
        Some((again.collect_view(), last))
    };
    content.into_any()
}
