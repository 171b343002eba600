//! Rewriting part of a run, and the two branches that come of it, side by side.

use leptos::prelude::*;
use reflexion_core::recipe::Named;
use reflexion_core::record::{Edit, RunState};
use reflexion_core::text::Message;
use reflexion_workbench::playback;

use super::card::Branch;
use super::columns::{Column, columns};
use super::figures;
use super::handle::{Controls, Stage};
use super::result::outcome_badge;
use super::unsent::Unsent;
use crate::widgets::*;
use crate::{t, t_count};

/// It opens on what was typed here before, if that was never sent.
pub(super) fn dialog(stage: Stage, controls: Controls, edit: Edit, trial: u32) -> AnyView {
    let (Stage { session, recipe, .. }, Controls { forking, fork, .. }) = (stage, controls);
    let text = move || forking.read().as_ref().map(|it| it.text.clone()).unwrap_or_default();
    let (original, unsent) = (StoredValue::new(text()), Unsent::of_fork(session, edit, trial));
    let typed = move |text: String| {
        unsent.set(Some(&*text).filter(|text| *text != original.get_value()));
        forking.write().iter_mut().for_each(|it| it.text = text.clone());
    };
    let given = RwSignal::new(unsent.get().unwrap_or_else(text));
    typed(given.get());
    let language = recipe.read().answer_language(0).filter(|_| edit == Edit::Attempt);
    let field = labelled("fork-text", t(&format!("fork-label.{}", edit.name())), |id| {
        let look = language.map_or(Look::Plain, Look::Source);
        text_area(id, look, String::new(), given.into(), false.into(), Box::new(typed))
    });
    let start = move || {
        fork.run(());
        // It stays open if a model has to be connected first.
        if forking.read_untracked().is_none() {
            unsent.set(None);
        }
    };
    let revert = move || {
        typed(original.get_value());
        given.set(original.get_value());
    };
    let is_changed = Memo::new(move |_| text() != original.get_value());
    let body = view! {
        <div class="dialog-body">
            {hint(t("fork.explained"))}
            {field}
            <fieldset class="actions" disabled=move || text().trim().is_empty()>
                {button("primary", Some(Icon::Play), t("fork.start"), start)}
                {move || is_changed.get().then(|| button("quiet", None, t("unsent.discard"), revert))}
            </fieldset>
        </div>
    };
    let title = Message::new(&format!("fork-title.{}", edit.name())).with("trial", trial);
    modal("prompt-dialog", title.to_string(), move || forking.set(None), body.into_any())
}

/// Both branches, from trial `from` on.
pub(super) fn branches(stage: Stage, edit: Edit, from: u32) -> AnyView {
    let Stage { session, player, .. } = stage;
    let events = session.record.read_untracked().as_ref().and_then(|run| run.original());
    let original = Memo::new(move |_| RunState::of(events.as_deref().unwrap_or_default()));
    let original = Branch { state: original, playing: false, within: None };
    let own = Branch { state: player.state, playing: true, within: None };
    let title = t(&format!("fork-branch.{}", edit.name()));
    columns(
        "of-fork",
        from,
        [column(stage, t("fork.original"), original), column(stage, title, own)],
    )
}

fn column(stage: Stage, title: String, branch: Branch) -> Column {
    let result = move || {
        let state = branch.state.read();
        let facts = [
            playback::stop_sentence(&stage.recipe.read(), &state).to_string(),
            t_count("fork.calls", state.calls().count()),
            Message::new("prompt.total").with("n", figures::tokens(&state)).to_string(),
        ];
        let badge =
            outcome_badge(state.finished.then(|| state.told_outcome()), state.hidden_passed());
        (state.finished || !branch.playing)
            .then(|| (badge, hint(facts[usize::from(!state.finished)..].join(" · "))))
    };
    Column { stage, branch, title, facts: result.into_any(), is_aside: !branch.playing }
}
