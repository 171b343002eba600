//! Overfitting, from the bundled Improve. Every figure and rule is taken from its log.

use std::cmp::Ordering;

use leptos::prelude::*;
use reflexion_core::recipe::Named;
use reflexion_core::text::Message;
use reflexion_workbench::improve::{Fate, Lesson, Share, Suspect};
use reflexion_workbench::learn::Goal;

use crate::improve::{self, Address};
use crate::learn::charts::*;
use crate::learn::parts::*;
use crate::learn::state::{progress, say, w, word_for};
use crate::t;
use crate::widgets::{button, hint, toggle};

pub fn tasks() -> AnyView {
    let draw = |(lesson, source): (Lesson, String)| {
        let watch = t("improving.watch-recording");
        (
            task(Goal::Predict, prediction(&lesson, source)),
            task(Goal::Suspect, judgement(lesson.suspect)),
            view! { <p><a class="learn-link" href=Address::Recording.hash()>{watch}</a></p> },
        )
            .into_any()
    };
    fetched(load, draw)
}

async fn load() -> Result<(Lesson, String), Message> {
    let (recording, runs) = improve::recording().await?;
    let lesson = Lesson::of(&recording.state(), &recording.plan.outlook.split);
    let lesson = lesson.ok_or_else(|| Message::new("improving.stopped"))?;
    Ok((lesson, improve::provenance(&recording.plan, runs)))
}

/// The old prompt's bar and the new one's, but for any that answered no case.
fn chart(title: String, new: String, shares: [Share; 2]) -> AnyView {
    let bar = |((label, tone), share): ((String, &'static str), Share)| {
        let value = Message::new("improving.score").with("solved", share.solved);
        let (length, value) = ((share.fraction() * 1000.0) as u32, value.with("cases", share.of));
        (share.of > 0).then(|| Bar { label, tone, length, value: value.to_string() })
    };
    let names = [(t("improving.before"), "quiet"), (new, "reflector")];
    bars(title, names.into_iter().zip(shares).filter_map(bar).collect())
}

fn prediction(lesson: &Lesson, source: String) -> AnyView {
    let [seen, sealed] =
        [lesson.promise(), lesson.sealed[1]].map(|it| (it.fraction() * 100.0).round());
    let why = say("overfit.predict.why", &[("seen", &seen), ("sealed", &sealed)]);
    let options = [
        (w("overfit.predict.higher"), Ordering::Greater),
        (w("overfit.predict.same"), Ordering::Equal),
        (w("overfit.predict.lower"), Ordering::Less),
    ];
    let shares = lesson.sealed;
    let last = move || match progress().has(Goal::Predict) {
        true => chart(t("improving.split.sealed"), t("improving.after"), shares),
        false => exhibit(t("improving.split.sealed"), hint(t("improving.split.sealed-hint"))),
    };
    let charts = (
        chart(t("improving.split.learn"), w("overfit.last-try"), lesson.learn),
        chart(t("improving.split.choose"), t("improving.after"), lesson.choose),
        last,
    );
    let options = options.map(|(label, order)| (label, order == lesson.outcome()));
    (
        figure(group("learn-three", charts.into_any()), source),
        guess(Goal::Predict, options.into(), why),
    )
        .into_any()
}

fn judgement(suspect: Option<Suspect>) -> AnyView {
    let Some(Suspect { rule, tally, fate }) = suspect else {
        let pass = button("", None, t("action.go-on"), || progress().reach(Goal::Suspect));
        return group("learn-row", (hint(w("overfit.rule.none")), pass).into_any());
    };
    let trial = Message::new("improving.tally").with("count", tally.cases);
    let trial = trial.with("fixed", tally.fixed.len()).with("broken", tally.broken.len());
    let partly = (tally.better.len() + tally.worse.len() > 0).then(|| {
        let said = Message::new("improving.tally-partly").with("better", tally.better.len());
        hint(said.with("worse", tally.worse.len()).to_string())
    });
    let stayed = fate == Fate::Kept;
    let options = vec![(w("overfit.rule.stayed"), stayed), (w("overfit.rule.went"), !stayed)];
    let why = word_for(Goal::Suspect, fate.name());
    (
        exhibit(trial.to_string(), (quote(&rule), partly).into_any()),
        guess(Goal::Suspect, options, why),
    )
        .into_any()
}

/// Nobody can know the answer, so any guess reaches `goal`, and is told `why` it was right or wrong.
fn guess(goal: Goal, options: Vec<(String, bool)>, why: String) -> AnyView {
    let picked = RwSignal::new(None::<(usize, bool)>);
    let option = |(at, (label, is_right)): (usize, (String, bool))| {
        toggle(
            label,
            move || picked.get().is_some_and(|(own, _)| own == at),
            move || {
                picked.set(Some((at, is_right)));
                progress().reach(goal);
            },
        )
    };
    let said = move || match picked.get() {
        Some((_, true)) => Some((true, format!("{} {why}", w("overfit.predict.right")))),
        Some((_, false)) => Some((false, format!("{} {why}", w("overfit.predict.wrong")))),
        None => progress().has(goal).then(|| (true, why.clone())),
    };
    let buttons = options.into_iter().enumerate().map(option).collect_view();
    (group("learn-choices", buttons.into_any()), remark(said)).into_any()
}
