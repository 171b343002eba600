//! Files that are dropped on the page or chosen: each goes to the reader of its kind.

use std::cell::RefCell;
use std::collections::VecDeque;

use crate::browser::files::{self, Imported, Kind};
use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_core::text::{self, Message};
use web_sys::File;

use super::{App, Incoming, Route};

thread_local! {
    /// Files of cases that wait for the dialog, which shows one at a time.
    static WAITING: RefCell<VecDeque<File>> = RefCell::default();
}

/// How the files of one drop have fared.
#[derive(Default)]
pub(super) struct Batch {
    imported: Vec<String>,
    refused: Vec<(String, Message)>,
}

impl Batch {
    pub(super) fn note(&mut self, name: String, outcome: Result<(), Message>) {
        match outcome {
            Ok(()) => self.imported.push(name),
            Err(cause) => self.refused.push((name, cause)),
        }
    }
}

impl App {
    /// Recipes come first, since documents and cases are for the recipe that is open then.
    pub fn import(self, files: Vec<File>) {
        spawn_local(async move {
            let (is_alone, mut batch) = (files.len() == 1, Batch::default());
            let comparing = self.route.get_untracked() == Route::Compare;
            let (mut texts, mut tables, mut has_news) = (Vec::new(), Vec::new(), false);
            for file in self.take_hand_ins(files).await {
                match files::kind(&file, &file.name()).await {
                    Kind::Cases => tables.push(file),
                    Kind::Text => texts.push(file),
                    Kind::Unknown if comparing => tables.push(file),
                    kind => match self.take_in(&file, kind, comparing, is_alone).await {
                        Ok(false) if is_alone => {}
                        outcome => {
                            has_news = true;
                            batch.note(file.name(), outcome.map(drop));
                        }
                    },
                }
            }

            let mut documents = None;
            if self.wants_documents() && !texts.is_empty() {
                let (count, outcomes) = self.read_documents(self.editor_in_view(), texts).await;
                outcomes.into_iter().for_each(|(name, outcome)| batch.note(name, outcome));
                documents = Some(Message::new("sources.added").with("count", count));
            } else if comparing {
                tables.append(&mut texts);
            } else {
                texts
                    .iter()
                    .for_each(|file| batch.note(file.name(), Err(Message::new("import.text"))));
            }
            self.report(batch, documents.filter(|_| !has_news), is_alone);
            if !tables.is_empty() {
                WAITING.with_borrow_mut(|waiting| waiting.extend(tables));
                if !comparing || self.setup.incoming.read_untracked().is_none() {
                    self.next_cases();
                }
                self.go_to(Route::Compare);
            }
        });
    }

    /// Gives the dialog for cases the next file that waits, or closes it.
    pub fn next_cases(self) {
        let next = WAITING.with_borrow_mut(VecDeque::pop_front);
        let incoming =
            |file: File| Incoming { name: file.name(), file: file.into(), pasted: String::new() };
        self.setup.incoming.set(next.map(incoming));
    }

    pub fn waiting_cases(self) -> Vec<String> {
        WAITING.with_borrow(|waiting| waiting.iter().map(File::name).collect())
    }

    /// "Nothing has changed" is said only of a file that came alone.
    pub(super) fn report(
        self,
        Batch { imported, refused }: Batch,
        instead: Option<Message>,
        is_alone: bool,
    ) {
        let done = match &imported[..] {
            [] => None,
            _ if instead.is_some() => instead,
            [name] => Some(Message::new("import.done").with("name", name)),
            all if all.len() > 5 => Some(Message::new("import.many").with("count", all.len())),
            all => Some(Message::new("import.all").with_arg("names", text::all_of(all))),
        };
        // A file that came in only partly has said so itself.
        let warned = self.notices.toast.get_untracked().filter(|toast| toast.is_error && !is_alone);
        let warned = warned.map(|toast| toast.message).filter(|said| said.code == "rescue.partly");
        if refused.is_empty() && warned.is_none() {
            return done.into_iter().for_each(|done| self.notices.say(done));
        }
        let refusal = |(name, cause)| {
            let said =
                if is_alone { Message::new("import.refused") } else { Message::new("import.left") };
            said.with("name", name).with_message("cause", cause)
        };
        let lines = done.into_iter().chain(warned).chain(refused.into_iter().map(refusal));
        self.notices
            .error(Message::new("import.problems").with_arg("problems", text::lines(lines)));
    }

    /// Gives whether that is still to be said. A new setup offers its own undo.
    async fn take_in(
        self,
        file: &File,
        kind: Kind,
        comparing: bool,
        is_alone: bool,
    ) -> Result<bool, Message> {
        match kind {
            Kind::Rescued => self.take_back(file).await,
            Kind::Experiment => {
                self.comparison.import(file).await?;
                self.go_to(Route::Compare);
                Ok(false)
            }
            _ => match files::import(file).await? {
                // One that the next file displaces is kept as a draft.
                Imported::Recipe { document, .. } if comparing && !document.is_null() => {
                    self.setup.adopt(document, is_alone);
                    Ok(false)
                }
                imported => {
                    self.adopt(imported).await;
                    Ok(true)
                }
            },
        }
    }
}
