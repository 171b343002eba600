//! A fork: a run up to one attempt, lesson or hint, with a person's version in its place.

use serde::{Deserialize, Serialize};

use super::{Event, RunState};
use crate::named;

named! {
    /// What a fork changes.
    pub enum Edit {
        Attempt = "attempt",
        Lesson = "lesson",
        Hint = "hint",
    }
}

/// A fork carries the branch that it left, so both can be shown wherever it is opened.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fork {
    pub edit: Edit,
    pub trial: u32,
    /// How many events the two branches share.
    pub shared: usize,
    /// The other branch's events after those.
    pub rest: Vec<Event>,
    /// What the other branch had left behind in forks of its own.
    #[serde(default, skip_serializing_if = "Effort::is_nothing")]
    pub earlier: Effort,
}

/// What some part of a run took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Effort {
    pub trials: u64,
    pub calls: u64,
    pub tokens: u64,
}

impl Effort {
    /// Of trials, it counts those that came to an attempt.
    pub(super) fn of(events: &[Event]) -> Self {
        let state = RunState::of(events);
        Self {
            trials: state.trials.iter().filter(|trial| trial.attempt.is_some()).count() as u64,
            calls: state.calls().count() as u64,
            tokens: state.estimated_tokens(),
        }
    }

    fn is_nothing(&self) -> bool {
        *self == Self::default()
    }

    pub(super) fn combine(self, other: Self, by: fn(u64, u64) -> u64) -> Self {
        Self {
            trials: by(self.trials, other.trials),
            calls: by(self.calls, other.calls),
            tokens: by(self.tokens, other.tokens),
        }
    }
}
