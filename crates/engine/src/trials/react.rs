//! ReAct (Yao et al. 2022): a thought, an action and an observation, until the environment says stop.

use std::sync::Arc;

use reflexion_core::record::*;
use reflexion_core::worlds::{self, react};

use super::compose::{around, present};
use super::{Run, World};

impl<W: World> Run<'_, W> {
    pub(super) async fn react(
        &mut self,
        trial: &Path,
        briefing: &ChatMessage,
    ) -> Result<Attempt, Halt> {
        let venue = self.recipe.venue(&self.task);
        let mut environment = worlds::enter(venue);
        if let Some(room) = environment.entrance() {
            self.log.note(trial.join("room"), Happening::Entered { room: room.into() }).await;
        }
        let opening = present([("room", environment.opening())]);
        let mut messages = around(briefing, self.recipe, venue.prompt(), &opening);
        let mut story = Vec::new();

        while !environment.is_over() {
            let path = trial.join("move").join(story.len() + 1);
            let request = self.actor_request(messages.clone());
            let reply = self.call(path.join("call/1"), Role::Actor, request).await?;
            let said = react::in_protocol(&reply.text, self.recipe.language);
            let react::Turn { thought, action, is_closed } =
                react::read(&said, &|line| environment.is_action(line));
            if reply.ending != Ending::Complete && !is_closed {
                break;
            }
            let found = match environment.query(&action) {
                Some(query) => self.search(path.join("search"), query).await?,
                None => Arc::default(),
            };
            let turn = Arc::new(environment.act(thought, action, &found));
            self.log.note(path, Happening::Moved { turn: turn.clone() }).await;

            let said = react::written(&turn.thought, &turn.action);
            let observed = react::observed(&turn.observation);
            story.push(format!("{said}\n{observed}"));
            // Some servers refuse an empty turn.
            let said = if said.is_empty() { react::NO_ACTION } else { &said };
            messages.push(ChatMessage::new(Speaker::Assistant, said));
            messages.push(ChatMessage::new(Speaker::User, observed));
        }

        let (complete, answer) = (environment.is_over(), environment.answer());
        Ok(Attempt {
            thoughts: story.join("\n"),
            complete,
            gave_none: answer.clone().err().filter(|_| complete),
            ..Attempt::new(answer.unwrap_or_default())
        })
    }
}
