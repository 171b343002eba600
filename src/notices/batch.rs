//! One notice for all the files that were dropped or chosen together.

use leptos::prelude::*;
use reflexion_core::text::{self, Message};

use super::state::Notices;

/// How the files have fared.
pub struct Batch {
    imported: Vec<String>,
    refused: Vec<(String, Message)>,
    /// "Nothing has changed" is said only of a file that came alone.
    is_alone: bool,
}

impl Batch {
    pub fn of(files: usize) -> Self {
        Self { imported: Vec::new(), refused: Vec::new(), is_alone: files == 1 }
    }

    pub fn note(&mut self, name: String, outcome: Result<(), Message>) {
        match outcome {
            Ok(()) => self.imported.push(name),
            Err(cause) => self.refused.push((name, cause)),
        }
    }

    /// `instead` takes the place of the names of those that came in.
    pub fn report(self, notices: Notices, instead: Option<Message>) {
        let Self { imported, refused, is_alone } = self;
        let done = match &imported[..] {
            [] => None,
            _ if instead.is_some() => instead,
            [name] => Some(Message::new("import.done").with("name", name)),
            all if all.len() > 5 => Some(Message::new("import.many").with("count", all.len())),
            all => Some(Message::new("import.all").with_arg("names", text::all_of(all))),
        };
        // A file that came in only partly has said so itself.
        let warned = notices.toast.get_untracked().filter(|toast| toast.is_error && !is_alone);
        let warned = warned.map(|toast| toast.message).filter(|said| said.code == "rescue.partly");
        if refused.is_empty() && warned.is_none() {
            return done.into_iter().for_each(|done| notices.say(done));
        }
        let refusal = |(name, cause)| {
            let said =
                if is_alone { Message::new("import.refused") } else { Message::new("import.left") };
            said.with("name", name).with_message("cause", cause)
        };
        let lines = done.into_iter().chain(warned).chain(refused.into_iter().map(refusal));
        notices.error(Message::new("import.problems").with_arg("problems", text::lines(lines)));
    }
}
