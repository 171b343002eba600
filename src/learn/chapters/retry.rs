//! The reader as the actor, who sees the prompt and nothing else.

use leptos::prelude::*;
use reflexion_core::recipe::Strategy;
use reflexion_core::record::{Advice, Next, Outcome, Role, Trial};
use reflexion_workbench::learn::{Goal, blindfold};

use crate::learn::bench::{self, bench};
use crate::learn::parts::*;
use crate::learn::state::{progress, say, w, word_for};
use crate::t;
use crate::widgets::*;

pub fn tasks() -> AnyView {
    (
        round(Goal::Blind, Strategy::Retry),
        round(Goal::Told, Strategy::Feedback),
        task(Goal::Baseline, question(Goal::Baseline)),
    )
        .into_any()
}

fn round(goal: Goal, strategy: Strategy) -> AnyView {
    let bench = bench(goal);
    let session = bench.session;
    // Whether it passed, once it is over.
    let ended = Memo::new(move |_| {
        let state = session.whole.read();
        (state.finished && state.error().is_none()).then(|| state.outcome() == Outcome::Passed)
    });
    let is_reached = move |passed: bool| passed || strategy == Strategy::Retry;
    Effect::new(move || {
        if ended.get().is_some_and(is_reached) {
            progress().reach(goal);
        }
    });
    let said = move || match ended.get() {
        Some(true) => Some((true, word_for(goal, "passed"))),
        Some(false) => Some((is_reached(false), word_for(goal, "failed"))),
        None => session.whole.read().error().map(|cause| (false, cause.to_string())),
    };

    let tried = |trial: &Trial| {
        let (tone, icon, outcome) = match trial.score?.passed {
            true => ("good", Icon::Tick, t("outcome.passed")),
            false => ("bad", Icon::Cross, t("outcome.failed")),
        };
        let answer = trial.attempt.as_ref()?.answer.clone();
        Some(view! { <li><code>{answer}</code>{badge(tone, Some(icon), outcome)}</li> })
    };
    let history = move || session.whole.read().trials.iter().map(tried).collect_view();
    let prompt = move || {
        let state = session.whole.read();
        let trial = state.trials.iter().rfind(|trial| trial.last_call(Role::Actor).is_some())?;
        let message = trial.last_call(Role::Actor)?.request.messages.last()?;
        Some(exhibit(say("course.sent", &[("trial", &trial.number)]), quote(&message.content)))
    };
    let start = move || {
        let recipe = blindfold::recipe(&w("retry.task"), strategy);
        bench::start(bench, bench::unstarted(&recipe));
    };
    let running = Memo::new(move |_| session.running.get());
    let controls = move || match running.get() {
        true => answer_form(
            move |typed| {
                let text = blindfold::guess(&typed);
                let is_due = session.asking.get_untracked() && !text.is_empty();
                if is_due {
                    session.answer(Advice { text, next: Next::GoOn });
                }
                is_due
            },
            session.asking,
        ),
        false => {
            let is_first = session.header.read().is_none();
            let label = if is_first { w("course.begin") } else { w("course.again") };
            let class = if is_first { "primary" } else { "" };
            group("learn-row", button(class, Some(Icon::Play), label, start))
        }
    };
    let content = view! {
        <div class="learn-whole" aria-live="polite">{prompt}</div>
        <ul class="learn-tries">{history}</ul>
        {remark(said)}
        {controls}
    };
    task(goal, content.into_any())
}

/// One field for every trial, so that the focus stays in it. `send` gives whether it took the text.
fn answer_form(send: impl Fn(String) -> bool + 'static, due: RwSignal<bool>) -> AnyView {
    let field = NodeRef::<leptos::html::Input>::new();
    Effect::new(move || _ = field.get().map(|field| field.focus()));
    let submit = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        if let Some(field) = field.get_untracked().filter(|field| send(field.value())) {
            field.set_value("");
            _ = field.focus();
        }
    };
    let input = labelled("", t("turn.actor"), |id| {
        view! { <input id=id node_ref=field required autocomplete="off" maxlength="200" /> }
            .into_any()
    });
    view! {
        <form class="beside learn-guess" on:submit=submit>
            {input}
            <button class="primary" disabled=move || !due.get()>{t("turn.send")}</button>
        </form>
    }
    .into_any()
}
