//! What a finished turn comes to.

use serde::{Deserialize, Serialize};

use reflexion_core::record::{Record, RunState};
use reflexion_core::text::Message;
use reflexion_workbench::share::Standing;

/// A phone may see all of it: it quotes no check and no error.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Judged {
    /// `Undecided` says nothing about the entry: a run broke, was stopped or was cut off.
    pub standing: Standing,
    /// The result in a sentence, for the attendee.
    pub remark: Message,
    /// Of the case on show. A held-back case is a test of the entry, and no further trial.
    pub trials: u64,
    /// These two are of all its runs, without a recorded first attempt.
    pub calls: u64,
    pub tokens: u64,
    /// Which of its runs tells most: the first that did not pass, or else the first.
    pub run: usize,
}

impl Judged {
    pub fn solved(&self) -> bool {
        self.standing == Standing::Met
    }

    /// `recorded` is what the first of `runs` started from.
    pub(super) fn new(
        (standing, remark): (Standing, Message),
        runs: &[Record],
        recorded: &RunState,
        run: usize,
    ) -> Self {
        let efforts: Vec<_> = runs.iter().map(Record::effort).collect();
        let calls: u64 = efforts.iter().map(|effort| effort.calls).sum();
        let tokens: u64 = efforts.iter().map(|effort| effort.tokens).sum();
        Self {
            standing,
            remark,
            trials: efforts.first().map_or(0, |effort| effort.trials),
            calls: calls.saturating_sub(recorded.calls().count() as u64),
            tokens: tokens.saturating_sub(recorded.estimated_tokens()),
            run,
        }
    }
}
