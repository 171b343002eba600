//! ReAct in documents: search for an article, look up a word in it, and finish with an answer.

use super::documents::Query;
use super::environment::Environment;
use super::react::Inquiry;
use crate::record::{Move, Search};
use crate::text::{self, Message};

#[derive(Default)]
pub(super) struct Desk {
    max_moves: u32,
    moves: u32,
    /// The article that is open, and the look-ups made in it since.
    title: Option<String>,
    keywords: Vec<String>,
    answer: Option<String>,
}

impl Environment for Desk {
    fn is_action(&self, line: &str) -> bool {
        Inquiry::read(line).is_some()
    }

    fn query<'a>(&'a self, action: &'a str) -> Option<Query<'a>> {
        match Inquiry::read(action)? {
            Inquiry::Search(words) => Some(Query::Search(words)),
            Inquiry::Lookup(keyword) => {
                Some(Query::Lookup { title: self.title.as_ref()?, keyword })
            }
            Inquiry::Finish(_) => None,
        }
    }

    fn act(&mut self, thought: String, action: String, found: &Search) -> Move {
        self.moves += 1;
        let result = match (Inquiry::read(&action), self.title.clone()) {
            (None, _) => Err(Message::new("desk.malformed")),
            (Some(Inquiry::Finish(answer)), _) => {
                self.answer = Some(answer.to_owned());
                Ok(Message::new("desk.finished"))
            }
            (Some(Inquiry::Search(_)), _) => self.open(found),
            (Some(Inquiry::Lookup(_)), None) => Err(Message::new("desk.none-open")),
            (Some(Inquiry::Lookup(_)), Some(title)) => {
                self.next_match(found).map_err(|none| none.with("title", title))
            }
        };
        let refused = result.is_err();
        let (Ok(observation) | Err(observation)) = result;
        Move { thought, action, observation: observation.to_string(), refused, room: None }
    }

    fn is_over(&self) -> bool {
        self.answer.is_some() || self.moves >= self.max_moves
    }

    fn answer(&self) -> Result<String, Message> {
        let ran_out = || Message::new("react.out-of-steps").with("count", self.max_moves);
        self.answer.clone().ok_or_else(ran_out)
    }
}

impl Desk {
    pub fn new(max_moves: u32) -> Self {
        Self { max_moves, ..Self::default() }
    }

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
