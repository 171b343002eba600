//! A run's result in a few fields: what `window.reflexion.run` resolves to.

use serde::Serialize;

use super::{Outcome, Record, StopReason};
use crate::text::Locale;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub outcome: Outcome,
    pub hidden_passed: Option<bool>,
    /// `None` until the loop stops.
    pub stop: Option<StopReason>,
    pub trials: usize,
    pub calls: usize,
    pub tokens: Option<u64>,
    pub answer: Option<String>,
    pub error: Option<String>,
}

impl Record {
    pub fn summary(&self) -> Summary {
        let state = self.state();
        let has_hidden = || !self.header.recipe.task(0).hidden.is_empty();
        let unchecked = state.finished && state.outcome() == Outcome::Incomplete && has_hidden();
        let attempt = state.chosen_trial().and_then(|trial| trial.attempt.as_ref());
        Summary {
            outcome: state.outcome(),
            hidden_passed: state.hidden_passed().or(unchecked.then_some(false)),
            stop: state.stop(),
            trials: state.trials.len(),
            calls: state.calls().count(),
            tokens: state.tokens(),
            answer: attempt.map(|attempt| attempt.answer.clone()),
            error: state.error().map(|cause| cause.said_in(Locale::English)),
        }
    }
}
