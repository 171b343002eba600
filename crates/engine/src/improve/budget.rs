//! How the calls of the search are shared out. All is counted in runs: first tries of one case.

use super::calls;
use super::search::Search;
use super::tuning::*;
use reflexion_core::improve::START;

impl Search<'_> {
    /// So many times the choosing part.
    pub fn parts(&self, parts: f64) -> usize {
        (parts * self.choosing.len() as f64).ceil() as usize
    }

    /// What the search had at its start.
    pub fn total(&self) -> usize {
        self.runs(self.outlook.max_calls.saturating_sub(self.outlook.sealed_calls))
    }

    pub fn left(&self) -> usize {
        self.runs(calls::left(self.state, self.outlook))
    }

    fn runs(&self, calls: u32) -> usize {
        let search = self.outlook.max_calls.saturating_sub(self.outlook.sealed_calls);
        (calls.saturating_sub(1 + search / CALLS_PER_SPARE) / self.outlook.case_calls) as usize
    }

    /// What writing rules must leave: to confirm them, to try the examples, and to prune.
    pub fn reserve(&self) -> usize {
        let (state, kept) = (self.state, self.state.kept);
        let mut unknown =
            self.choosing.iter().filter(|it| state.mark(kept, **it).is_none()).count();
        // Against a prompt that solves nothing, a comparison is soon settled.
        if kept == START
            && !state.marks.iter().any(|((prompt, _), it)| *prompt == START && it.solved)
        {
            unknown = unknown.min(LEAST_PAIRS);
        }
        let prunes = self.total() >= PRUNES_FROM_PARTS * self.choosing.len();
        let pruning = if prunes { self.parts(PRUNING_PARTS) } else { 0 };
        let all = self.choosing.len() + unknown + self.for_examples() + pruning;
        all.min((self.total() as f64 * MOST_RESERVED) as usize)
    }

    /// With the rules, and alone.
    pub fn for_examples(&self) -> usize {
        if self.has_examples_to_try() { self.parts(1.0 + TIE_PARTS) } else { 0 }
    }

    pub fn free(&self) -> usize {
        self.left().saturating_sub(self.reserve())
    }

    pub fn is_ample(&self) -> bool {
        self.free() >= AMPLE_PARTS * self.choosing.len()
    }
}
