//! The loop of Shinn et al., "Reflexion" (2023): try, check, reflect, remember, try again.

mod actor;
mod calls;
mod compose;
mod evaluator;
mod history;
mod journal;
mod judge;
mod memory;
mod person;
mod pitfalls;
mod planner;
mod react;
mod reflector;
mod researcher;
#[cfg(any(test, feature = "scripted"))]
pub mod scripted;
mod search;
mod tester;
#[cfg(test)]
mod tests;
mod world;

pub use compose::layout;
use journal::{Journal, Log};
pub use world::{Checker, Model, Person, Watcher, World};

use crate::templates;
use reflexion_core::recipe::{Check, Problem, Recipe, Task, template};
use reflexion_core::record::{
    Attempt, Halt, Happening, Path, Record, RunState, StopReason, Verdict, stop,
};
use reflexion_core::text::Message;

/// Runs `record` to its end. Whatever it already holds is reused and never done again, so the
/// same call starts a run, resumes one and continues a branch.
pub async fn run<W: World>(record: Record, world: &W) -> Record {
    if record.is_finished() {
        return record;
    }
    let task = task_of(&record);
    let Record { header, events } = record;
    let recipe = &header.recipe;
    let mut log = Log::new(events, world.clock());
    let mut run = Run::new(recipe, world, Journal::new(&mut log, world));
    let filled = task.map(|task| run.task = task);

    if !run.log.skip_to_stop() {
        let (Ok(halt) | Err(halt)) = match filled {
            Ok(()) => run.trials().await,
            Err(problem) => Err(Halt::error(problem.placed())),
        };
        let chosen = stop::choose(recipe.strategy, &run.state().trials);
        run.log.note(Path::new("stop"), Happening::Stopped { halt, chosen }).await;
    }
    run.take_in_tests();
    run.grade_replaced_answers().await;
    run.check_hidden().await;
    run.notice_after_hidden().await;
    run.log.note(Path::new("end"), Happening::Finished).await;

    Record { header, events: log.events }
}

fn task_of(record: &Record) -> Result<Task, Problem> {
    let recipe = &record.header.recipe;
    match record.took_tags_for_text() {
        true => recipe.task_by(0, &|_, text, vars| Ok(template::fill_from(text, vars))),
        false => templates::task(recipe, 0),
    }
}

/// One check of one answer, outside any loop, with the task and the judge of a resolved `recipe`.
pub async fn check<W: World>(recipe: &Recipe, answer: String, check: &Check, world: &W) -> Verdict {
    let mut log = Log::new(Vec::new(), world.clock());
    let mut run = Run::new(recipe, world, Journal::new(&mut log, world));
    if let Err(cause) = check.rule() {
        return Verdict::error(cause);
    }
    match templates::task(recipe, 0) {
        Ok(task) => run.task = task,
        Err(problem) => return Verdict::error(problem.placed()),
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
    /// For the loop of a plan's step: the trial that made the plan, and the step.
    within: Option<(u32, u32)>,
}

impl<'a, W: World> Run<'a, W> {
    fn new(recipe: &'a Recipe, world: &'a W, log: Journal<'a, W>) -> Self {
        Self { recipe, task: recipe.task(0), world, log, within: None }
    }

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
        let trial = self.path_of(self.state().trials.len() as u32 + 1);
        self.admit(&trial)?;
        let parent = self.recipe.strategy.parent(&history::past(self.recipe, &self.state().trials));
        self.log.note(trial.clone(), Happening::TrialStarted { parent }).await;
        self.recall(&trial).await;
        if self.state().trials.len() == 1 {
            self.write_tests(&trial).await?;
        }
        Ok(trial)
    }

    fn path_of(&self, trial: u32) -> Path {
        match self.within {
            Some((outer, step)) => {
                Path::of_trial(outer).join("step").join(step).join(Path::of_trial(trial))
            }
            None => Path::of_trial(trial),
        }
    }

    /// Of this loop.
    fn state(&self) -> &RunState {
        let whole = self.log.state();
        self.within.and_then(|(trial, step)| whole.step_run(trial, step)).unwrap_or(whole)
    }
}

impl<W: World> Run<'_, W> {
    fn stop_rule(&self) -> Option<StopReason> {
        let rule = stop::rule(self.recipe, &self.state().trials)?;
        Some(if self.is_stopped() { StopReason::Stopped } else { rule })
    }
}
