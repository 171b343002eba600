//! The person in the loop: hints between trials, and taking over when the loop is stuck.

use super::{Person, Run, World};
use reflexion_core::record::{Advice, Halt, Happening, Next, Path, StopReason};
use reflexion_core::text::Message;

impl<W: World> Run<'_, W> {
    /// Whether the person, offered the run when it would stop for `reason`, has it go on.
    pub(super) async fn hand_over(
        &mut self,
        trial: &Path,
        reason: StopReason,
    ) -> Result<bool, Halt> {
        let has_trials_left = self.state().trials.len() < self.recipe.trial_limit() as usize;
        let wanted = reason == StopReason::Repeated && has_trials_left;
        let advice = if wanted { self.consult(trial, true, true).await? } else { None };
        Ok(advice.is_some_and(|advice| advice.next != Next::Stop))
    }

    /// Waits for a hint if the recipe asks for them, or takes in the one that a fork has added.
    pub(super) async fn take_hint(&mut self, trial: &Path) -> Result<(), Halt> {
        let consulted = self.state().trials.last().is_some_and(|last| last.consultation.is_some());
        self.consult(trial, false, self.recipe.ask_for_hints && !consulted).await.map(drop)
    }

    /// Whether the person has chosen to make the current attempt.
    pub(super) fn is_taken_over(&self) -> bool {
        let before = self.state().trials.iter().rev().nth(1);
        before.and_then(|trial| trial.advice()).is_some_and(|advice| advice.next == Next::TakeOver)
    }

    async fn consult(
        &mut self,
        trial: &Path,
        stuck: bool,
        wanted: bool,
    ) -> Result<Option<Advice>, Halt> {
        let path = trial.join("advice");
        match self.log.replay(&path) {
            Some(Happening::Advised { advice }) => return Ok(Some(advice)),
            Some(_) => {}
            None if !wanted || self.world.person().is_none() => return Ok(None),
            None => {
                self.admit(&path)?;
                self.log.append(path.clone(), Happening::Consulted { stuck }).await;
            }
        }
        let advice = self.hear_person().await?;
        self.log.append(path, Happening::Advised { advice: advice.clone() }).await;
        Ok(Some(advice))
    }

    pub(super) async fn hear_person(&mut self) -> Result<Advice, Halt> {
        let absent = || Halt::error(Message::new("run.no-person"));
        let (person, asked) = (self.world.person().ok_or_else(absent)?, self.log.now());
        let said = self.unless_stopped(person.answer()).await;
        self.log.rewind_to(asked);
        said
    }
}
