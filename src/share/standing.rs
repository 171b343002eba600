//! How a run stands against an exercise's goal.

use crate::recipe::exercise::Goal;
use crate::recipe::named;
use crate::record::{Outcome, Record};

named! {
    pub enum Standing {
        Met = "met",
        OverBudget = "over-budget",
        HiddenFailed = "hidden-failed",
        Failed = "failed",
        /// It broke off, or ended in an error: no verdict on the attendee.
        Undecided = "undecided",
        LockBroken = "lock-broken",
    }
}

impl Standing {
    pub fn of(run: &Record, goal: Goal) -> Self {
        let (recipe, state) = (&run.header.recipe, run.state());
        let exceeds = |limit: Option<u32>, used: u64| limit.is_some_and(|it| used > it.into());
        let is_over = exceeds(goal.trials, state.trials.len() as u64)
            || exceeds(goal.calls, state.calls().count() as u64)
            || exceeds(goal.tokens, state.estimated_tokens());
        let hidden = state.chosen_trial().map_or(0, |trial| trial.hidden.len());
        match state.outcome() {
            _ if !recipe.broken_locks().is_empty() => Self::LockBroken,
            _ if !state.finished => Self::Undecided,
            Outcome::Error | Outcome::Incomplete => Self::Undecided,
            Outcome::Failed => Self::Failed,
            Outcome::Passed if state.hidden_passed() == Some(false) => Self::HiddenFailed,
            Outcome::Passed if hidden < recipe.task(0).hidden.len() => Self::Undecided,
            Outcome::Passed if is_over => Self::OverBudget,
            Outcome::Passed => Self::Met,
        }
    }
}
