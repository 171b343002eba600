//! Memory as notes, and the run's figures.

use leptos::prelude::*;
use reflexion::playback::StepKind;
use reflexion::recipe::prompts::Prompt;
use reflexion::record::{Lesson, RunState, Trial};
use reflexion::text::{self, Message};

use super::{Stage, chart};
use crate::ui::t;
use crate::ui::widgets::list;

pub(super) fn panel(stage: Stage) -> AnyView {
    let Stage { app, recipe, loop_recipe, loop_state, .. } = stage;
    let (player, charted) = (app.player, chart::charted(stage));
    let lessons = Memo::new(move |_| loop_state.read().memory.clone());
    let coming = Memo::new(move |_| {
        let step = player.step.get()?;
        let on_its_way = step.kind == StepKind::Reflect
            || step.kind == StepKind::Remember && !player.settled.get();
        on_its_way.then_some(step.nested.map_or(step.trial, |(_, inner)| inner))
    });
    let note = move |lesson: Lesson| {
        let label = match lesson.trial {
            0 => Some(t("memory.recalled")),
            _ if loop_recipe.read_untracked().uses(Prompt::Summary) => None,
            trial => Some(trial.to_string()),
        };
        view! { <li>{label.map(|label| view! { <b>{label}</b> })}<span>{text::excerpt(&lesson.text, 2000)}</span></li> }
    };
    let empty = move || {
        let text = if loop_recipe.read().strategy.reflects() {
            t("memory.empty")
        } else {
            t("memory.unused")
        };
        (lessons.read().is_empty() && coming.read().is_none())
            .then(|| view! { <li class="blank">{text}</li> })
    };
    let figure = move |name: &'static str, value: fn(&RunState, u32) -> String| {
        let value = move || value(&player.state.read(), recipe.read().trial_limit());
        let label = move || match name {
            "tokens" if player.state.read().tokens().is_none() => t("figure.tokens-estimated"),
            _ => Message::new(&format!("figure.{name}")).with("count", value()).to_string(),
        };
        view! { <div data-figure=name><dt>{label}</dt><dd>{value}</dd></div> }
    };

    view! {
        <div class="memory-panel card" class:no-notes=move || charted.read().is_some() && !recipe.read().strategy.reflects()>
            {move || charted.get().map(|charted| chart::chart(stage, charted))}
            <div class="memory-head memory"><h3>{t("role.memory")}</h3><span class="hint">{t("memory.purpose")}</span></div>
            <div class="notes" tabindex="0" role="group" aria-label=t("role.memory")>
                <ul>
                    {list(move || lessons.get(), move |lesson| note(lesson).into_any())}
                    {move || coming.get().map(|trial| view! { <li class="blank"><b>{trial}</b><span>{t("memory.coming")}</span></li> })}
                    {empty}
                </ul>
            </div>
            <dl class="figures">
                {figure("failures", |state, _| trend(state, |trial| trial.failure_count().to_string()))}
                {figure("score", |state, _| checked(state).next_back().map_or("–".to_owned(), score))}
                {figure("calls", |state, _| state.calls().count().to_string())}
                {figure("tokens", |state, _| tokens(state))}
                {figure("trials", |state, limit| Message::new("figure.of").with("n", state.trials.len()).with("limit", limit).to_string())}
            </dl>
        </div>
    }
    .into_any()
}

fn checked(state: &RunState) -> impl DoubleEndedIterator<Item = &Trial> {
    state.trials.iter().filter(|trial| trial.score.is_some())
}

/// From the first checked trial to the latest.
fn trend(state: &RunState, value: fn(&Trial) -> String) -> String {
    let mut trials = checked(state);
    match (trials.next(), trials.next_back()) {
        (Some(first), Some(latest)) => format!("{}→{}", value(first), value(latest)),
        (Some(only), None) => value(only),
        _ => "–".to_owned(),
    }
}

/// Rounded down, so that only a perfect score shows as 100%.
pub(super) fn score(trial: &Trial) -> String {
    format!("{}%", trial.score.map_or(0, |score| (score.value * 100.0 + 1e-9) as u32))
}

pub(super) fn tokens(state: &RunState) -> String {
    match state.tokens() {
        Some(tokens) => tokens.to_string(),
        None => Message::new("figure.estimate").with("n", state.estimated_tokens()).to_string(),
    }
}
