//! Improve as the loop's own diagram, one level up. The prompt stands where memory does.

use leptos::prelude::*;
use reflexion_core::improve::{Decision, Purpose, State};
use reflexion_workbench::improve::{Doing, verdict};

use super::session::Session;
use crate::widgets::Icon;
use crate::{t, t_count};

#[derive(Clone, Copy, PartialEq)]
enum Arrow {
    Cases,
    Answers,
    Failures,
    Rule,
    Prompt,
    Sealed,
}

/// The role at work, and the arrow in use with the tone and the text of what travels along it.
#[derive(Clone, PartialEq)]
struct Scene {
    role: &'static str,
    arrow: Option<Arrow>,
    tone: &'static str,
    text: String,
}

fn scene(doing: Doing, state: &State) -> Option<Scene> {
    let step = state.steps.last();
    let (role, arrow, tone, text) = match doing {
        Doing::Survey => ("actor", Some(Arrow::Cases), "", String::new()),
        Doing::Pick => ("evaluator", Some(Arrow::Answers), "actor", t("improving.diagram.answers")),
        Doing::Write if step?.near_miss.is_some() => {
            ("reflector", Some(Arrow::Failures), "warn", t("improving.decision.near-miss"))
        }
        Doing::Write => {
            let count = step?.group.as_ref().map_or(0, |group| group.shown.len());
            ("reflector", Some(Arrow::Failures), "bad", t_count("trial.failures", count))
        }
        Doing::Try => ("actor", Some(Arrow::Prompt), "memory", t("improving.diagram.on-trial")),
        Doing::Judge => {
            let (tone, name, _) = verdict(step?)?;
            let (role, arrow) = match (step?.decision?, step?.purpose) {
                (Decision::Promising | Decision::Kept, Purpose::Rule) => {
                    ("memory", Some(Arrow::Rule))
                }
                (Decision::Kept, _) => ("memory", Some(Arrow::Answers)),
                (Decision::Refused, _) => ("reflector", Some(Arrow::Rule)),
                _ => ("evaluator", Some(Arrow::Answers)),
            };
            (role, arrow, tone, name.to_string())
        }
        Doing::Edit => ("memory", None, "", String::new()),
        Doing::Test | Doing::End => ("actor", Some(Arrow::Sealed), "", String::new()),
    };
    Some(Scene { role, arrow, tone, text })
}

pub(super) fn diagram(session: Session) -> AnyView {
    let Session { reel, state, doing, running, .. } = session;
    let scene = Memo::new(move |_| scene(doing.get()?, &state.read()));
    let caption = Memo::new(move |_| match doing.get().and_then(|it| it.caption(&state.read())) {
        _ if reel.is_stranded() => t("improving.story.halted"),
        Some(caption) => caption.to_string(),
        None if running.get() => t("story.starting"),
        None => t("improving.story.ready"),
    });
    let is_open = Memo::new(move |_| state.read().stop.is_some());
    let rules = Memo::new(move |_| state.with(|it| it.prompt(it.working).rules.len()));

    let node = move |role: &'static str, name: String, work: Signal<String>| {
        let at = move || scene.read().as_ref().is_some_and(|scene| scene.role == role);
        view! {
            <div class=format!("node {role}") class:active=at class:busy=move || at() && reel.is_busy()>
                <strong>{name}</strong>
                <span>{work}</span>
            </div>
        }
        .into_any()
    };
    let arrow = move |arrow: Arrow, class: &'static str, label: String| {
        let carried = Memo::new(move |_| scene.get().filter(|scene| scene.arrow == Some(arrow)));
        let parcel = move |Scene { tone, text, .. }| {
            let travelled = move || reel.head.get().travelled().to_string();
            view! { <span class=format!("parcel {tone}") style=("--travelled", travelled)>{text}</span> }
        };
        view! {
            <div class=format!("arrow {class}") class:active=move || carried.read().is_some() class:busy=move || reel.is_busy()>
                <span class="arrow-label">{label}</span>
                {move || carried.get().filter(|scene| !scene.text.is_empty()).map(parcel)}
            </div>
        }
        .into_any()
    };
    let seal = move || match is_open.get() {
        true => (None, t("improving.split.opened")),
        false => (Some(Icon::Lock.view()), t("improving.split.sealed")),
    };
    let held = Signal::derive(move || t_count("improving.diagram.rules", rules.get()));

    view! {
        <section class="card loop">
            <div class="loop-head"><p class="caption" role="status">{caption}</p></div>
            // The caption says the same in words.
            <div class="diagram reflecting" aria-hidden="true">
                <div class="end task">{t("improving.diagram.cases")}</div>
                {arrow(Arrow::Cases, "to-actor right actor", String::new())}
                {node("actor", t("role.actor"), t("improving.diagram.actor").into())}
                {arrow(Arrow::Answers, "to-evaluator right evaluator", t("improving.diagram.answers"))}
                {node("evaluator", t("role.evaluator"), t("improving.diagram.evaluator").into())}
                {arrow(Arrow::Sealed, "to-done right finish", String::new())}
                <div class="end done" class:active=move || doing.get() == Some(Doing::Test)>{seal}</div>
                {arrow(Arrow::Failures, "to-reflector down reflector", t("diagram.failures"))}
                {node("reflector", t("role.reflector"), t("improving.diagram.reflector").into())}
                {arrow(Arrow::Rule, "to-memory left memory", t("improving.diagram.rule"))}
                {node("memory", t("improving.diagram.prompt"), held)}
                {arrow(Arrow::Prompt, "to-actor-again up actor", String::new())}
            </div>
        </section>
    }
    .into_any()
}
