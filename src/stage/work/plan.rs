//! A plan as a checklist. Each step unfolds into the trials of its own loop.

use leptos::prelude::*;
use reflexion_core::record::RunState;

use super::calls::{asking, calls_of, last_prompt};
use crate::stage::card::{Branch, Card};
use crate::stage::handle::Stage;
use crate::stage::parts::part;
use crate::widgets::{Icon, list};
use crate::{t, t_count};

/// Draws a trial's card. It is passed in, since a plan is on such a card and holds more of them.
pub(in crate::stage) type DrawTrial = fn(Stage, Branch, u32) -> AnyView;

pub(super) fn plan(card: Card, draw_trial: DrawTrial) -> AnyView {
    let calls = calls_of(card, "plan".to_owned());
    let steps =
        move || card.trial.read().work.plan.iter().map(|step| step.text.clone()).zip(1..).collect();
    let rows = list(steps, move |(text, step)| row(card, text, step, draw_trial));
    let body = (asking(card, calls), view! { <ol class="plan">{rows}</ol> });
    part("actor", t("plan.title"), last_prompt(card, calls), body.into_any())
}

fn row(card: Card, text: String, step: u32, draw_trial: DrawTrial) -> AnyView {
    let Card { stage, branch, number, trial, .. } = card;
    let state = Memo::new(move |_| {
        trial.read().work.plan.get(step as usize - 1).map(|it| it.run.clone()).unwrap_or_default()
    });
    let branch = Branch { state, within: Some((number, step)), ..branch };
    let tries = Memo::new(move |_| state.read().trials.len() as u32);
    let current = stage
        .watcher
        .watch(move || stage.player.step.get().is_some_and(|now| branch.trial_of(now).is_some()));
    let standing = Memo::new(move |_| state.with(|run| standing(run, current.get())));
    let icon = move || match standing.get() {
        "done" => Some(Icon::Tick.view()),
        "failed" => Some(Icon::Cross.view()),
        "begun" => Some(Icon::Dots.view()),
        _ => None,
    };
    view! {
        <li data-standing=standing>
            <details prop:open=current>
                <summary>
                    <span class="box">{icon}<span class="unseen">{move || t(&format!("plan-standing.{}", standing.get()))}</span></span>
                    <span dir="auto">{text}</span>
                    <span class="hint">{move || (tries.get() > 1).then(|| t_count("plan.tries", tries.get() as usize))}</span>
                    {Icon::Right.view()}
                </summary>
                {list(move || (1..=tries.get()).collect(), move |inner| draw_trial(stage, branch, inner))}
            </details>
        </li>
    }
    .into_any()
}

fn standing(run: &RunState, is_current: bool) -> &'static str {
    match run.trials.last() {
        None => "waiting",
        Some(last) if last.score.is_some_and(|score| score.passed) => "done",
        Some(_) if run.finished && !is_current => "failed",
        Some(_) => "begun",
    }
}
