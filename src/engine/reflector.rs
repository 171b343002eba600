//! The reflector turns a failed attempt into a lesson.

use super::compose::{compose, joined, present};
use super::{Run, World, strategy};
use crate::recipe::prompts::Prompt;
use crate::record::*;
use crate::text::Message;

impl<W: World> Run<'_, W> {
    pub(super) async fn reflect(
        &mut self,
        trial: &Path,
        attempt: &Attempt,
    ) -> Result<String, Halt> {
        let informed = self.state().trials.last().filter(|_| !self.recipe.strategy.is_blind());
        let parts = present([
            ("task", Some(joined(&self.task.system, &self.task.prompt))),
            ("attempt", Some(joined(&attempt.thoughts, &attempt.answer))),
            ("failures", informed.and_then(strategy::failures)),
        ]);
        let message = compose(self.recipe, Prompt::Reflector, &parts);
        let lesson = self.ask_reflector(&trial.join("reflector"), Role::Reflector, message).await?;
        self.notice_after_lesson(trial, &lesson).await;
        let reflected = Happening::Reflected { lesson: lesson.clone(), edited: false };
        match self.log.note(trial.join("lesson"), reflected).await {
            Happening::Reflected { lesson: recorded, .. } => Ok(recorded),
            _ => Ok(lesson),
        }
    }

    /// Half a lesson could mislead, so an incomplete one is asked for once more and then is an error.
    pub(super) async fn ask_reflector(
        &mut self,
        path: &Path,
        role: Role,
        message: ChatMessage,
    ) -> Result<String, Halt> {
        let request = self.request(&self.recipe.roles.reflector, vec![message]);
        for ask in 1..=2 {
            let reply = self.call(path.join("call").join(ask), role, request.clone()).await?;
            if reply.ending == Ending::Complete && !reply.text.trim().is_empty() {
                return Ok(reply.text.trim().to_owned());
            }
        }
        Err(Halt::error(Message::new("run.reflection-incomplete")))
    }
}
