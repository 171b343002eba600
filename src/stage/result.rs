//! How the run ended, and what can be done about it.

use leptos::prelude::*;
use reflexion_core::recipe::Task;
use reflexion_core::record::{Outcome, Record, RunState, StopReason};
use reflexion_core::text::Message;

use super::Stage;
use crate::state::{App, Intent, Origin, Sending};
use crate::widgets::{Icon, badge, button};
use crate::{share, t};

/// `outcome` is `None` for a run that has not finished.
pub fn outcome_badge(outcome: Option<Outcome>, hidden_passed: Option<bool>) -> AnyView {
    let (tone, icon, text) = match outcome {
        Some(Outcome::Passed) if hidden_passed == Some(false) => {
            ("bad", Icon::Hidden, t("outcome.false-pass"))
        }
        Some(Outcome::Passed) => ("good", Icon::Tick, t("outcome.passed")),
        Some(Outcome::Failed) => ("bad", Icon::Cross, t("outcome.failed")),
        Some(Outcome::Incomplete) => ("warn", Icon::Warning, t("outcome.incomplete")),
        Some(Outcome::Error) => ("warn", Icon::Warning, t("outcome.error")),
        None => ("quiet", Icon::Dots, t("outcome.unfinished")),
    };
    badge(tone, Some(icon), text)
}

pub(super) fn banner(Stage { app, .. }: Stage) -> AnyView {
    let (session, player) = (app.session, app.player);
    let at_end = Memo::new(move |_| {
        let last_step = player.head.get().begun >= session.steps.read().len();
        let abandoned = !session.running.get() && !session.whole.read().finished && last_step;
        session.header.read().is_some() && (player.state.read().finished || abandoned)
    });
    let content = move || {
        let state = session.whole.read();
        let resumable = !state.finished
            || matches!(state.stop(), Some(StopReason::Error | StopReason::Stopped));
        let go_on = (resumable && session.origin.get() == Origin::Library).then(|| {
            let label =
                if state.error().is_some() { t("action.try-again") } else { t("action.go-on") };
            let label = if state.error().is_some_and(is_unconnected) {
                t("connect.and-go-on")
            } else {
                label
            };
            button("primary", Some(Icon::Play), label, move || app.go_on())
        });
        let reconnect = state.error().filter(|error| error.code.starts_with("client.")).map(|_| {
            button("", None, t("connect.change"), move || app.connecting.set(Some(Intent::GoOn)))
        });
        let export = move || {
            _ = session
                .record
                .read_untracked()
                .as_ref()
                .inspect(|record: &&Record| App::export_run(record))
        };
        let explanation = explanation(&state, session.task.read().as_ref());
        if share::is_solution(app) {
            return share::ending(app, explanation, (go_on, reconnect).into_any(), resumable);
        }
        let share =
            (session.origin.get() != Origin::HandIn).then(|| share::opener(app, Sending::Run));
        view! {
            <div class="result card" role="status">
                {outcome_badge(state.finished.then(|| state.told_outcome()), state.hidden_passed())}
                <p>{explanation}</p>
                <div class="actions">{go_on} {reconnect} {button("", None, t("action.export-run"), export)} {share}</div>
            </div>
        }
        .into_any()
    };
    (move || at_end.get().then(content)).into_any()
}

fn is_unconnected(error: &Message) -> bool {
    error.code == "run.not-connected"
}

/// Whether the run broke off while code may have been running, which may be what ended the tab.
fn broke_off_in_code(state: &RunState, task: Option<&Task>) -> bool {
    let next = || match state.chosen_trial() {
        Some(chosen) => task?.hidden.get(chosen.hidden.len()),
        None => {
            let trial = state.trials.last().filter(|trial| trial.attempt.is_some())?;
            task?.visible.get(trial.verdicts.len())
        }
    };
    next().is_some_and(|check| check.kind.language().is_some())
}

pub(super) fn explanation(state: &RunState, task: Option<&Task>) -> String {
    let answer = match state.chosen_trial() {
        _ if !state.finished && broke_off_in_code(state, task) => {
            return t("result.interrupted-in-code");
        }
        _ if !state.finished => return t("result.interrupted"),
        Some(trial) => Message::new("result.answer").with("trial", trial.number),
        None => Message::new("result.no-answer"),
    };
    let hidden = state
        .hidden_passed()
        .map(|passed| if passed { t("result.hidden-passed") } else { t("result.hidden-failed") });
    let hidden = hidden.or_else(|| state.hidden_stopped().then(|| t("run.hidden-stopped")));
    match state.error() {
        Some(error) => error.to_string(),
        None => {
            [Some(answer.to_string()), hidden].into_iter().flatten().collect::<Vec<_>>().join(" ")
        }
    }
}
