//! One trial as a card: the prompt, the attempt, the checks, the reflection.

use leptos::html;
use leptos::prelude::*;
use reflexion_core::recipe::Named;
use reflexion_core::record::{Call, CallStatus, Outcome, Role, Trial};
use reflexion_core::text::Message;
use reflexion_workbench::playback::{self, Standing, StepKind};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, ScrollIntoViewOptions, ScrollLogicalPosition};

use super::card::{Branch, Card};
use super::handle::Stage;
use super::work::{self, Work};
use super::{attempt, briefing, diagram, figures, parts};
use crate::widgets::{Icon, badge, hint};
use crate::{t, t_count};

pub(super) fn card(stage: Stage, branch: Branch, number: u32) -> AnyView {
    let (player, state) = (stage.player, branch.state);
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
        stage.session.asking.track();
        if let (Some(kind), Some(element)) = (doing.get(), element.get())
            && stage.is_followed.get_untracked()
            && player.tour.may_scroll()
        {
            // Without controls the stage is part of a longer page, which must not jump at the end.
            let is_solved = kind == StepKind::Finish
                && stage.controls.is_some()
                && diagram::is_solved(&state.read());
            let step = player.step.get_untracked();
            let opens = step.is_some_and(|step| playback::is_opening(step, &trial.read()));
            request_animation_frame(move || {
                let shown = match is_solved {
                    true => show_cause(&element),
                    false => opens.then(|| show_prompt(&element)).flatten(),
                };
                shown.unwrap_or_else(|| keep_in_view(&element));
            });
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
        let parent = parent.filter(|_| stage.recipe.read().strategy.branches())?;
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
            {briefing::briefing(card)}
            {on_the_way(card)}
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

/// What the actor did on the way to its attempt, once it has begun to.
fn on_the_way(own: Card) -> AnyView {
    let section = move |kind: Work| {
        let has_begun = Memo::new(move |_| {
            let trial = own.trial.read();
            let began = |step| trial.own_calls(Role::Actor).any(|call| call.path.has_step(step));
            match kind {
                Work::Given => own.number == 1 && trial.work.searches_in("given").next().is_some(),
                Work::Moves => began("move"),
                Work::Research => began("round"),
                Work::Plan => began("plan"),
            }
        });
        move || has_begun.get().then(|| work::work(own, kind, card))
    };
    [Work::Given, Work::Moves, Work::Research, Work::Plan].map(section).into_any()
}

/// A solved run ends on what solved it: the last thing that was added to the prompt, above the answer.
pub(super) fn show_cause(card: &Element) -> Option<()> {
    let cause = find(card, ":scope > .briefing .added:not(:has(~ .added))")?;
    scroll_to_top(&cause);
    Some(())
}

pub(super) fn scroll_to_top(element: &Element) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Start);
    // A page that embeds this one stays where it is.
    _ = js_sys::Reflect::set(&options, &"container".into(), &"nearest".into());
    element.scroll_into_view_with_scroll_into_view_options(&options);
}

/// Scrolls back to the prompt if it is under the card's head, as it is beside a longer card.
fn show_prompt(card: &Element) -> Option<()> {
    let (head, prompt) = (find(card, ".trial-head")?, find(card, ".briefing")?);
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    (head.offset_top() > prompt.offset_top())
        .then(|| card.scroll_into_view_with_scroll_into_view_options(&options))
}

fn find(card: &Element, selector: &str) -> Option<HtmlElement> {
    Some(card.query_selector(selector).ok()??.unchecked_into())
}

/// Scrolls to the newest step of the card, if it is out of sight. Pitfalls only remark on the steps.
fn keep_in_view(card: &Element) {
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
    match stage.standing(branch.within.is_some(), trial) {
        Some(Standing::Failed) if trial.failure_count() > 0 => {
            Some(badge("bad", Some(Icon::Cross), t_count("trial.failures", trial.failure_count())))
        }
        Some(standing) => {
            let (tone, icon, name) = figures::look(standing);
            Some(badge(tone, Some(icon), name))
        }
        None if trial.is_cut_off() => {
            Some(badge("warn", Some(Icon::Warning), t("outcome.incomplete")))
        }
        None => broke.then(|| badge("warn", Some(Icon::Warning), t("outcome.error"))),
    }
}
