//! Files that are dropped on the page or chosen: each goes to the reader of its kind.

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion::browser::files::{self, Imported, Kind};
use reflexion::text::Message;

use super::{App, Incoming, Route};

impl App {
    pub fn import(self, files: Vec<web_sys::File>) {
        let (documents, files): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|file| self.is_document(&file.name()));
        if !documents.is_empty() {
            self.add_documents(self.editor_in_view(), documents);
        }
        spawn_local(async move {
            let mut refusals = Vec::new();
            for file in self.take_hand_ins(files).await {
                let about = |code| Message::new(code).with("name", file.name());
                match self.take_in(&file).await {
                    Ok(true) => self.notices.say(about("import.done")),
                    Ok(false) => {}
                    Err(cause) => refusals
                        .push(about("import.refused").with_message("cause", cause).to_string()),
                }
            }
            if !refusals.is_empty() {
                self.notices
                    .error(Message::new("import.problems").with("problems", refusals.join("\n")));
            }
        });
    }

    /// Gives whether that was all. Cases wait in their dialog, and a new setup offers its own undo.
    async fn take_in(self, file: &web_sys::File) -> Result<bool, Message> {
        let (name, comparing) = (file.name(), self.route.get_untracked() == Route::Compare);
        match files::kind(file, &name).await {
            Kind::Rescued => return self.take_back(file).await,
            Kind::Experiment => {
                self.comparison.import(file).await?;
                self.go_to(Route::Compare);
                return Ok(false);
            }
            Kind::Cases => {}
            Kind::Unknown if comparing => {}
            Kind::Unknown | Kind::RecipeOrRun => {
                return Ok(match files::import(file).await? {
                    Imported::Recipe { document, .. } if comparing => {
                        self.setup.adopt(document, true);
                        false
                    }
                    imported => {
                        self.adopt(imported).await;
                        true
                    }
                });
            }
        }
        self.setup.incoming.set(Some(Incoming {
            file: file.clone().into(),
            name,
            pasted: String::new(),
        }));
        self.go_to(Route::Compare);
        Ok(false)
    }
}
