//! Sizes of window on the real engine, and two recordings that go nowhere.

use std::cell::RefCell;

use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::{LocalBoxFuture, ready};
use leptos::prelude::*;
use reflexion_core::recipe::Named;
use reflexion_core::record::*;
use reflexion_core::text::Message;
use reflexion_workbench::learn::{Goal, recordings, windows};

use crate::browser::workers::runner;
use crate::learn::bench::unstarted;
use crate::learn::parts::*;
use crate::learn::state::{Typed, progress, say, w};
use crate::stage::answer_box;
use crate::t;
use crate::widgets::*;

pub fn tasks() -> AnyView {
    let [first, second] = recordings::STUCK;
    (
        task(Goal::Window, sizes()),
        task(Goal::Repeat, recorded(first, |recording| diagnose(Goal::Repeat, recording))),
        task(
            Goal::Oscillation,
            recorded(second, |recording| diagnose(Goal::Oscillation, recording)),
        ),
    )
        .into_any()
}

/// Takes the person's turns by rule. Its runs are not saved.
#[derive(Default)]
struct Clockwork(RefCell<RunState>);

impl runner::Audience for Clockwork {
    fn grown<'a>(&'a self, record: &'a Record) -> LocalBoxFuture<'a, ()> {
        self.0.replace(record.state());
        ready(()).boxed_local()
    }

    fn progress(&self, _: &Progress) {}

    fn listen(&self) -> LocalBoxFuture<'_, Advice> {
        ready(Advice { text: windows::reply(&self.0.borrow()), next: Next::GoOn }).boxed_local()
    }
}

async fn run_with(size: u32) -> Result<RunState, Message> {
    let (_running, stop) = oneshot::channel();
    let record = unstarted(&windows::recipe(size));
    let state = runner::run(record, None, Some(&Clockwork::default()), stop).await?.state();
    state.error().cloned().map_or(Ok(state), Err)
}

fn sizes() -> AnyView {
    let kept = Typed(Goal::Window, 0);
    let size = RwSignal::new(kept.get().and_then(|size| size.parse().ok()));
    let choice = |own: u32| {
        toggle(
            own.to_string(),
            move || size.get() == Some(own),
            move || {
                kept.set(&own.to_string());
                size.set(Some(own));
            },
        )
    };
    let run = move || {
        size.get().map(|size| fetched(move || run_with(size), move |state| outcome(size, &state)))
    };
    view! {
        {made_up()}
        <div class="learn-row">
            <b>{w("memory.size")}</b>
            <div class="segmented learn-sizes" role="group" aria-label=w("memory.size")>
                {(1..=windows::LARGEST).map(choice).collect_view()}
            </div>
        </div>
        <div class="learn-exhibit" aria-live="polite">{run}</div>
    }
    .into_any()
}

/// A tone, an icon and their words.
fn mark(passed: bool) -> (&'static str, Icon, String) {
    match passed {
        true => ("good", Icon::Tick, t("line.passed")),
        false => ("bad", Icon::Cross, t("line.failed")),
    }
}

fn outcome(size: u32, state: &RunState) -> AnyView {
    let (tone, text) = match state.outcome() {
        Outcome::Passed if windows::is_smallest(size) => {
            progress().reach(Goal::Window);
            ("good", w("memory.window.smallest"))
        }
        Outcome::Passed => ("warn", w("memory.window.roomy")),
        _ => ("warn", w("memory.window.circles")),
    };
    let cell = |verdict: &Verdict| {
        let (tone, icon, said) = mark(verdict.is_pass());
        view! { <td class=tone>{icon.view()}<span class="unseen">{said}</span></td> }
    };
    let row = |trial: &Trial| {
        let lesson = trial
            .lesson
            .as_ref()
            .map(|key| view! { <mark>{say("memory.add", &[("key", key)])}</mark> });
        view! { <tr><th scope="row">{trial.number}</th>{trial.verdicts.iter().map(cell).collect_view()}<td>{lesson}</td></tr> }
    };
    view! {
        <table class="learn-grid">
            <thead>
                <tr>
                    <th>{w("course.trial")}</th>
                    {windows::KEYS.map(|key| view! { <th><code>{key}</code></th> })}
                    <th>{w("memory.lesson")}</th>
                </tr>
            </thead>
            <tbody>{state.trials.iter().map(row).collect_view()}</tbody>
        </table>
        {note(tone, text)}
    }
    .into_any()
}

/// The right answer is what the engine noticed in the recording's last trial.
fn diagnose(goal: Goal, recording: Recording) -> AnyView {
    let (state, language) = (recording.0.state(), recording.0.header.recipe.answer_language(0));
    let card = |trial: &Trial| {
        let ran = trial.verdicts.iter().find_map(|verdict| verdict.code.as_ref())?;
        let call = |test: &TestResult| {
            let (tone, icon, said) = mark(test.passed);
            view! { <li class=tone>{icon.view()}<span class="unseen">{said}" "</span><code>{test.input.clone()}</code></li> }
        };
        let calls =
            view! { <ul class="learn-calls">{ran.tests.iter().map(call).collect_view()}</ul> };
        let code = answer_box(ran.program.trim(), &[], None, language);
        Some(exhibit(trial_title(trial.number), (code, calls).into_any()))
    };
    let noticed = state.trials.last().map_or(&[][..], |trial| &trial.pitfalls);
    let option = |kind: PitfallKind| {
        let is_right = noticed.iter().any(|pitfall| pitfall.kind == kind);
        let code = format!("memory.{}-{}", if is_right { "is" } else { "not" }, kind.name());
        (kind.title().to_string(), (is_right, w(&code)))
    };
    let kinds = [PitfallKind::OverCorrection, PitfallKind::Repeat, PitfallKind::Oscillation];
    let cards = group("learn-three", state.trials.iter().map(card).collect_view().into_any());
    (cards, provenance(&recording), choices(goal, kinds.map(option).into())).into_any()
}
