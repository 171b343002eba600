//! Plain retry from a run's first attempt: the baseline that is shown beside that run.

use super::{Path, Record, RunState};
use crate::recipe::{Recipe, Strategy};

impl Recipe {
    /// This resolved recipe under plain retry, which takes no hints.
    pub fn as_retry(&self) -> Self {
        let mut recipe = Self { strategy: Strategy::Retry, ask_for_hints: false, ..self.clone() };
        // A plan's steps still reflect, and they see their checks.
        recipe.roles.reflector.prompt.take_if(|_| self.strategy.is_blind());
        recipe.with_explicit_prompts()
    }
}

impl Record {
    /// Whether plain retry from its first attempt would be a baseline for it.
    pub fn can_retry(&self) -> bool {
        let (recipe, state) = (&self.header.recipe, self.state());
        let Some(shared) = self.first_check() else { return false };
        let first = RunState::of(&self.events[..shared]);
        let failed = first.trial(1).and_then(|trial| trial.score).is_some_and(|it| !it.passed);
        state.finished
            && !state.is_cut_short()
            && failed
            // An attempt that had lessons from the notebook is none of plain retry's.
            && first.memory.is_empty()
            && recipe.trial_limit() > 1
            && !recipe.strategy.starts_afresh()
            // A fork's result is a person's, and it has its original beside it.
            && self.header.fork.is_none()
            // It would be a further try at the exercise, which no hand-in counts.
            && recipe.handout().is_none()
            && !recipe.as_retry().needs_person(0)
    }

    /// How many events it took to make and check the first attempt.
    fn first_check(&self) -> Option<usize> {
        let score = Path::of_trial(1).join("score");
        Some(self.events.iter().position(|event| event.path == score)? + 1)
    }

    /// A new, unfinished run of plain retry, which holds this one's first attempt and its checks.
    pub fn retry(&self, (id, created): (String, String)) -> Option<Self> {
        let mut retry = self.branch(id, created, self.first_check().filter(|_| self.can_retry())?);
        retry.header.recipe = self.header.recipe.as_retry();
        retry.header.retry_of = Some(self.header.id.clone());
        Some(retry)
    }

    /// Whether it is plain retry from the first attempt of `run`. An id alone may be another run's,
    /// since files bring their own.
    pub fn is_retry_of(&self, run: &Self) -> bool {
        let first = |record: &Self| record.state().trial(1)?.attempt.clone();
        self.header.retry_of.as_ref() == Some(&run.header.id)
            && self.header.recipe.strategy.starts_afresh()
            && self.header.recipe.task(0) == run.header.recipe.task(0)
            && first(self) == first(run)
    }
}
