//! Adding the person's files to a recipe's sources.

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_browser::blobs;
use reflexion_core::recipe::{Named, Place, SourceKind, edits};
use reflexion_core::text::Message;
use reflexion_workbench::files::articles;
use serde_json::json;
use web_sys::File;

use super::dropped::Batch;
use super::{App, Editor, Route};

impl App {
    pub(super) fn editor_in_view(self) -> Editor {
        if self.route.get_untracked() == Route::Compare { self.setup.editor } else { self.editor }
    }

    /// Whether a text file that is dropped on the page now is for the sources.
    pub(super) fn wants_documents(self) -> bool {
        let recipe = self.editor_in_view().recipe.read_untracked();
        let is_in_view = [Route::Playground, Route::Compare].contains(&self.route.get_untracked());
        is_in_view && (recipe.uses_sources() || recipe.sources.kind == SourceKind::Own)
    }

    pub fn add_documents(self, editor: Editor, chosen: Vec<File>) {
        spawn_local(async move {
            let (is_alone, mut batch) = (chosen.len() == 1, Batch::default());
            let (count, outcomes) = self.read_documents(editor, chosen).await;
            outcomes.into_iter().for_each(|(name, outcome)| batch.note(name, outcome));
            self.report(batch, Some(Message::new("sources.added").with("count", count)), is_alone);
        });
    }

    /// Gives how many were new, and how each file fared. One that is refused holds back no other.
    pub(super) async fn read_documents(
        self,
        editor: Editor,
        chosen: Vec<File>,
    ) -> (usize, Vec<(String, Result<(), Message>)>) {
        let mut read = Vec::new();
        for file in chosen {
            read.push((file.name(), blobs::bytes(&file).await));
        }
        let is_locked = untrack(|| editor.yaml_error()).is_some();
        let mut documents = editor.recipe.read_untracked().sources.documents.to_vec();
        let before = documents.len();
        let add = |(name, bytes): (String, Result<Vec<u8>, Message>)| {
            let bytes = if is_locked { Err(Message::new("yaml.locked")) } else { bytes };
            let added = bytes.and_then(|bytes| articles::add(&mut documents, &name, &bytes));
            (name, added)
        };
        let outcomes = read.into_iter().map(add).collect();
        let count = documents.len() - before;
        if count > 0 {
            editor.edit(|document| {
                edits::set(
                    document,
                    &Place::at("/sources/kind"),
                    Some(SourceKind::Own.name().into()),
                );
                edits::set(document, &Place::at("/sources/documents"), Some(json!(documents)));
            });
        }
        (count, outcomes)
    }
}
