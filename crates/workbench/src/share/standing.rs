//! How a run stands against an exercise's goal.

use reflexion_core::named;
use reflexion_core::recipe::exercise::Goal;
use reflexion_core::record::{Outcome, Record};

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
    /// Against the goal of the run's own exercise.
    pub fn of_own(run: &Record) -> Self {
        Self::of(run, run.header.recipe.exercise.as_ref().map(|it| it.goal).unwrap_or_default())
    }

    pub fn of(run: &Record, goal: Goal) -> Self {
        let (recipe, state, effort) = (&run.header.recipe, run.state(), run.effort());
        let exceeds = |limit: Option<u32>, used: u64| limit.is_some_and(|it| used > it.into());
        let is_over = exceeds(goal.trials, effort.trials)
            || exceeds(goal.calls, effort.calls)
            || exceeds(goal.tokens, effort.tokens);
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
