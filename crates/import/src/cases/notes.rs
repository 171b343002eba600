//! What the person is told about a file.

use reflexion_core::cases::Doubt;
use reflexion_core::text::{self, Arg, Message};

/// Keeps the first note of each kind and counts the rest, since every row may earn the same one.
#[derive(Default)]
pub struct Notes {
    said: Vec<(Message, usize)>,
    doubts: Vec<Doubt>,
    overruled: Vec<Doubt>,
}

impl Notes {
    pub fn new(overruled: &[Doubt]) -> Self {
        Self { overruled: overruled.to_vec(), ..Self::default() }
    }

    /// Asking also has the person offered the choice.
    pub(crate) fn is_overruled(&mut self, doubt: Doubt) -> bool {
        if !self.doubts.contains(&doubt) {
            self.doubts.push(doubt);
        }
        self.overruled.contains(&doubt)
    }

    pub fn add(&mut self, note: Message) {
        match self.said.iter_mut().find(|(first, _)| first.code == note.code) {
            Some((_, more)) => *more += 1,
            None => self.said.push((note, 0)),
        }
    }

    /// Adds `note` with its `{names}` filled in, unless there are none.
    pub(crate) fn add_naming(&mut self, note: Message, names: &[impl AsRef<str>]) {
        if !names.is_empty() {
            self.add(note.with_arg("names", listed(names)));
        }
    }

    pub fn finish(self) -> (Vec<Message>, Vec<Doubt>) {
        let counted = |(note, more)| match more {
            0 => note,
            _ => Message::new("cases.note.more").with_message("note", note).with("count", more),
        };
        (self.said.into_iter().map(counted).collect(), self.doubts)
    }
}

pub(crate) fn at_line(line: usize, problem: Message) -> Message {
    Message::new("cases.at").with("line", line).with_message("problem", problem)
}

/// A piece of the file, short enough to quote.
pub fn short(text: &str) -> String {
    text::excerpt(text.trim(), 60)
}

pub fn listed(names: &[impl AsRef<str>]) -> Arg {
    const MOST: usize = 20;
    let mut shown: Vec<_> = names.iter().take(MOST).map(|name| short(name.as_ref())).collect();
    if names.len() > MOST {
        shown.push("…".to_owned());
    }
    text::all_of(&shown)
}
