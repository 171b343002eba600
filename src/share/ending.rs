//! The end of an attendee's run: how it stands against the goal, and the way to hand it in.

use leptos::prelude::*;
use reflexion_workbench::share::Standing;

use super::brief::{hand_in_button, standing_badge};
use crate::state::App;
use crate::widgets::button;
use crate::{t, t_count};

/// `remedies` are the buttons for a run that broke off, and come first if it `can_go_on`.
#[inline(never)]
pub fn ending(app: App, explanation: String, remedies: AnyView, can_go_on: bool) -> AnyView {
    let record = app.session.record.read();
    let Some(run) = record.as_ref() else { return ().into_any() };
    let (standing, by_hand) = (Standing::of_own(run), run.header.recipe.roles.actor.human);
    let rewrites = run
        .header
        .fork
        .as_ref()
        .map(|_| t_count("exercise.with-rewrites", run.effort().trials as usize));
    let told = [Some(explanation), rewrites].into_iter().flatten().collect::<Vec<_>>().join(" ");
    // A teacher's fork of a hand-in stands beside another recipe, which this would run.
    let is_in_forms = app.editor.recipe.read_untracked().exercise == run.header.recipe.exercise;
    let again = (standing != Standing::Met && !can_go_on && is_in_forms).then(|| {
        let start = move || if by_hand { app.run_by_hand() } else { app.run_with_model() };
        button("", None, t("exercise.again"), start)
    });
    view! {
        <div class="result card" role="status">
            {standing_badge(standing)}
            <p>{told}</p>
            <div class="actions">{remedies} {again} {hand_in_button(app, standing == Standing::Met)}</div>
        </div>
    }
    .into_any()
}
