//! The reader takes over a recording at its first failure.

use leptos::prelude::*;
use reflexion_core::recipe::Named;
use reflexion_core::record::Outcome;
use reflexion_workbench::learn::lesson::{self, Quality};
use reflexion_workbench::learn::{Goal, recordings};

use crate::browser::page;
use crate::learn::bench::{self, bench};
use crate::learn::parts::*;
use crate::learn::state::{progress, w, word_for};
use crate::t;
use crate::widgets::*;

pub fn tasks() -> AnyView {
    recorded(recordings::REFLECTOR, take_over)
}

fn take_over(recording: Recording) -> AnyView {
    let bench = bench(Goal::Lesson);
    let session = bench.session;
    let typing = RwSignal::new(session.typed.get_value());
    let sent = Memo::new(move |_| session.whole.read().trial(1)?.lesson.clone());
    let judged = Signal::derive(move || sent.get().unwrap_or_else(|| typing.get()));
    let said = Memo::new(move |_| {
        let (lesson, state) = (sent.get()?, session.whole.read());
        let part = match state.outcome() {
            _ if !Quality::ALL.iter().all(|quality| quality.is_in(&lesson)) => "lacking",
            _ if !state.finished => "act",
            Outcome::Passed if state.hidden_passed() == Some(false) => "false-pass",
            Outcome::Passed => "passed",
            _ => "failed",
        };
        Some(part)
    });
    // The lesson is what this chapter asks for, and it did its work in a false pass too.
    let has_passed = Memo::new(move |_| matches!(said.get(), Some("passed" | "false-pass")));
    Effect::new(move || {
        if has_passed.get() {
            progress().reach(Goal::Lesson);
        }
    });

    let source = provenance(&recording);
    let theirs =
        recording.0.state().trial(1).and_then(|trial| trial.lesson.clone()).unwrap_or_default();
    let theirs = (quote(&theirs), checklist(theirs.into())).into_any();
    let asked = exhibit(t("diagram.task"), quote(&recording.0.header.recipe.task(0).prompt));
    let start = move |_| {
        bench::start(bench, lesson::hand_over(&recording.0, (page::new_id(), page::timestamp())));
        typing.set(session.typed.get_value());
    };
    // The field may open on a lesson that was half typed before a reload.
    let follow = move || typing.set(session.typed.get_value());
    let is_first = move || session.header.read().is_none();
    let content = view! {
        {asked}
        <div class="learn-row">
            <button type="button" class:primary=is_first on:click=start>
                {Icon::Play.view()}{move || if is_first() { w("course.begin") } else { w("course.again") }}
            </button>
            {source}
        </div>
        <div on:input=move |_| follow() on:focusin=move |_| follow()>{bench::stage(bench, false)}</div>
        <div class="learn-dock">
            {checklist(judged)}
            {remark(move || said.get().map(|part| (part == "act" || has_passed.get(), word_for(Goal::Lesson, part))))}
        </div>
        {fold(w("reflector.theirs"), has_passed.into(), theirs)}
    };
    task(Goal::Lesson, content.into_any())
}

fn checklist(lesson: Signal<String>) -> AnyView {
    let item = |&quality: &Quality| {
        let met = Memo::new(move |_| quality.is_in(&lesson.read()));
        let label = move || w(&format!("reflector.quality.{}", quality.name()));
        let mark = move || match met.get() {
            true => (badge("good", Some(Icon::Tick), label()), t("line.passed")),
            false => (badge("quiet", Some(Icon::Cross), label()), t("line.failed")),
        };
        move || {
            let (badge, said) = mark();
            view! { <li><span class="unseen">{said}" "</span>{badge}</li> }
        }
    };
    view! { <ul class="learn-checklist">{Quality::ALL.iter().map(item).collect_view()}</ul> }
        .into_any()
}
