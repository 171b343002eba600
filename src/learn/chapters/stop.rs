//! Sliders for the stop rules, over three series of scores.

use leptos::prelude::*;
use reflexion_core::recipe::Named;
use reflexion_core::record::StopReason;
use reflexion_core::text;
use reflexion_workbench::learn::Goal;
use reflexion_workbench::learn::stopping::{Rules, SERIES};

use crate::learn::charts::{Columns, columns};
use crate::learn::parts::*;
use crate::learn::state::{progress, say, w, word_for};
use crate::widgets::{Icon, badge, hint};

pub fn tasks() -> AnyView {
    let first = Rules::DEFAULT;
    let [pass_mark, plateau, max_trials] =
        [first.pass_mark, first.plateau, first.max_trials].map(RwSignal::new);
    let rules = Memo::new(move |_| Rules {
        pass_mark: pass_mark.get(),
        plateau: plateau.get(),
        max_trials: max_trials.get(),
    });
    let challenge = |goal, holds: fn(Rules) -> bool| {
        Effect::new(move || {
            if holds(rules.get()) {
                progress().reach(goal);
            }
        });
        task(goal, remark(move || progress().has(goal).then(|| (true, word_for(goal, "why")))))
    };
    let patience = |trials: u32| if trials == 0 { w("stop.off") } else { trials.to_string() };
    let sliders = [
        slider(w("stop.pass-mark"), [50, 100], pass_mark, score),
        slider(w("stop.plateau"), [0, 3], plateau, patience),
        slider(w("stop.max-trials"), [1, 6], max_trials, |trials| trials.to_string()),
    ];
    let charts = SERIES.map(|(name, scores)| series(name, scores, rules));
    let goals =
        (challenge(Goal::Thrifty, Rules::is_thrifty), challenge(Goal::Patient, Rules::is_patient));
    let board = (
        made_up(),
        group("learn-three", charts.into_any()),
        group("learn-three", sliders.into_any()),
    );
    (group("learn-task card", board.into_any()), group("learn-pair", goals.into_any())).into_any()
}

fn score(hundredths: u32) -> String {
    text::hundredths(f64::from(hundredths) / 100.0)
}

fn series(name: &str, scores: &'static [u32], rules: Memo<Rules>) -> AnyView {
    let ending = Memo::new(move |_| rules.get().apply(scores));
    let title = w(&format!("stop.series.{name}"));
    let chart = columns(Columns {
        series: vec![("evaluator", scores)],
        top: 100,
        shown: score,
        reached: Signal::derive(move || ending.get().trials),
        rule: Signal::derive(move || rules.get().pass_mark),
        label: title.clone(),
    });
    let said = move || {
        let ending = ending.get();
        let (tone, icon) = match ending.reason {
            Some(StopReason::Passed) => ("good", Icon::Tick),
            Some(_) => ("warn", Icon::Stop),
            None => ("quiet", Icon::Dots),
        };
        let code = format!("stop.ends.{}", ending.reason.map_or("never", Named::name));
        (
            badge(tone, Some(icon), say(&code, &[("trial", &ending.trials)])),
            hint(say("stop.chosen", &[("trial", &ending.chosen)])),
        )
    };
    exhibit(
        title,
        (chart, view! { <div class="learn-ending" role="status">{said}</div> }).into_any(),
    )
}
