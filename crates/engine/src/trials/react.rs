//! ReAct (Yao et al. 2022): a thought, an action and an observation, until the world says stop.

use std::sync::Arc;

use super::compose::around;
use super::{Run, World};
use reflexion_core::recipe::Dial;
use reflexion_core::recipe::prompts::Prompt;
use reflexion_core::record::*;
use reflexion_core::text::{self, Message};
use reflexion_core::worlds::documents::Query;
use reflexion_core::worlds::household::{self, Episode};
use reflexion_core::worlds::react::{self, Inquiry, Turn};

/// In a household answer, which is its commands, this stands for a reply that had none.
const NO_ACTION: &str = "?";

/// The article that is open, and the look-ups made in it since.
#[derive(Default)]
struct Desk {
    title: Option<String>,
    keywords: Vec<String>,
    answer: Option<String>,
}

impl<W: World> Run<'_, W> {
    pub(super) async fn react(
        &mut self,
        trial: &Path,
        briefing: &ChatMessage,
    ) -> Result<Attempt, Halt> {
        let (mut episode, mut desk) = (self.task.chore().map(Episode::new), Desk::default());
        let mut messages = match &episode {
            Some(episode) => {
                let room = Arc::new(episode.room());
                self.log.note(trial.join("room"), Happening::Entered { room }).await;
                around(briefing, self.recipe, Prompt::Household, &[("room", episode.opening())])
            }
            None => around(briefing, self.recipe, Prompt::React, &[]),
        };
        let limit = self.recipe.dial(Dial::MaxSteps);
        let mut moves = Vec::new();
        let complete = loop {
            let is_over = match &episode {
                Some(episode) => episode.ending().is_some(),
                None => desk.answer.is_some() || moves.len() >= limit as usize,
            };
            if is_over {
                break true;
            }
            let path = trial.join("move").join(moves.len() + 1);
            let reply = self
                .call(path.join("call/1"), Role::Actor, self.actor_request(messages.clone()))
                .await?;
            let Turn { thought, action, is_closed } =
                react::read(&react::in_protocol(&reply.text, self.recipe.language), &|line| {
                    match episode {
                        Some(_) => household::is_command(line),
                        None => Inquiry::read(line).is_some(),
                    }
                });
            if reply.ending != Ending::Complete && !is_closed {
                break false;
            }
            let turn = Arc::new(match &mut episode {
                Some(episode) => episode.act(thought, action),
                None => self.inquire(&path, &mut desk, thought, action).await?,
            });
            self.log.note(path, Happening::Moved { turn: turn.clone() }).await;
            // Some servers refuse an empty turn.
            let said =
                Some(react::written(&turn.thought, &turn.action)).filter(|text| !text.is_empty());
            messages.push(ChatMessage::new(Speaker::Assistant, said.unwrap_or(NO_ACTION.into())));
            messages.push(ChatMessage::new(Speaker::User, react::observed(&turn.observation)));
            moves.push(turn);
        };

        let commands = moves.iter().map(|turn| turn.action.lines().next().unwrap_or(NO_ACTION));
        let answer = episode.map(|_| commands.collect::<Vec<_>>().join("\n")).or(desk.answer);
        let told = moves.iter().map(|turn| {
            format!(
                "{}\n{}",
                react::written(&turn.thought, &turn.action),
                react::observed(&turn.observation)
            )
        });
        let ran_out = Message::new("react.out-of-steps").with("count", limit);
        Ok(Attempt {
            thoughts: told.collect::<Vec<_>>().join("\n"),
            complete,
            gave_none: (complete && answer.is_none()).then_some(ran_out),
            ..Attempt::new(answer.unwrap_or_default())
        })
    }

    async fn inquire(
        &mut self,
        path: &Path,
        desk: &mut Desk,
        thought: String,
        action: String,
    ) -> Result<Move, Halt> {
        let path = path.join("search");
        let result = match (Inquiry::read(&action), desk.title.clone()) {
            (None, _) => Err(Message::new("desk.malformed")),
            (Some(Inquiry::Finish(answer)), _) => {
                desk.answer = Some(answer.to_owned());
                Ok(Message::new("desk.finished"))
            }
            (Some(Inquiry::Search(words)), _) => {
                desk.open(&*self.search(path, Query::Search(words)).await?)
            }
            (Some(Inquiry::Lookup(_)), None) => Err(Message::new("desk.none-open")),
            (Some(Inquiry::Lookup(keyword)), Some(title)) => {
                let found = self.search(path, Query::Lookup { title: &title, keyword }).await?;
                desk.next_match(&found).map_err(|none| none.with("title", title))
            }
        };
        let refused = result.is_err();
        let (Ok(observation) | Err(observation)) = result;
        Ok(Move { thought, action, observation: observation.to_string(), refused, room: None })
    }
}

impl Desk {
    fn open(&mut self, Search { query, passages }: &Search) -> Result<Message, Message> {
        let (best, others) = passages
            .split_first()
            .ok_or_else(|| Message::new("desk.nothing").with("query", query))?;
        (self.title, self.keywords) = (Some(best.title.clone()), Vec::new());
        let others: Vec<_> = others.iter().map(|other| &other.title).collect();
        let message = match others.is_empty() {
            true => Message::new("desk.found"),
            false => Message::new("desk.found-more").with_arg("others", text::all_of(&others)),
        };
        Ok(message.with("title", &best.title).with("text", &best.text))
    }

    /// The same keyword again gives the next sentence.
    fn next_match(&mut self, Search { query, passages }: &Search) -> Result<Message, Message> {
        let keyword = query.to_lowercase();
        let seen = self.keywords.iter().filter(|earlier| **earlier == keyword).count();
        self.keywords.push(keyword);
        let none = if passages.is_empty() {
            Message::new("desk.no-match")
        } else {
            Message::new("desk.no-more")
        };
        let found = passages.get(seen).ok_or_else(|| none.with("query", query))?;
        Ok(Message::new("desk.match")
            .with("n", seen + 1)
            .with("count", passages.len())
            .with("text", &found.text))
    }
}
