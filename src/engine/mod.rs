//! The loop of Shinn et al., "Reflexion" (2023): try, check, reflect, remember, try again.

mod actor;
mod calls;
mod compose;
mod evaluator;
mod journal;
mod judge;
mod memory;
mod person;
mod pitfalls;
mod reflector;
mod stop;
mod strategy;
mod tester;
#[cfg(test)]
pub(crate) mod tests;
mod world;

use journal::Journal;
pub use stop::choose;
pub use world::*;

use crate::recipe::{Check, Recipe, Task};
use crate::record::{Attempt, Halt, Happening, Path, Record, RunState, Verdict};
use crate::text::Message;

/// Runs `record` to its end. Whatever it already holds is reused and never done again, so the
/// same call starts a run, resumes one and continues a branch.
pub async fn run<W: World>(record: Record, world: &W) -> Record {
    if record.is_finished() {
        return record;
    }
    let Record { header, events } = record;
    let recipe = &header.recipe;
    let mut run = Run { recipe, task: recipe.task(0), world, log: Journal::new(events, world) };

    if !run.log.skip_to_stop() {
        let (Ok(halt) | Err(halt)) = run.trials().await;
        let chosen = stop::choose(recipe.strategy, &run.state().trials);
        run.log.note(Path::new("stop"), Happening::Stopped { halt, chosen }).await;
    }
    run.task = recipe.task_with(&run.state().self_tests);
    run.grade_replaced_answers().await;
    run.check_hidden().await;
    run.notice_after_hidden().await;
    run.log.note(Path::new("end"), Happening::Finished).await;

    let events = run.log.into_events();
    Record { header, events }
}

/// One check of one answer, outside any loop, with the task and the judge of a resolved `recipe`.
pub async fn check<W: World>(recipe: &Recipe, answer: String, check: &Check, world: &W) -> Verdict {
    let mut run = Run { recipe, task: recipe.task(0), world, log: Journal::new(Vec::new(), world) };
    if let Err(cause) = check.rule() {
        return Verdict::error(cause);
    }
    let verdict = run.check(Path::new("check"), &Attempt::new(answer), check).await;
    verdict.unwrap_or_else(|halt| {
        Verdict::error(halt.error.unwrap_or_else(|| Message::new("reply.cancelled")))
    })
}

struct Run<'a, W> {
    recipe: &'a Recipe,
    task: Task,
    world: &'a W,
    log: Journal<'a, W>,
}

impl<W: World> Run<'_, W> {
    /// The loop. `Ok` is a stop rule; `Err` is an error, a budget or the person cutting in.
    async fn trials(&mut self) -> Result<Halt, Halt> {
        self.lint_checks().await?;
        loop {
            let trial = self.start_trial().await?;
            let attempt = self.act(&trial).await?;
            if attempt.complete {
                self.evaluate(&trial, &attempt).await?;
            }
            if let Some(reason) = self.stop_rule()
                && !self.hand_over(&trial, reason).await?
            {
                return Ok(reason.into());
            }
            if attempt.complete && self.recipe.strategy.reflects() {
                let lesson = self.reflect(&trial, &attempt).await?;
                self.remember(&trial, lesson).await?;
            }
            self.take_hint(&trial).await?;
        }
    }

    async fn start_trial(&mut self) -> Result<Path, Halt> {
        let trial = Path::of_trial(self.state().trials.len() as u32 + 1);
        self.admit(&trial)?;
        let parent = strategy::parent(self.recipe, &self.state().trials);
        self.log.note(trial.clone(), Happening::TrialStarted { parent }).await;
        if self.state().trials.len() == 1 {
            self.recall(&trial).await;
            self.write_tests(&trial).await?;
        }
        Ok(trial)
    }

    fn state(&self) -> &RunState {
        self.log.state()
    }
}
