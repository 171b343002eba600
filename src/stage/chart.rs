//! The score by trial, as the cards have it and as the loop goes by it.

use leptos::prelude::*;
use reflexion_core::text::{self, Message};
use reflexion_workbench::playback::{self, Standing};

use super::figures;
use super::handle::Stage;
use crate::t;
use crate::widgets::list;

/// Room is kept for this many trials to come.
const SLOTS: u32 = 6;
/// Of a longer run, only the latest trials have room.
const BARS: u32 = 8;

/// Scores move by degrees where a visible check has a rubric.
pub(super) fn is_wanted(stage: Stage) -> Memo<bool> {
    Memo::new(move |_| {
        stage.recipe.read().checks_of(0).any(|check| !check.hidden && check.kind.takes_rubric())
    })
}

pub(super) fn chart(stage: Stage) -> AnyView {
    let Stage { player, recipe, .. } = stage;
    // Beside other checks, a judge's threshold says nothing of the trial's score.
    let threshold = Memo::new(move |_| {
        let recipe = recipe.read();
        let mut visible = recipe.checks_of(0).filter(|check| !check.hidden);
        let only = visible.next().filter(|check| !check.negated && check.weight > 0.0)?;
        (visible.next().is_none() && recipe.self_tests.is_none()).then(|| only.pass_mark())
    });
    let bars = move || {
        let state = player.state.read();
        let slots = recipe.read().trial_limit().min(SLOTS).max(state.trials.len() as u32);
        let bar = |number| {
            let trial = state.trial(number);
            let standing = trial.and_then(|trial| stage.standing(false, trial));
            (number, trial.and_then(playback::shown_score), standing)
        };
        (slots.saturating_sub(BARS) + 1..=slots).map(bar).collect()
    };
    let bar = move |(trial, score, standing): (u32, Option<f64>, Option<Standing>)| {
        let said = move || match standing {
            Some(Standing::FalsePass) => Some(t("outcome.false-pass")),
            _ => score.map(if threshold.get().is_some() {
                text::hundredths
            } else {
                figures::percent
            }),
        };
        view! {
            <li class:good=standing == Some(Standing::Passed) style=("--score", score.unwrap_or_default().to_string())>
                <span class="unseen">{Message::new("trial.title").with("trial", trial).to_string()}": "</span>
                <b>{said}</b>
                <i aria-hidden="true">{trial}</i>
            </li>
        }
        .into_any()
    };
    let key = move |threshold| {
        let mark = Message::new("chart.threshold").with("threshold", text::hundredths(threshold));
        view! { <span class="hint chart-key">{mark.to_string()}</span> }
    };
    view! {
        <div class="memory-head evaluator"><h3>{t("chart.title")}</h3>{move || threshold.get().map(key)}</div>
        <ul
            class="chart evaluator"
            class:marked=move || threshold.get().is_some()
            aria-label=t("chart.title")
            style=("--threshold", move || threshold.get().unwrap_or_default().to_string())
        >
            {list(bars, bar)}
        </ul>
    }
    .into_any()
}
