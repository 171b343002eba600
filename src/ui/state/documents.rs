//! Adding the person's files to a recipe's sources.

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion::browser::files;
use reflexion::editing;
use reflexion::files::articles;
use reflexion::recipe::{Named, Place, SourceKind};
use reflexion::text::{self, Message};
use serde_json::json;
use web_sys::File;

use super::{App, Editor, Route};

impl App {
    pub(super) fn editor_in_view(self) -> Editor {
        if self.route.get_untracked() == Route::Compare { self.setup.editor } else { self.editor }
    }

    /// Whether a file that was dropped on the page is for the sources. Text may also be a recipe or cases.
    pub(super) fn is_document(self, name: &str) -> bool {
        let recipe = self.editor_in_view().recipe.read_untracked();
        let is_in_view = [Route::Playground, Route::Compare].contains(&self.route.get_untracked());
        match name.to_ascii_lowercase().rsplit('.').next() {
            Some("md" | "markdown") => is_in_view && recipe.uses_sources(),
            Some("txt") => is_in_view && recipe.sources.kind == SourceKind::Own,
            _ => false,
        }
    }

    /// A file that is refused holds back no other.
    pub fn add_documents(self, editor: Editor, chosen: Vec<File>) {
        spawn_local(async move {
            let mut read = Vec::new();
            for file in chosen {
                read.push((file.name(), files::bytes(&file).await));
            }
            if untrack(|| editor.yaml_error()).is_some() {
                return self.notices.error(Message::new("yaml.locked"));
            }
            let mut documents = editor.recipe.read_untracked().sources.documents.to_vec();
            let before = documents.len();
            let mut refusals = Vec::new();
            for (name, bytes) in read {
                let added = bytes.and_then(|bytes| articles::add(&mut documents, &name, &bytes));
                let refusal = |cause| {
                    Message::new("import.refused").with("name", &name).with_message("cause", cause)
                };
                refusals.extend(added.err().map(refusal));
            }
            let count = documents.len() - before;
            if count > 0 {
                editor.edit(|document| {
                    editing::set(
                        document,
                        &Place::at("/sources/kind"),
                        Some(SourceKind::Own.name().into()),
                    );
                    editing::set(
                        document,
                        &Place::at("/sources/documents"),
                        Some(json!(documents)),
                    );
                });
            }
            if !refusals.is_empty() {
                self.notices.error(
                    Message::new("import.problems")
                        .with_arg("problems", text::lines(refusals.into_iter())),
                );
            } else {
                self.notices.say(Message::new("sources.added").with("count", count));
            }
        });
    }
}
