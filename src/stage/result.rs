//! How the run ended.

use leptos::prelude::*;
use reflexion_core::recipe::Task;
use reflexion_core::record::{Outcome, RunState};
use reflexion_core::text::Message;

use super::session::Session;
use crate::t;
use crate::widgets::{Icon, badge};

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

/// The outcome and its explanation, beside whatever can be done about it.
pub fn result(session: Session, actions: Option<AnyView>) -> AnyView {
    let state = session.whole.read();
    view! {
        <div class="result card" role="status">
            {outcome_badge(state.finished.then(|| state.told_outcome()), state.hidden_passed())}
            <p>{explanation(&state, session.task.read().as_ref())}</p>
            {actions.map(|actions| view! { <div class="actions">{actions}</div> })}
        </div>
    }
    .into_any()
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

pub fn explanation(state: &RunState, task: Option<&Task>) -> String {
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
