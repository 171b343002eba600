//! A plan as a checklist. Each step unfolds into the trials of its own loop.

use leptos::prelude::*;
use reflexion_core::record::RunState;

use super::super::parts::part;
use super::super::trial::{self, Branch, Card};
use super::{asking, calls_of, last_prompt};
use crate::widgets::{Icon, list};
use crate::{t, t_count};

pub(super) fn plan(card: Card) -> AnyView {
    let calls = calls_of(card, "plan".to_owned());
    let steps =
        move || card.trial.read().work.plan.iter().map(|step| step.text.clone()).zip(1..).collect();
    let rows = list(steps, move |(text, step)| row(card, text, step));
    let body = (asking(card, calls), view! { <ol class="plan">{rows}</ol> });
    part("actor", t("plan.title"), last_prompt(card, calls), body.into_any())
}

fn row(Card { stage, branch, number, trial, .. }: Card, text: String, step: u32) -> AnyView {
    let state = Memo::new(move |_| {
        trial.read().work.plan.get(step as usize - 1).map(|it| it.run.clone()).unwrap_or_default()
    });
    let branch = Branch { state, within: Some((number, step)), ..branch };
    let tries = Memo::new(move |_| state.read().trials.len() as u32);
    let current = stage.watcher.watch(move || {
        stage.app.player.step.get().is_some_and(|now| branch.trial_of(now).is_some())
    });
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
                {list(move || (1..=tries.get()).collect(), move |inner| trial::card(stage, branch, inner))}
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
