//! The logs of the paper's authors on show: which are open, their questions in groups, and one
//! question as a [`run`] for the stage.

mod run;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use reflexion_core::named;
use reflexion_core::paper::{Log, Question};
use reflexion_core::recipe::Strategy;

pub use run::run;

/// In the order in which logs lead.
const STRATEGIES: [Strategy; 3] = [Strategy::Reflexion, Strategy::LastAttempt, Strategy::Retry];

/// Logs of the same task, at most one for a strategy.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Logs(Vec<Arc<Log>>);

impl Logs {
    /// Closes those that `log` replaces, or cannot fairly be set beside.
    pub fn add(&mut self, log: Log) {
        self.0.retain(|open| open.strategy != log.strategy && is_same_task(open, &log));
        self.0.push(Arc::new(log));
        self.0.sort_by_key(|log| STRATEGIES.iter().position(|it| *it == log.strategy));
    }

    /// The leading one first.
    pub fn all(&self) -> &[Arc<Log>] {
        &self.0
    }

    /// The one whose questions are listed. The others are its baselines.
    pub fn lead(&self) -> Option<&Arc<Log>> {
        self.0.first()
    }

    /// The question that reads `text`, with its log.
    pub fn find(&self, strategy: Strategy, text: &str) -> Option<(&Log, &Question)> {
        let log = self.0.iter().find(|log| log.strategy == strategy)?;
        Some((log, log.questions.iter().find(|question| question.text == text)?))
    }
}

/// Whether the same kind of actor had the same questions, with passages in both or in neither.
fn is_same_task(one: &Log, other: &Log) -> bool {
    fn task(log: &Log) -> Vec<(&str, bool)> {
        let mut all =
            Vec::from_iter(log.questions.iter().map(|it| (&*it.text, it.context.is_empty())));
        all.sort_unstable();
        all
    }
    one.actor == other.actor && task(one) == task(other)
}

named! {
    /// How a question fared, in the order in which they are listed.
    pub enum Fate {
        Recovered = "recovered",
        /// In a later trial that was given no lesson.
        Later = "later",
        Unsolved = "unsolved",
        AtOnce = "at-once",
    }
}

impl Fate {
    pub fn of(question: &Question) -> Self {
        let mut entries = question.trials.iter().flatten();
        match question.solved_in() {
            None => Self::Unsolved,
            Some(1) => Self::AtOnce,
            Some(_) if entries.any(|it| it.correct && !it.lessons.is_empty()) => Self::Recovered,
            Some(_) => Self::Later,
        }
    }

    /// The questions of `log` that fared so, and have every word of `query` in their text or answer.
    /// The shortest runs come first.
    pub fn questions<'a>(self, log: &'a Log, query: &str) -> Vec<&'a Question> {
        let query = query.to_lowercase();
        let is_wanted = |question: &&Question| {
            let text = format!("{} {}", question.text, question.expected).to_lowercase();
            Self::of(question) == self && query.split_whitespace().all(|word| text.contains(word))
        };
        let mut found = Vec::from_iter(log.questions.iter().filter(is_wanted));
        found.sort_by_key(|question| question.trials.len());
        found
    }
}
