//! Memory as notes, and the run's figures.

use leptos::prelude::*;
use reflexion_core::recipe::Recipe;
use reflexion_core::recipe::prompts::Prompt;
use reflexion_core::record::{Lesson, RunState};
use reflexion_core::text::{self, Message};
use reflexion_workbench::playback::{self, Standing, StepKind};

use super::chart;
use super::figures::{score, tokens};
use super::handle::Stage;
use super::session::Origin;
use crate::later::later;
use crate::t;
use crate::widgets::{Icon, list};

pub(super) fn panel(stage: Stage) -> AnyView {
    let Stage { player, recipe, loop_recipe, loop_state, .. } = stage;
    let charted = chart::is_wanted(stage);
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
    let figure = move |name: &'static str, value: fn(&RunState, &Recipe) -> String| {
        let value = move || value(&player.state.read(), &recipe.read());
        let label = move || match name {
            "tokens" if player.state.read().tokens().is_none() => t("figure.tokens-estimated"),
            _ => Message::new(&format!("figure.{name}")).with("count", value()).to_string(),
        };
        view! { <div data-figure=name><dt>{label}</dt><dd>{value}</dd></div> }
    };
    let costs = move || {
        let calls = figure("calls", |state, _| state.calls().count().to_string());
        (calls, figure("tokens", |state, _| tokens(state)))
    };

    view! {
        <div class="memory-panel card" class:no-notes=move || charted.get() && !recipe.read().strategy.reflects()>
            {move || charted.get().then(|| later!(in stage: chart::chart(stage: Stage)))}
            <div class="memory-head memory"><h3>{t("role.memory")}</h3><span class="hint">{t("memory.purpose")}</span></div>
            <div class="notes" tabindex="0" role="group" aria-label=t("role.memory")>
                <ul>
                    {list(move || lessons.get(), move |lesson| note(lesson).into_any())}
                    {move || coming.get().map(|trial| view! { <li class="blank"><b>{trial}</b><span>{t("memory.coming")}</span></li> })}
                    {empty}
                </ul>
            </div>
            <dl class="figures">
                {figure("failures", failures)}
                {answer_score(stage)}
                {move || (player.session.origin.get() != Origin::AuthorsLog).then(costs)}
                {figure("trials", |state, recipe| Message::new("figure.of").with("n", state.trials.len()).with("limit", recipe.trial_limit()).to_string())}
            </dl>
        </div>
    }
    .into_any()
}

/// From the first checked trial to the answer.
fn failures(state: &RunState, recipe: &Recipe) -> String {
    let first = state.trials.iter().find(|trial| !trial.verdicts.is_empty());
    match first.zip(playback::answer_so_far(recipe.strategy, state)) {
        Some((first, answer)) if first.number < answer.number => {
            format!("{}→{}", first.failure_count(), answer.failure_count())
        }
        Some((_, answer)) => answer.failure_count().to_string(),
        None => "–".to_owned(),
    }
}

/// It names the answer's trial if a later one has been checked.
fn answer_score(stage: Stage) -> AnyView {
    let told = Memo::new(move |_| {
        let state = stage.player.state.read();
        let answer = playback::answer_so_far(stage.recipe.read().strategy, &state)?;
        let is_earlier = state.trials[answer.number as usize..].iter().any(|it| it.score.is_some());
        let standing = stage.standing(false, answer);
        let label = match standing {
            Some(Standing::FalsePass) => Message::new("outcome.false-pass"),
            Some(Standing::PassedVisible) => Message::new("figure.score-visible"),
            _ if is_earlier => Message::new("figure.score-of").with("trial", answer.number),
            _ => Message::new("figure.score"),
        };
        Some((label, score(answer), standing == Some(Standing::FalsePass)))
    });
    let figure = move || {
        let (label, score, is_false) =
            told.get().unwrap_or((Message::new("figure.score"), None, false));
        let value = match is_false {
            true => Icon::Cross.view().into_any(),
            false => score.unwrap_or("–".to_owned()).into_any(),
        };
        view! { <div data-figure="score" class:bad=is_false><dt>{label.to_string()}</dt><dd>{value}</dd></div> }
    };
    figure.into_any()
}
