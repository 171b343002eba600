//! The paper's figures, its critics', and those of the bundled comparison.

use leptos::prelude::*;
use reflexion_browser::site;
use reflexion_core::experiment::Ablation;
use reflexion_core::recipe::{Named, Strategy};
use reflexion_core::text::grouped;
use reflexion_workbench::learn::Goal;
use reflexion_workbench::learn::figures::*;
use reflexion_workbench::learn::ours::{Arm, Comparison};

use crate::learn::charts::*;
use crate::learn::parts::*;
use crate::learn::state::{progress, say, w, word_for};
use crate::router::Route;
use crate::t;
use crate::widgets::{badge, button};

pub fn tasks() -> AnyView {
    let load = || async { Comparison::read(&site::text("sets/recording.json").await?) };
    (
        task(Goal::Loss, benchmarks()),
        task(Goal::Overtake, household()),
        task(Goal::Critics, critics()),
        task(Goal::Ours, fetched(load, ours)),
    )
        .into_any()
}

fn name(strategy: Strategy) -> String {
    t(&format!("strategy.{}", strategy.name()))
}

fn tone(strategy: Strategy) -> &'static str {
    if strategy == Strategy::Reflexion { "reflector" } else { "quiet" }
}

fn benchmarks() -> AnyView {
    let chart = |(title, shares): (&str, [u32; 2])| {
        let bar = |(strategy, length)| Bar {
            label: name(strategy),
            tone: tone(strategy),
            length,
            value: percent(length),
        };
        bars(
            title.into(),
            [Strategy::Single, Strategy::Reflexion].into_iter().zip(shares).map(bar).collect(),
        )
    };
    let option = |(title, [alone, with]): (&str, [u32; 2])| {
        (
            title.to_owned(),
            (with < alone, word_for(Goal::Loss, if with < alone { "right" } else { "wrong" })),
        )
    };
    let charts = group("learn-three", BENCHMARKS.map(chart).into_any());
    (figure(charts, w("worth.loss.source")), choices(Goal::Loss, BENCHMARKS.map(option).into()))
        .into_any()
}

fn household() -> AnyView {
    let (trials, said) = (RwSignal::new(HOUSEHOLD_RETRY.len() as u32), RwSignal::new(None));
    let chart = columns(Columns {
        series: vec![("quiet", &HOUSEHOLD_RETRY), ("reflector", &HOUSEHOLD_REFLEXION)],
        top: HOUSEHOLD_TASKS,
        shown: |solved| solved.to_string(),
        reached: Signal::derive(move || trials.get() as usize),
        rule: HOUSEHOLD_RETRY.into_iter().max().unwrap_or_default().into(),
        label: [Strategy::Retry, Strategy::Reflexion].map(name).join("; "),
    });
    let legend = [Strategy::Retry, Strategy::Reflexion].map(|it| badge(tone(it), None, name(it)));
    let check = move || {
        let order = (trials.get_untracked() as usize).cmp(&overtaking_trial());
        let part = if order.is_lt() {
            "early"
        } else if order.is_gt() {
            "late"
        } else {
            "right"
        };
        said.set(Some((order.is_eq(), word_for(Goal::Overtake, part))));
        if order.is_eq() {
            progress().reach(Goal::Overtake);
        }
    };
    let budget = slider(w("stop.max-trials"), [1, HOUSEHOLD_REFLEXION.len() as u32], trials, |n| {
        n.to_string()
    });
    let source = say("worth.overtake.source", &[("tasks", &HOUSEHOLD_TASKS)]);
    (
        figure((group("learn-row learn-legend", legend.into_any()), chart).into_any(), source),
        group("learn-row", (budget, button("primary", None, w("course.check"), check)).into_any()),
        remark(move || said.get()),
        view! { <p><a class="learn-link" href=Route::Paper.hash()>{w("worth.paper")}</a></p> },
    )
        .into_any()
}

fn critics() -> AnyView {
    let ablated = |&(strategy, share): &(Strategy, u32)| Bar {
        label: w(&format!("worth.ablation.{}", strategy.name())),
        tone: tone(strategy),
        length: share * 10,
        value: format!("{share}%"),
    };
    let corrected = |(part, length): (&str, u32)| Bar {
        label: w(&format!("worth.huang.{part}")),
        tone: if part == "oracle" { "evaluator" } else { "quiet" },
        length,
        value: percent(length),
    };
    let figures = [
        figure(
            bars(w("worth.ablation"), Ablation::Tests.published().iter().map(ablated).collect()),
            w("worth.ablation.source"),
        ),
        figure(
            bars(w("worth.huang"), SELF_CORRECTION.map(corrected).into()),
            w("worth.huang.source"),
        ),
    ];
    (group("learn-pair", figures.into_any()), question(Goal::Critics)).into_any()
}

fn ours(Comparison { model, date, arms }: Comparison) -> AnyView {
    let most = arms.iter().map(|arm| arm.tokens).max().unwrap_or_default().max(1);
    let chart = |title, measure: &dyn Fn(&Arm) -> (u32, String)| {
        let bar = |arm: &Arm| {
            let (length, value) = measure(arm);
            Bar { label: name(arm.strategy), tone: tone(arm.strategy), length, value }
        };
        bars(title, arms.iter().map(bar).collect())
    };
    let charts = [
        chart(w("worth.solved"), &|arm| {
            (arm.solved * 1000 / arm.runs.max(1), format!("{} / {}", arm.solved, arm.runs))
        }),
        chart(w("worth.tokens"), &|arm| ((arm.tokens * 1000 / most) as u32, grouped(arm.tokens))),
    ];
    let lowest = arms.iter().filter_map(Arm::price).min();
    let option = |arm: &Arm| {
        let (is_best, tokens) = (arm.price() == lowest, arm.price().map_or("∞".into(), grouped));
        let code = if is_best { "worth.ours.right" } else { "worth.ours.wrong" };
        (name(arm.strategy), (is_best, say(code, &[("tokens", &tokens)])))
    };
    let source = say("worth.ours.source", &[("model", &model), ("date", &date)]);
    (
        figure(group("learn-pair", charts.into_any()), source),
        choices(Goal::Ours, arms.iter().map(option).collect()),
        view! { <p><a class="learn-link" href=Route::Compare.hash()>{w("worth.compare")}</a></p> },
    )
        .into_any()
}
