//! The reflector turns a failed attempt into a lesson.

use super::compose::{compose, joined, present};
use super::{Run, World, history, search};
use reflexion_core::recipe::prompts::Prompt;
use reflexion_core::recipe::{Actor, Task};
use reflexion_core::record::*;
use reflexion_core::text::Message;
use reflexion_core::worlds;

impl<W: World> Run<'_, W> {
    pub(super) async fn reflect(
        &mut self,
        trial: &Path,
        attempt: &Attempt,
    ) -> Result<String, Halt> {
        let informed = self.state().trials.last().filter(|_| !self.recipe.strategy.is_blind());
        let parts = present([
            ("task", Some(self.whole_task(&self.task))),
            (
                "attempt",
                Some(match self.recipe.actor {
                    // Its moves hold its answer.
                    Actor::React if !attempt.edited => attempt.thoughts.clone(),
                    _ => joined(&attempt.thoughts, &attempt.answer),
                }),
            ),
            ("failures", informed.and_then(history::failures)),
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

    /// All that the actor was told of its task, for a role that looks back on the attempt.
    pub(super) fn whole_task(&self, task: &Task) -> String {
        let given =
            self.state().trials.iter().take(1).flat_map(|trial| trial.work.searches_in("given"));
        let given: Vec<_> = given.flat_map(|search| search.passages.clone()).collect();
        let given = if given.is_empty() { String::new() } else { search::listed(&given) };
        let opening = worlds::enter(self.recipe.venue(task)).opening();
        let pieces = [task.system.clone(), given, self.asked(task)].into_iter().chain(opening);
        pieces.filter(|piece| !piece.is_empty()).collect::<Vec<_>>().join("\n\n")
    }

    /// The prompt, after a transcript of the turns that led up to it.
    pub(super) fn asked(&self, task: &Task) -> String {
        let language = self.recipe.language;
        let lines: Vec<_> =
            task.earlier_turns().iter().map(|it| it.line().said_in(language)).collect();
        if lines.is_empty() {
            return task.prompt.clone();
        }
        let transcript = Message::new("turns.transcript").with("turns", lines.join("\n"));
        transcript.with("prompt", &task.prompt).said_in(language)
    }

    /// Half a lesson could mislead, so an incomplete one is asked for once more and then is an error.
    pub(super) async fn ask_reflector(
        &mut self,
        path: &Path,
        role: Role,
        message: ChatMessage,
    ) -> Result<String, Halt> {
        let request = self.request(&self.recipe.roles.reflector, vec![message]);
        let mut ending = Ending::Complete;
        for ask in 1..=2 {
            let reply = self.call(path.join("call").join(ask), role, request.clone()).await?;
            if reply.ending == Ending::Complete && !reply.text.trim().is_empty() {
                return Ok(reply.text.trim().to_owned());
            }
            ending = reply.ending;
        }
        let is_capped = request.max_tokens.or(request.max_answer_tokens).is_some();
        Err(Halt::error(Message::new(match ending {
            Ending::Length if is_capped => "run.reflection-incomplete",
            Ending::Length => "run.reflection-too-long",
            Ending::Filtered => "run.reflection-filtered",
            _ => "run.reflection-missing",
        })))
    }
}
