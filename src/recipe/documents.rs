//! Adding the person's files to a recipe's sources.

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_core::recipe::{Named, Place, SourceKind, edits};
use reflexion_core::text::Message;
use reflexion_workbench::files::articles;
use serde_json::json;
use web_sys::File;

use super::editor::Editor;
use crate::browser::workers::importer;
use crate::later::later;
use crate::notices::{Batch, Notices};

/// How many were new, and how each file fared.
type Outcomes = (usize, Vec<(String, Result<(), Message>)>);

pub fn add_documents(editor: Editor, chosen: Vec<File>, notices: Notices) {
    spawn_local(async move {
        let mut batch = Batch::of(chosen.len());
        let reading = later!(async read_documents(editor: Editor, chosen: Vec<File>) -> Outcomes);
        let Some((count, outcomes)) = notices.found(reading.await) else { return };
        outcomes.into_iter().for_each(|(name, outcome)| batch.note(name, outcome));
        batch.report(notices, Some(Message::new("sources.added").with("count", count)));
    });
}

/// One that is refused holds back no other.
pub async fn read_documents(editor: Editor, chosen: Vec<File>) -> Outcomes {
    let mut read = Vec::new();
    for file in chosen {
        read.push((file.name(), importer::text(&file).await));
    }
    let is_locked = untrack(|| editor.yaml_error()).is_some();
    let mut documents = editor.recipe.read_untracked().sources.documents.to_vec();
    let before = documents.len();
    let add = |(name, text): (String, Result<String, Message>)| {
        let text = if is_locked { Err(Message::new("yaml.locked")) } else { text };
        let added = text.and_then(|text| articles::add(&mut documents, &name, &text));
        (name, added)
    };
    let outcomes = read.into_iter().map(add).collect();
    let count = documents.len() - before;
    if count > 0 {
        editor.edit(|document| {
            edits::set(document, &Place::at("/sources/kind"), Some(SourceKind::Own.name().into()));
            edits::set(document, &Place::at("/sources/documents"), Some(json!(documents)));
        });
    }
    (count, outcomes)
}
