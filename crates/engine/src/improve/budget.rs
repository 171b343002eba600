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
        let (state, kept, part) = (self.state, self.state.kept, self.choosing.len());
        let unknown = self.choosing.iter().filter(|it| state.mark(kept, **it).is_none()).count();
        // Where some of the old prompt's replies were saved, the rest most likely are too.
        let whole = part + if kept == START && state.reused > 0 { 0 } else { unknown };
        let prunes = self.total() >= PRUNES_FROM_PARTS * part;
        let confirming = match () {
            _ if prunes => whole + self.parts(PRUNING_PARTS),
            _ if self.solves_nothing() => whole.min(2 * LEAST_PAIRS),
            // Calls that are left over are waste, so the last rules make do with less of the part.
            _ if self.has_tried_examples() => (whole as f64 * TIE_PARTS).ceil() as usize,
            _ => whole,
        };
        (confirming + self.for_examples()).min((self.total() as f64 * MOST_RESERVED) as usize)
    }

    /// With the rules, and alone.
    pub fn for_examples(&self) -> usize {
        let alone = if self.solves_nothing() { LEAST_PAIRS / 2 } else { self.parts(TIE_PARTS) };
        if self.has_examples_to_try() { self.choosing.len() + alone } else { 0 }
    }

    /// Against such a prompt, a comparison is soon settled.
    fn solves_nothing(&self) -> bool {
        let mut marks = self.state.marks.iter().filter(|((prompt, _), _)| *prompt == START);
        self.state.kept == START && !marks.any(|(_, mark)| mark.solved)
    }

    pub fn free(&self) -> usize {
        self.left().saturating_sub(self.reserve())
    }

    pub fn is_ample(&self) -> bool {
        self.free() >= AMPLE_PARTS * self.choosing.len()
    }
}
