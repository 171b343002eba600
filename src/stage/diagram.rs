//! The loop as a diagram: the role at work lights up, and its message travels along the arrow.

use leptos::prelude::*;
use reflexion_core::recipe::prompts::Prompt;
use reflexion_core::recipe::{Named, Recipe};
use reflexion_core::record::{Outcome, Role, RunState, Trial};
use reflexion_core::text::Message;
use reflexion_workbench::playback::StepKind;

use super::flight::flight;
use super::handle::Stage;
use super::session::Origin;
use crate::{t, t_count};

#[derive(Clone, Copy, PartialEq)]
enum Arrow {
    Task,
    Attempt,
    Failures,
    Lesson,
    Lessons,
    /// Straight back to the actor, for strategies with no reflector.
    Again,
    Done,
}

pub(super) fn diagram(stage: Stage) -> AnyView {
    let Stage { player, loop_recipe: recipe, .. } = stage;
    let strategy = Memo::new(move |_| recipe.read().strategy);
    let message = Memo::new(move |_| message(stage));
    let doing = Memo::new(move |_| player.step.get().map(|step| step.kind.in_loop()));
    // Writing the tests is the evaluator's work.
    let at = move |kind| {
        doing.get() == Some(kind) || kind == StepKind::Check && doing.get() == Some(StepKind::Tests)
    };

    let node = move |kind: StepKind, role: &'static str| {
        let status = move || match role {
            "reflector" | "memory" if !strategy.get().reflects() => t("diagram.unused"),
            _ if is_played(&recipe.read(), role) => t("diagram.you"),
            "evaluator" if doing.get() == Some(StepKind::Tests) && player.is_busy() => {
                t("diagram-busy.tester")
            }
            "actor" if at(kind) && player.is_busy() => {
                match player.step.get().map(|step| step.kind) {
                    Some(own) if own != kind => t(&format!("diagram-work.{}", own.name())),
                    _ => t("diagram-busy.actor"),
                }
            }
            _ if at(kind) && player.is_busy() => t(&format!("diagram-busy.{role}")),
            "memory" => memory_status(stage),
            _ => t(&format!("diagram-idle.{role}")),
        };
        view! {
            <div class=format!("node {role}") class:active=move || at(kind) class:busy=move || at(kind) && player.is_busy()>
                <strong>{t(&format!("role.{role}"))}</strong>
                <span>{status}</span>
            </div>
        }
        .into_any()
    };
    let arrow = move |arrow: Arrow, class: &'static str, label: Signal<String>| {
        let carried = Memo::new(move |_| message.get().filter(|(on, ..)| *on == arrow));
        let parcel = move |(_, tone, text): (Arrow, &str, String)| {
            let travelled = move || player.head.get().travelled().to_string();
            view! { <span class=format!("parcel {tone}") style=("--travelled", travelled)>{text}</span> }
        };
        view! {
            <div class=format!("arrow {class}") class:active=move || carried.read().is_some() class:busy=move || player.is_busy()>
                <span class="arrow-label">{label}</span>
                {move || carried.get().filter(|(.., text)| !text.is_empty()).map(parcel)}
            </div>
        }
        .into_any()
    };
    let by_strategy = move |prefix: &'static str| {
        Signal::derive(move || t(&format!("{prefix}.{}", strategy.get().name())))
    };
    let pick = move |blind: &'static str, sighted: &'static str| {
        Signal::derive(move || t(if strategy.get().is_blind() { blind } else { sighted }))
    };
    let solved = move || is_solved(&player.state.read());

    view! {
        // The caption says the same in words.
        <div
            class="diagram"
            aria-hidden="true"
            class:reflecting=move || strategy.get().reflects()
            class:single=move || !strategy.get().tries_again()
        >
            <div class="end task">{t("diagram.task")}</div>
            {arrow(Arrow::Task, "to-actor right actor", String::new().into())}
            {node(StepKind::Attempt, "actor")}
            {arrow(Arrow::Attempt, "to-evaluator right evaluator", t("diagram.attempt").into())}
            {arrow(Arrow::Again, "again left actor", by_strategy("diagram-again"))}
            {node(StepKind::Check, "evaluator")}
            {arrow(Arrow::Done, "to-done right finish", pick("diagram.last", "diagram.pass"))}
            <div class="end done" class:active=move || at(StepKind::Finish) class:solved=solved>{t("diagram.done")}</div>
            {arrow(Arrow::Failures, "to-reflector down reflector", pick("diagram.attempt-only", "diagram.failures"))}
            {node(StepKind::Reflect, "reflector")}
            {arrow(Arrow::Lesson, "to-memory left memory", t("diagram.lesson").into())}
            {node(StepKind::Remember, "memory")}
            {arrow(Arrow::Lessons, "to-actor-again up actor", t("diagram.lessons").into())}
        </div>
        {flight(stage)}
    }
    .into_any()
}

