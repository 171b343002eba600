//! How many questions each log has solved, trial by trial.

use std::sync::Arc;

use leptos::prelude::*;
use reflexion_core::paper::Log;
use reflexion_core::recipe::{Actor, Named, Strategy};
use reflexion_core::text::Message;

use crate::learn::{Columns, columns};
use crate::t;
use crate::widgets::{badge, hint, note};

/// Some of the authors' chain-of-thought logs are of Reflexion and hold no reflections.
fn may_omit_lessons(log: &Log) -> bool {
    log.actor == Actor::ChainOfThought && log.strategy == Strategy::Retry
}

pub fn name(log: &Log) -> String {
    match may_omit_lessons(log) {
        true => t("paper.no-lessons"),
        false => t(&format!("strategy.{}", log.strategy.name())),
    }
}

fn tone(log: &Log) -> &'static str {
    match log.strategy {
        Strategy::Reflexion => "reflector",
        Strategy::LastAttempt => "actor",
        _ => "quiet",
    }
}

/// `logs` have the leading one first. The chart has it last, as Learn's does.
pub fn summary(logs: &[Arc<Log>]) -> AnyView {
    let Some(lead) = logs.first() else { return ().into_any() };
    let curves = Vec::from_iter(logs.iter().rev().map(|log| (log, log.solved_by_trial())));
    let total = |(log, solved): &(&Arc<Log>, Vec<u32>)| {
        let figure = Message::new("paper.solved").with("all", log.questions.len());
        let figure = figure.with("solved", solved.last().copied().unwrap_or_default());
        view! { <li>{badge(tone(log), None, name(log))}" "<b>{figure.to_string()}</b></li> }
    };
    let chart = columns(Columns {
        series: curves.iter().map(|(log, solved)| (tone(log), &solved[..])).collect(),
        top: curves.iter().flat_map(|(_, solved)| solved).copied().fold(1, u32::max),
        shown: |solved| solved.to_string(),
        reached: usize::MAX.into(),
        rule: 0_u32.into(),
        label: Vec::from_iter(curves.iter().map(|(log, _)| name(log))).join("; "),
    });
    let actor = t(&format!("actor-kind.{}", lead.actor.name()));
    let doubt = logs.iter().any(|log| may_omit_lessons(log));
    view! {
        <figure class="paper-summary">
            <figcaption>{hint(Message::new("paper.chart").with("actor", actor).to_string())}</figcaption>
            <ul class="learn-legend">{curves.iter().map(total).collect_view()}</ul>
            {chart}
            {doubt.then(|| note("warn", t("paper.no-lessons-why")))}
            {(logs.len() == 1).then(|| hint(t("paper.add-baseline")))}
        </figure>
    }
    .into_any()
}
