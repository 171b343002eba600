//! The end of an attendee's run: how it stands against the goal, and the way to hand it in.

use leptos::prelude::*;
use reflexion_workbench::share::Standing;

use super::standing::standing_badge;
use crate::playground::handle::Playground;
use crate::playground::sending::hand_in_button;
use crate::stage::explanation;
use crate::widgets::button;
use crate::{t, t_count};

/// `remedies` are the buttons for a run that broke off, and come first if it `can_go_on`.
pub fn ending(playground: Playground, remedies: AnyView, can_go_on: bool) -> AnyView {
    let (Playground { editor, session, sending, .. }, runner) = (playground, playground.runner());
    let explanation = explanation(&session.whole.read(), session.task.read().as_ref());
    let record = session.record.read();
    let Some(run) = record.as_ref() else { return ().into_any() };
    let (standing, by_hand) = (Standing::of_own(run), run.header.recipe.roles.actor.human);
    let rewrites = run
        .header
        .fork
        .as_ref()
        .map(|_| t_count("exercise.with-rewrites", run.effort().trials as usize));
    let told = [Some(explanation), rewrites].into_iter().flatten().collect::<Vec<_>>().join(" ");
    // A teacher's fork of a hand-in stands beside another recipe, which this would run.
    let is_in_forms = editor.recipe.read_untracked().exercise == run.header.recipe.exercise;
    let again = (standing != Standing::Met && !can_go_on && is_in_forms).then(|| {
        let start = move || if by_hand { runner.run_by_hand() } else { runner.run_with_model() };
        button("", None, t("exercise.again"), start)
    });
    view! {
        <div class="result card" role="status">
            {standing_badge(standing)}
            <p>{told}</p>
            <div class="actions">{remedies} {again} {hand_in_button(sending, standing == Standing::Met)}</div>
        </div>
    }
    .into_any()
}
