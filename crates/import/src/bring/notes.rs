//! What the person is told of what they brought.

use reflexion_core::text::{self, Arg, Message};

use super::secrets::Secrets;

/// In one note.
const MAX_NAMES: usize = 60;

/// Each note once, with all the names that it was given.
#[derive(Default)]
pub struct Notes(Vec<(Message, Vec<String>)>);

impl Notes {
    pub fn add(&mut self, note: Message) {
        self.names_of(note);
    }

    /// Adds `name` to the `{names}` of `note`.
    pub fn name(&mut self, note: Message, name: &str) {
        let names = self.names_of(note);
        if names.len() <= MAX_NAMES && names.iter().all(|known| known != name) {
            names.push(name.to_owned());
        }
    }

    /// Something that is not carried over, and decides no verdict.
    pub fn left(&mut self, name: &str) {
        self.name(Message::new("bring.left"), name);
    }

    /// A key or an endpoint, by the name of the place where it stood.
    pub fn private(&mut self, name: &str) {
        self.name(Message::new("bring.private"), name);
    }

    fn names_of(&mut self, note: Message) -> &mut Vec<String> {
        let at = self.0.iter().position(|(known, _)| *known == note).unwrap_or_else(|| {
            self.0.push((note, Vec::new()));
            self.0.len() - 1
        });
        &mut self.0[at].1
    }

    /// What keeps it from running comes first.
    pub fn finish(mut self, missing: &[String], secrets: &Secrets) -> Vec<Message> {
        missing.iter().for_each(|path| self.name(Message::new("bring.missing"), path));
        let urgent = ["bring.missing", "bring.unsupported", "bring.unfinished"];
        self.0.sort_by_key(|(note, _)| {
            urgent.iter().position(|code| *code == note.code).unwrap_or(urgent.len())
        });
        let worded = |(note, names): (Message, Vec<String>)| match names.is_empty() {
            true => secrets.hidden_in(note),
            false => note.with_arg("names", listed(&names, secrets)),
        };
        self.0.into_iter().map(worded).collect()
    }
}

fn listed(names: &[String], secrets: &Secrets) -> Arg {
    let shown = |(at, name): (usize, &String)| match at {
        MAX_NAMES => "…".to_owned(),
        _ => text::excerpt(&secrets.hidden(name), 80),
    };
    text::all_of(&Vec::from_iter(names.iter().enumerate().map(shown)))
}
