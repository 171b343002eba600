//! An exercise above the stage: its instructions, its goal and how the run stands.

use leptos::prelude::*;
use reflexion_core::recipe::exercise::Exercise;
use reflexion_core::text::{self, Message};
use reflexion_workbench::share::{Standing, Written};

use super::standing::standing_badge;
use super::written::written;
use crate::playground::handle::Playground;
use crate::playground::sending::hand_in_button;
use crate::router::{Route, router};
use crate::stage::Player;
use crate::widgets::{Icon, Pane, button, fold};
use crate::{recipe, t, t_count};

pub fn brief(playground: Playground) -> AnyView {
    let Playground { editor, session, player, pane, sending, .. } = playground;
    let (runner, show_forms) =
        (playground.runner(), Callback::new(move |()| pane.set(Pane::Recipe)));
    let exercise = Memo::new(move |_| editor.recipe.read().exercise.clone());
    let is_handout = Memo::new(move |_| editor.recipe.read().handout().is_some());
    let is_ours = Memo::new(move |_| {
        session.header.read().as_ref().is_some_and(|header| match is_handout.get() {
            true => header.recipe.exercise == *exercise.read(),
            false => editor.recipe.read().runs_like(editor.case.get(), &header.recipe),
        })
    });
    let has_ended = Memo::new(move |_| is_ours.get() && !session.running.get());
    // It waits for playback, whose ending it would give away.
    let is_played = Memo::new(move |_| player.state.read().finished);
    let standing = Memo::new(move |_| {
        let goal = exercise.read().as_ref().filter(|_| has_ended.get() && is_played.get())?.goal;
        Some(Standing::of(session.record.read().as_ref()?, goal))
    });

    let instructions = move || {
        let text = exercise.read().as_ref()?.instructions.trim().to_owned();
        (!text.is_empty()).then(|| view! { <p class="instructions" tabindex="0">{text}</p> })
    };
    let actions = move || {
        let (is_met, idle) = (standing.get() == Some(Standing::Met), !session.running.get());
        let class = |first: bool| if first { "primary" } else { "" };
        let is_alone = !runner.has_model();
        let by_hand = button(
            class(is_alone && !is_met),
            Some(Icon::Pencil),
            t("exercise.by-hand"),
            move || runner.run_by_hand(),
        );
        let with_model = (!is_alone).then(|| {
            button(class(!is_met), Some(Icon::Play), t("exercise.with-model"), move || {
                runner.run_with_model()
            })
        });
        // At the end of playback it stands beside the result.
        let is_midway = has_ended.get() && session.whole.read().finished && !is_played.get();
        let hand_in = (is_handout.get() && is_midway).then(|| hand_in_button(sending, false));
        idle.then_some((with_model, by_hand, hand_in)).into_any()
    };

    view! {
        <section class="brief card" aria-label=t("exercise.title")>
            <div class="brief-head">
                <h2>{t("exercise.title")}</h2>
                <span role="status">{move || standing.get().map(standing_badge)}</span>
            </div>
            <div class="actions">{actions}</div>
            {instructions}
            <ul class="aims hint">{move || exercise.get().map(aims)}</ul>
            {recipe::open_fields(editor, playground.brief_in_view(), show_forms)}
        </section>
    }
    .into_any()
}

/// The teacher's view of a row of the class table.
pub fn handed(player: Player, name: String) -> AnyView {
    let (session, router) = (player.session, router());
    let record = session.record.read();
    let Some(run) = record.as_ref() else { return ().into_any() };
    let heading = Message::new("exercise.handed-in-by").with("name", name);
    let (standing, open) = (Standing::of_own(run), Written::all_in(&run.header.recipe));
    // It waits for playback, whose ending it would give away.
    let is_played =
        Memo::new(move |_| player.state.read().finished || !session.whole.read().finished);
    let back = button("", Some(Icon::Left), t("class.back"), move || router.go_to(Route::Class));
    view! {
        <section class="brief of-attendee card" aria-label=t("exercise.title")>
            <div class="brief-head">
                <h2>{heading.to_string()}</h2>
                <span role="status">{move || is_played.get().then(|| standing_badge(standing))}</span>
            </div>
            <div class="actions">{back}</div>
            <ul class="aims hint">
                {run.header.recipe.exercise.clone().map(aims)}
                <li>{t("class.own-recipe")}</li>
            </ul>
            {(!open.is_empty()).then(|| fold(t("class.fields"), false.into(), written(&open)))}
        </section>
    }
    .into_any()
}

fn aims(Exercise { goal, .. }: Exercise) -> AnyView {
    let budgets = [
        goal.trials.map(|most| t_count("exercise.within-trials", most as usize)),
        goal.calls.map(|most| t_count("exercise.within-calls", most as usize)),
        goal.tokens.map(|most| {
            Message::new("exercise.within-tokens")
                .with("tokens", text::grouped(most.into()))
                .to_string()
        }),
    ];
    let all = [t("exercise.aim")].into_iter().chain(budgets.into_iter().flatten());
    all.map(|aim| view! { <li>{aim}</li> }).collect_view().into_any()
}