/// The arrow in use, with the tone and the text of what travels along it.
fn message(stage: Stage) -> Option<(Arrow, &'static str, String)> {
    let Stage { player, loop_recipe: recipe, loop_state, .. } = stage;
    let (mut step, state, strategy) =
        (player.step.get()?, loop_state.read(), recipe.read().strategy);
    step.trial = step.nested.map_or(step.trial, |(_, inner)| inner);
    // Of an actor's many steps, only the first is brought anything.
    let calls = state.trial(step.trial).map_or(0, |trial| trial.own_calls(Role::Actor).count());
    if step.kind.in_loop() == StepKind::Attempt && (calls > 1 || step.kind == StepKind::Search) {
        return None;
    }
    let numbered = |code| Message::new(code).with("trial", step.trial).to_string();
    let failures = |trial: Option<&Trial>| {
        t_count("trial.failures", trial.map_or(0, |trial| trial.failure_count()))
    };
    Some(match step.kind.in_loop() {
        StepKind::Attempt if step.trial > 1 && !strategy.reflects() => {
            (Arrow::Again, "actor", t(&format!("diagram-again.{}", strategy.name())))
        }
        StepKind::Attempt if state.memory.is_empty() => (Arrow::Task, "", String::new()),
        StepKind::Attempt if recipe.read().uses(Prompt::Summary) => {
            (Arrow::Lessons, "memory", t("diagram.summary"))
        }
        StepKind::Attempt => {
            (Arrow::Lessons, "memory", t_count("diagram.lesson-count", state.memory.len()))
        }
        StepKind::Check => (Arrow::Attempt, "actor", numbered("diagram.numbered-attempt")),
        StepKind::Reflect if strategy.is_blind() => {
            (Arrow::Failures, "actor", numbered("diagram.numbered-attempt"))
        }
        StepKind::Reflect => (Arrow::Failures, "bad", failures(state.trial(step.trial))),
        StepKind::Remember => (Arrow::Lesson, "reflector", numbered("diagram.numbered-lesson")),
        // Of the events on show, so that it gives no verdict away and calls no false pass a pass.
        StepKind::Finish if is_solved(&player.state.read()) => {
            (Arrow::Done, "good", t("diagram.pass"))
        }
        StepKind::Finish if !player.state.read().finished => {
            (Arrow::Done, "finish", t("diagram.answer"))
        }
        StepKind::Finish => (Arrow::Done, "finish", t("diagram.stop")),
        _ => return None,
    })
}

pub(super) fn is_solved(state: &RunState) -> bool {
    state.finished && state.outcome() == Outcome::Passed && state.hidden_passed() != Some(false)
}

fn is_played(recipe: &Recipe, role: &str) -> bool {
    match role {
        "actor" => recipe.roles.actor.human,
        "reflector" => recipe.roles.reflector.human,
        "evaluator" => recipe.checks_of(0).any(|check| recipe.is_for_person(check)),
        _ => false,
    }
}

fn memory_status(Stage { session, loop_recipe, loop_state, .. }: Stage) -> String {
    let (held, recipe) = (loop_state.read().memory.len(), loop_recipe.read());
    match recipe.uses(Prompt::Summary) {
        true => t("diagram.one-summary"),
        // Their memory had no size.
        false if session.origin.get() == Origin::AuthorsLog => {
            t_count("diagram.lesson-count", held)
        }
        false => Message::new("diagram.held")
            .with("held", held)
            .with("count", recipe.memory.size)
            .to_string(),
    }
}
