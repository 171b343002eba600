//! One of the HotpotQA logs that the authors of the Reflexion paper published, as the importer hands it
//! to the page. Such a log names no model, and has no times, no token counts and no whole prompts.

use serde::{Deserialize, Serialize};

use crate::recipe::{self, Actor, Strategy};
use crate::record::Move;

pub const MAX_QUESTIONS: usize = 1000;
pub const MAX_TRIALS: usize = recipe::MAX_TRIALS as usize;
/// Of one trial's moves, and of its lessons.
pub const MAX_STEPS: usize = 50;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Log {
    /// ReAct, or chain of thought.
    pub actor: Actor,
    /// By what the log shows a later trial to have been given: lessons, the last attempt or nothing.
    pub strategy: Strategy,
    pub trials: usize,
    pub questions: Vec<Question>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    pub text: String,
    pub expected: String,
    /// The passages that a chain of thought was handed, if any.
    pub context: String,
    /// Up to the one that solved it, or else all of the log's. `None` where the log has no entry.
    pub trials: Vec<Option<Entry>>,
}

/// One trial of one question.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// All that memory held when it began.
    pub lessons: Vec<String>,
    /// A chain of thought has one.
    pub moves: Vec<Move>,
    /// `None` if it was halted before it gave one.
    pub answer: Option<String>,
    /// The authors' verdict.
    pub correct: bool,
}

impl Log {
    /// How many questions had been solved after each trial.
    pub fn solved_by_trial(&self) -> Vec<u32> {
        let solved = || self.questions.iter().filter_map(Question::solved_in);
        (1..=self.trials).map(|trial| solved().filter(|at| *at <= trial).count() as u32).collect()
    }
}

impl Question {
    /// The trial that solved it, from 1.
    pub fn solved_in(&self) -> Option<usize> {
        self.trials.last()?.as_ref()?.correct.then_some(self.trials.len())
    }
}
