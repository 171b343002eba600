//! Taking a run up again after a setback, with the changes that were made to mend it.

use super::Record;
use crate::recipe::{Recipe, RoleSettings};

impl Record {
    /// The run that goes on from this one, given the recipe and the case on show.
    ///
    /// How models are called can change in mid-run, so the work so far is kept. Any other change
    /// makes it another task: after an error that starts afresh, or it would fail in the same way.
    pub fn again(&self, (id, created): (String, String), shown: &Recipe, case: usize) -> Self {
        let mut next = self.branch(id, created, self.before_setback().unwrap_or(self.events.len()));
        next.call_as(shown);
        let (recorded, own_case) = (&next.header.recipe, self.header.case);
        let is_same = [own_case, case].iter().any(|case| shown.runs_like(*case, recorded));
        if is_same || !self.is_of(shown) || self.state().error().is_none() {
            return next;
        }
        let mut changed = shown.clone();
        changed.take_stand_ins(recorded);
        let is_there = |index: &usize| shown.cases.get(*index) == recorded.cases.first();
        let case = Some(own_case).filter(is_there).unwrap_or(case);
        Self::new(next.header.id, next.header.created, &changed, case)
    }

    /// Makes its further calls with the models, temperatures and caps of `shown`.
    pub fn call_as(&mut self, shown: &Recipe) {
        if !self.is_of(shown) {
            return;
        }
        let recipe = &mut self.header.recipe;
        recipe.structured_output = shown.structured_output;
        for (role, shown) in recipe.roles.beside(&shown.roles) {
            *role = RoleSettings { human: role.human, prompt: role.prompt.take(), ..shown.clone() };
        }
    }

    /// Whether `shown` is this run's recipe, edited or not. A hand-in may stand beside any other.
    fn is_of(&self, shown: &Recipe) -> bool {
        let own = &self.header.recipe;
        own.handout().is_none() || own.title == shown.title || own.prompt == shown.prompt
    }
}
