//! A draft or a run as a file.

use leptos::task::spawn_local;
use reflexion_core::recipe::{self, json};
use reflexion_core::record::Record;
use reflexion_core::text::Message;
use reflexion_workbench::files::stored::{self, Draft};
use reflexion_workbench::share::locks;

use crate::browser::files;
use crate::browser::workers::jobs;
use crate::later::later;
use crate::notices::Notices;

pub fn export_draft(draft: Draft, notices: Notices) {
    let writing = later!(async write_draft(draft: Draft) -> Result<(), Message>);
    spawn_local(async move { _ = notices.found(writing.await.flatten()) });
}

async fn write_draft(draft: Draft) -> Result<(), Message> {
    let name = stored::file_name(&draft.title(), "yaml");
    // The YAML of an attendee's copy holds only its open part.
    let [yaml, source] =
        [draft.yaml, draft.source].map(|text| text.filter(|_| !locks::is_handout(&draft.document)));
    let text = match yaml {
        Some(text) => text,
        None => jobs::write_yaml(draft.document, source.as_deref()).await?,
    };
    files::download(&name, &text);
    Ok(())
}

pub fn export_run(record: &Record) {
    let title = recipe::title(&record.header.recipe.title, &record.header.recipe.prompt);
    files::download(&stored::file_name(&title, "run.json"), &json::write(record));
}
