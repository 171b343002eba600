//! One trial in the household, and the heuristics that end it.

use super::command::{Command, Verb};
use super::*;
use crate::recipe::Chore;
use crate::record::{Move, Search};
use crate::worlds::environment::Environment;
use crate::worlds::react::NO_ACTION;

/// One action may get the same observation this many times running, and no more.
const SAME_RESULTS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Done,
    GaveUp,
    Stuck,
    OutOfActions,
}

/// An action on a thing that was not held or not there.
#[derive(Clone, Debug, PartialEq)]
pub struct Slip {
    /// From 0.
    pub action: usize,
    pub observation: String,
}

pub struct Episode {
    chore: Chore,
    house: House,
    /// Each action, as it was understood or else as it was said, and what came of it.
    history: Vec<(Result<Command, String>, String)>,
    /// Each action as a line of the answer.
    said: Vec<String>,
    pub slips: Vec<Slip>,
}

/// The room as an agent knows it after `commands`, one a line.
pub fn room_after(chore: Chore, commands: &str) -> Room {
    Episode::replay(chore, commands).room()
}

impl Episode {
    pub fn new(chore: Chore) -> Self {
        let house = House::generate(chore);
        Self { chore, house, history: Vec::new(), said: Vec::new(), slips: Vec::new() }
    }

    /// After `commands`, one a line, as far as the episode lasts.
    pub fn replay(chore: Chore, commands: &str) -> Self {
        let mut episode = Self::new(chore);
        for line in commands.lines().map(str::trim).filter(|line| !line.is_empty()) {
            if episode.ending().is_none() {
                episode.act(String::new(), line.to_owned(), &Search::default());
            }
        }
        episode
    }

    pub fn room(&self) -> Room {
        self.house.seen()
    }

    pub fn actions(&self) -> usize {
        self.history.len()
    }

    pub fn ending(&self) -> Option<Ending> {
        let last = self.history.last()?;
        let running = self.history.iter().rev().take_while(|earlier| *earlier == last).count();
        [
            (Ending::Done, self.house.is_done()),
            (Ending::GaveUp, last.0.as_ref().is_ok_and(|command| command.verb == Verb::GiveUp)),
            (Ending::Stuck, running > SAME_RESULTS),
            (Ending::OutOfActions, self.actions() >= self.chore.actions as usize),
        ]
        .into_iter()
        .find_map(|(ending, holds)| holds.then_some(ending))
    }
}

impl Environment for Episode {
    fn opening(&self) -> Option<String> {
        Some(self.house.opening().to_string())
    }

    fn entrance(&self) -> Option<Room> {
        Some(self.room())
    }

    fn is_action(&self, line: &str) -> bool {
        Command::read(line).is_some()
    }

    fn act(&mut self, thought: String, action: String, _: &Search) -> Move {
        self.said.push(action.lines().next().unwrap_or(NO_ACTION).to_owned());
        let command =
            Command::read(&action).ok_or_else(|| action.trim_matches(['?', ' ']).to_lowercase());
        let result = match &command {
            Ok(command) => self.house.obey(command),
            Err(_) => Err(Message::new("room.malformed").into()),
        };
        let mut observation =
            result.as_ref().unwrap_or_else(|refusal| &refusal.message).to_string();
        if result.as_ref().is_err_and(|refusal| refusal.hallucinated) {
            self.slips.push(Slip { action: self.history.len(), observation: observation.clone() });
        }
        self.history.push((command, observation.clone()));
        let room = self.room();
        let more = match self.ending() {
            Some(Ending::Done) => Some(Message::new("room.done")),
            None if self.chore.hints => {
                Some(Message::new("room.choices").with("choices", room.choices.join("; ")))
            }
            _ => None,
        };
        observation.extend(more.map(|more| format!(" {more}")));
        Move { thought, action, observation, refused: result.is_err(), room: Some(room.into()) }
    }

    fn is_over(&self) -> bool {
        self.ending().is_some()
    }

    /// Its commands, which the check plays again.
    fn answer(&self) -> Result<String, Message> {
        Ok(self.said.join("\n"))
    }
}
