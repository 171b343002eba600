//! The stage as a whole: the loop, the memory, the result and a card for each trial.

use leptos::prelude::*;
use reflexion_core::recipe::Named;
use reflexion_core::record::Edit;
use reflexion_core::text::Message;

use super::caption::{caption, source};
use super::card::Branch;
use super::handle::{Controls, Stage};
use super::retry::{self, Retry};
use super::session::Origin;
use super::{diagram, fork, memory, prompt, scene, task, trial};
use crate::later::{Frame, later};
use crate::notices::download;
use crate::t;
use crate::widgets::{Icon, button, hint, list};

/// With more trials than this, the browser lays out only the cards that are in sight.
const LONG_RUN: usize = 8;

/// `above` comes before all else. `ending` draws the result once playback has come to it.
pub fn stage(
    stage: Stage,
    above: AnyView,
    ending: impl Fn() -> AnyView + Send + Sync + 'static,
) -> AnyView {
    draw(stage, above, Box::new(ending))
}

fn draw(stage: Stage, above: AnyView, ending: Box<dyn Fn() -> AnyView + Send + Sync>) -> AnyView {
    let Stage { session, player, recipe, .. } = stage;
    let begun = Memo::new(move |_| player.state.read().trials.len() as u32);
    let is_long = Memo::new(move |_| session.whole.read().trials.len() > LONG_RUN);
    let run = Memo::new(move |_| session.id());
    // The branches appear once playback has come to the trial in which they part.
    let parting = Memo::new(move |_| {
        let fork = session.header.read().as_ref()?.fork.clone()?;
        (begun.get() >= fork.trial).then(|| (run.get(), fork.edit, fork.trial))
    });
    let retry = stage.controls.map(|controls| controls.retry.get_value());
    let tour = player.tour;
    let has_retry = Memo::new(move |_| {
        retry.is_some_and(|it| it.is_shown.get() || it.is_offered() && !tour.is_on.get())
    });
    let is_beside = Memo::new(move |_| retry.is_some_and(Retry::has_parted));
    let cards = move || {
        let shared = match parting.get() {
            Some((.., trial)) => trial - 1,
            None if is_beside.get() => 1,
            None => begun.get(),
        };
        (1..=shared).map(|number| (run.get(), number)).collect()
    };
    let branch = Branch { state: player.state, playing: true, within: None };
    let at_end = Memo::new(move |_| {
        let last_step = player.head.get().begun >= session.steps.read().len();
        let abandoned = !session.running.get() && !session.whole.read().finished && last_step;
        session.header.read().is_some() && (player.state.read().finished || abandoned)
    });

    view! {
        <section
            class="stage"
            class:long=is_long
            aria-label=t("pane.run")
            on:wheel=move |event| tour.notice(&event)
            on:touchmove=move |event| tour.notice(&event)
            on:mousedown=move |event| tour.notice(&event)
            on:keydown=move |event| tour.notice(&event)
        >
            {above}
            <div class="boards">
                <div class="overview">
                    {loop_card(stage)}
                    {memory::panel(stage)}
                </div>
                {download()}
                {move || at_end.get().then(&ending)}
                {move || retry.filter(|_| has_retry.get()).map(|retry| untrack(|| retry::bar(stage, retry)))}
                <div class="floor">
                    {scene::scene(stage)}
                    <div class="trials" class:of-code=move || recipe.read().answer_language(0).is_some() tabindex="0" role="group" aria-label=t("stage.trials")>
                        {list(cards, move |(_, number)| trial::card(stage, branch, number))}
                        {move || match (parting.get(), retry.filter(|_| is_beside.get())) {
                            (Some((_, edit, trial)), _) => later!(fork::branches(stage: Stage, edit: Edit, trial: u32)),
                            (None, Some(retry)) => untrack(|| retry::branches(stage, retry)),
                            (None, None) => upcoming(stage, begun),
                        }}
                    </div>
                </div>
            </div>
            {prompt::dialog(stage)}
            {stage.controls.map(|controls| rewriting(stage, controls))}
        </section>
    }
    .into_any()
}

/// The loop and the cards alone, for a run that is played elsewhere. It needs no worker.
pub fn compact(stage: Stage) -> AnyView {
    let Stage { session, player, .. } = stage;
    let begun = Memo::new(move |_| player.state.read().trials.len() as u32);
    let run = Memo::new(move |_| session.id());
    let cards = move || (1..=begun.get()).map(|number| (run.get(), number)).collect();
    let branch = Branch { state: player.state, playing: true, within: None };
    view! {
        <section class="stage" aria-label=t("pane.run")>
            {loop_card(stage)}
            {scene::scene(stage)}
            <div class="trials">{list(cards, move |(_, number)| trial::card(stage, branch, number))}</div>
            {prompt::dialog(stage)}
        </section>
    }
    .into_any()
}

fn loop_card(stage: Stage) -> AnyView {
    let caption = Memo::new(move |_| caption(stage).to_string());
    view! {
        <div class="loop card">
            <div class="loop-head">
                <h2 class="caption" aria-live="polite" aria-atomic="true">{caption}</h2>
                <p class="source">{move || source(stage.session)}</p>
            </div>
            {diagram::diagram(stage)}
        </div>
    }
    .into_any()
}

/// The fork dialog, while it is open.
fn rewriting(stage: Stage, controls: Controls) -> AnyView {
    let place = Memo::new(move |_| controls.forking.read().as_ref().map(|it| (it.edit, it.trial)));
    let frame = Frame::dialog(move || controls.forking.set(None));
    let dialog = move |(edit, trial)| later!(fork::dialog(stage: Stage, controls: Controls, edit: Edit, trial: u32), frame);
    (move || place.get().map(dialog)).into_any()
}

/// The place of the next trial.
fn upcoming(Stage { session, player, recipe, .. }: Stage, begun: Memo<u32>) -> AnyView {
    let next = Memo::new(move |_| {
        let state = player.state.read();
        let passed =
            state.trials.last().and_then(|trial| trial.score).is_some_and(|score| score.passed);
        let over = state.halt.is_some() || passed && !recipe.read().strategy.is_blind();
        (!over && begun.get() < recipe.read().trial_limit()).then(|| begun.get() + 1)
    });
    let invitation = move || match (session.header.read().is_some(), session.running.get()) {
        (_, true) => None,
        (true, _) => {
            let watch = move || match session.origin.get_untracked() {
                Origin::Recording(_) => player.begin_tour(0.0),
                _ => player.toggle(),
            };
            let watch = button("primary", Some(Icon::Play), t("action.watch"), watch);
            let how = hint(t("stage.invitation"));
            Some(
                view! { <div class="invitation" class:taken=player.playing>{watch}{how}</div> }
                    .into_any(),
            )
        }
        // An exercise's brief says what to do.
        (false, _) if recipe.read().exercise.is_some() => None,
        (false, _) => Some(view! { <p>{t("stage.how-to-start")}</p> }.into_any()),
    };
    let card = move |number: u32| {
        let body = match number {
            1 => view! {
                {task::preview(recipe)}
                {invitation}
            }
            .into_any(),
            _ => {
                view! { <p>{move || t(&format!("upcoming.{}", recipe.read().strategy.name()))}</p> }
                    .into_any()
            }
        };
        view! {
            <div class="upcoming" class:first=number == 1>
                <h3>{Message::new("trial.title").with("trial", number).to_string()}</h3>
                {body}
            </div>
        }
    };
    (move || next.get().map(card)).into_any()
}
