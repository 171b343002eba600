//! One trial as a card: the attempt, the checks, the reflection.

use std::sync::Arc;

use leptos::html;
use leptos::prelude::*;
use reflexion_core::recipe::{Named, Strategy};
use reflexion_core::record::{Attempt, Call, CallStatus, Outcome, Role, RunState, Trial, Verdict};
use reflexion_core::text::Message;
use reflexion_workbench::playback::{Standing, Step, StepKind};
use web_sys::{ScrollIntoViewOptions, ScrollLogicalPosition};

use super::{Stage, attempt, memory, parts, work};
use crate::widgets::{Icon, badge, hint};
use crate::{t, t_count};

/// Where a card's trial comes from.
#[derive(Clone, Copy)]
pub(super) struct Branch {
    pub state: Memo<RunState>,
    /// Whether it is the run on the stage, and not the one that that was forked from.
    pub playing: bool,
    /// For the loop of a plan's step: the trial that made the plan, and the step.
    pub within: Option<(u32, u32)>,
}

impl Branch {
    /// Whether a fork can start from it.
    pub fn can_fork(self) -> bool {
        self.playing && self.within.is_none()
    }

    /// The trial of this loop that `step` belongs to, if it is one of this loop's own.
    pub fn trial_of(self, step: Step) -> Option<u32> {
        let within = step.nested.map(|(at, _)| (step.trial, at));
        (self.playing && within == self.within)
            .then(|| step.nested.map_or(step.trial, |(_, inner)| inner))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Card {
    pub stage: Stage,
    pub branch: Branch,
    pub number: u32,
    pub trial: ReadSignal<Trial>,
    /// The trial that this one started from, or else the checked one before it.
    pub before: ReadSignal<Option<Earlier>>,
}

/// What a card compares its own trial with.
#[derive(Clone, PartialEq)]
pub(super) struct Earlier {
    pub number: u32,
    pub attempt: Option<Arc<Attempt>>,
    pub verdicts: Vec<Verdict>,
}

impl Card {
    pub fn new(stage: Stage, branch: Branch, number: u32) -> Self {
        let state = branch.state;
        let trial =
            stage.watcher.watch(move || state.read().trial(number).cloned().unwrap_or_default());
        let before = stage.watcher.watch(move || {
            let state = state.read();
            let earlier = state.trials.get(..number.saturating_sub(1) as usize)?;
            let parent = state.trial(number)?.parent;
            let mut checked = earlier.iter().filter(|other| other.score.is_some());
            let Trial { number, attempt, verdicts, .. } =
                checked.rfind(|other| parent.is_none_or(|parent| other.number == parent))?;
            Some(Earlier { number: *number, attempt: attempt.clone(), verdicts: verdicts.clone() })
        });
        Self { stage, branch, number, trial, before }
    }
}

pub(super) fn card(stage: Stage, branch: Branch, number: u32) -> AnyView {
    let (player, state) = (stage.app.player, branch.state);
    let card = Card::new(stage, branch, number);
    let trial = card.trial;
    let chosen = stage
        .watcher
        .watch(move || state.with(|state| state.chosen == Some(number) && state.trials.len() > 1));
    let doing = stage.watcher.watch(move || {
        let step = player.step.get().filter(|_| branch.playing)?;
        let state = state.read();
        let broke = state.halt.as_ref().is_some_and(|halt| halt.error.is_some());
        let last_word = if broke { Some(state.trials.len() as u32) } else { state.chosen };
        let at_the_end = step.kind == StepKind::Finish && last_word == Some(number);
        (branch.trial_of(step) == Some(number) || at_the_end && branch.can_fork())
            .then_some(step.kind)
    });

    let element = NodeRef::<html::Article>::new();
    Effect::new(move || {
        trial.track();
        stage.app.session.asking.track();
        if let (Some(_), Some(element)) = (doing.get(), element.get()) {
            request_animation_frame(move || keep_in_view(&element));
        }
    });
    let title = if branch.within.is_some() {
        Message::new("plan.try")
    } else {
        Message::new("trial.title")
    };
    let title = title.with("trial", number).to_string();
    let origin = move || {
        let parent = trial.read().parent.filter(|_| branch.within.is_none());
        let parent = parent.filter(|_| stage.recipe.read().strategy == Strategy::TreeSearch)?;
        Some(hint(Message::new("tree.from").with("trial", parent).to_string()))
    };

    view! {
        <article class=if branch.within.is_some() { "step-trial" } else { "trial card" } data-number=number node_ref=element aria-label=title.clone() data-doing=move || doing.get().map(Named::name)>
            <div class="trial-head">
                <h3>{title.clone()}</h3>
                {origin}
                {move || chosen.get().then(|| badge("quiet", None, t("trial.chosen")))}
                {move || status(card, &trial.read())}
            </div>
            {parts::written(card, Role::Tester, t("self-tests.name"))}
            {work::work(card)}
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
    let part = card.query_selector(":scope > :nth-last-child(1 of :not(.pitfall))");
    let Some(part) = part.unwrap_or_else(|_| card.last_element_child()) else { return };
    // A person's form ends a prompt that may be taller than the screen.
    let within = |selector| part.query_selector(selector).ok().flatten();
    let latest = within(".turn > .actions").or_else(|| within(":scope > .turns > :last-child"));
    latest.unwrap_or(part).scroll_into_view_with_scroll_into_view_options(&options);
}

fn status(Card { stage, branch, .. }: Card, trial: &Trial) -> Option<AnyView> {
    let failed = |call: &Call| matches!(&call.status, CallStatus::Failed { halt, .. } if halt.error.is_some());
    let broke = trial.verdicts.iter().any(|verdict| verdict.outcome == Outcome::Error)
        || trial.calls.iter().any(failed);
    match memory::standing(stage, branch.within.is_some(), trial) {
        Some(Standing::Failed) if trial.failure_count() > 0 => {
            Some(badge("bad", Some(Icon::Cross), t_count("trial.failures", trial.failure_count())))
        }
        Some(standing) => {
            let (tone, icon, name) = memory::look(standing);
            Some(badge(tone, Some(icon), name))
        }
        None if trial.is_cut_off() => {
            Some(badge("warn", Some(Icon::Warning), t("outcome.incomplete")))
        }
        None => broke.then(|| badge("warn", Some(Icon::Warning), t("outcome.error"))),
    }
}
