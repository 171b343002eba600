//! One trial as a card: the attempt, the checks, the reflection.

use leptos::html;
use leptos::prelude::*;
use reflexion::playback::StepKind;
use reflexion::recipe::Named;
use reflexion::record::{Call, CallStatus, Outcome, Role, RunState, Trial};
use reflexion::text::Message;
use web_sys::{ScrollIntoViewOptions, ScrollLogicalPosition};

use super::{Stage, attempt, parts};
use crate::ui::widgets::{Icon, badge};
use crate::ui::{t, t_count};

/// Where a card's trial comes from.
#[derive(Clone, Copy)]
pub(super) struct Branch {
    pub state: Memo<RunState>,
    /// Whether it is the run on the stage, and not the one that that was forked from.
    pub playing: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Card {
    pub stage: Stage,
    pub branch: Branch,
    pub number: u32,
    pub trial: Memo<Trial>,
    /// The trial that this one started from, or else the checked one before it.
    pub before: Memo<Option<Trial>>,
}

pub(super) fn card(stage: Stage, branch: Branch, number: u32) -> AnyView {
    let (player, state) = (stage.app.player, branch.state);
    let trial = Memo::new(move |_| state.read().trial(number).cloned().unwrap_or_default());
    let before = Memo::new(move |_| {
        let (state, parent) = (state.read(), trial.read().parent);
        let mut checked =
            state.trials.iter().filter(|other| other.number < number && other.score.is_some());
        checked.rfind(|other| parent.is_none_or(|parent| other.number == parent)).cloned()
    });
    let card = Card { stage, branch, number, trial, before };
    let chosen = move || state.with(|state| state.chosen == Some(number) && state.trials.len() > 1);
    let doing = Memo::new(move |_| {
        let step = player.step.get().filter(|_| branch.playing)?;
        let state = state.read();
        let broke = state.halt.as_ref().is_some_and(|halt| halt.error.is_some());
        let last_word = if broke { Some(state.trials.len() as u32) } else { state.chosen };
        let at_the_end = step.kind == StepKind::Finish && last_word == Some(number);
        (step.trial == number || at_the_end).then_some(step.kind)
    });

    let element = NodeRef::<html::Article>::new();
    Effect::new(move || {
        trial.track();
        stage.app.session.asking.track();
        if let (Some(_), Some(element)) = (doing.get(), element.get()) {
            request_animation_frame(move || keep_in_view(&element));
        }
    });
    let title = Message::new("trial.title").with("trial", number).to_string();

    view! {
        <article class="trial card" node_ref=element aria-label=title.clone() data-doing=move || doing.get().map(Named::name)>
            <div class="trial-head">
                <h3>{title.clone()}</h3>
                {move || chosen().then(|| badge("quiet", None, t("trial.chosen")))}
                {move || trial.with(status)}
            </div>
            {parts::written(card, Role::Tester, t("self-tests.name"))}
            {attempt::attempt(card)}
            {parts::checks(card)}
            {parts::written(card, Role::Reflector, t("trial.reflection"))}
            {parts::written(card, Role::Memory, t("trial.summary"))}
            {parts::advice(card)}
            {parts::hidden_checks(card)}
            {parts::pitfalls(card)}
        </article>
    }
    .into_any()
}

/// Scrolls to the newest step of the card, if it is out of sight. Pitfalls only remark on the steps.
fn keep_in_view(card: &web_sys::Element) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    card.query_selector(":scope > :nth-last-child(1 of :not(.pitfall))")
        .unwrap_or_else(|_| card.last_element_child())
        .inspect(|part| part.scroll_into_view_with_scroll_into_view_options(&options));
}

fn status(trial: &Trial) -> Option<AnyView> {
    let failed = |call: &Call| matches!(&call.status, CallStatus::Failed { halt, .. } if halt.error.is_some());
    let broke = trial.verdicts.iter().any(|verdict| verdict.outcome == Outcome::Error)
        || trial.calls.iter().any(failed);
    match trial.score {
        Some(score) if score.passed => Some(badge("good", Some(Icon::Tick), t("outcome.passed"))),
        Some(_) => {
            Some(badge("bad", Some(Icon::Cross), t_count("trial.failures", trial.failure_count())))
        }
        None if trial.is_cut_off() => {
            Some(badge("warn", Some(Icon::Warning), t("outcome.incomplete")))
        }
        None => broke.then(|| badge("warn", Some(Icon::Warning), t("outcome.error"))),
    }
}
