//! The judge's score by trial, against the threshold.

use leptos::prelude::*;
use reflexion::text::{self, Message};

use super::Stage;
use crate::ui::t;
use crate::ui::widgets::list;

/// Room is kept for this many trials to come.
const SLOTS: u32 = 6;

/// The position among the visible checks, and the threshold, of the first that has a rubric.
pub(super) fn charted(stage: Stage) -> Memo<Option<(usize, f64)>> {
    Memo::new(move |_| {
        let recipe = stage.recipe.read();
        let mut visible = recipe.checks_of(0).filter(|check| !check.hidden).enumerate();
        visible
            .find(|(_, check)| check.kind.takes_rubric())
            .map(|(at, check)| (at, check.pass_mark()))
    })
}

pub(super) fn chart(Stage { app, recipe, .. }: Stage, (check, threshold): (usize, f64)) -> AnyView {
    let scores = move || {
        let state = app.player.state.read();
        let slots = recipe.read().trial_limit().min(SLOTS).max(state.trials.len() as u32);
        let score = |number| Some(state.trial(number)?.verdicts.get(check)?.review.as_ref()?.score);
        (1..=slots).map(|number| (number, score(number))).collect()
    };
    let bar = move |(trial, score): (u32, Option<f64>)| {
        let reached = score.is_some_and(|score| score >= threshold);
        view! {
            <li class:good=reached style=("--score", score.unwrap_or_default().to_string())>
                <span class="unseen">{Message::new("trial.title").with("trial", trial).to_string()}": "</span>
                <b>{score.map(text::hundredths)}</b>
                <i aria-hidden="true">{trial}</i>
            </li>
        }
        .into_any()
    };
    let mark = Message::new("chart.threshold").with("threshold", text::hundredths(threshold));
    view! {
        <div class="memory-head evaluator"><h3>{t("chart.title")}</h3><span class="hint chart-key">{mark.to_string()}</span></div>
        <ul class="chart evaluator" aria-label=t("chart.title") style=("--threshold", threshold.to_string())>{list(scores, bar)}</ul>
    }
    .into_any()
}
