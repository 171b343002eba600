//! The lessons that are kept across runs.

use std::cell::RefCell;

use super::database::{self, Change, NOTES};
use super::page;
use crate::recipe::json;
use crate::record::{Happening, Note, Record};
use crate::text::{self, Message};

const TASK_EXCERPT: usize = 300;

thread_local! {
    /// Notes that storage would not take. They last as long as the tab.
    static UNSAVED: RefCell<Vec<Note>> = RefCell::default();
}

/// The oldest first.
pub async fn notes() -> Vec<Note> {
    let stored = database::read(NOTES, None).await.unwrap_or_default();
    let mut notes: Vec<Note> =
        stored.iter().filter_map(|text| json::parse_stored(text).ok()).collect();
    UNSAVED.with_borrow(|unsaved| {
        notes.retain(|note| unsaved.iter().all(|newer| newer.id != note.id));
        notes.extend(unsaved.iter().cloned());
    });
    notes
}

pub async fn save(note: Note) -> Result<(), Message> {
    let saved =
        database::write(vec![Change::Put(NOTES, (&note.id).into(), json::write(&note))]).await;
    UNSAVED.with_borrow_mut(|unsaved| {
        unsaved.retain(|other| other.id != note.id);
        unsaved.extend(saved.is_err().then_some(note));
    });
    saved
}

pub async fn delete(id: &str) -> Result<(), Message> {
    UNSAVED.with_borrow_mut(|unsaved| unsaved.retain(|note| note.id != id));
    database::write(vec![Change::Delete(NOTES, database::key(id))]).await
}

/// Keeps the lesson that `record` has just remembered, if it has and its memory is the notebook.
pub(super) async fn learn_from(record: &Record) {
    let recipe = &record.header.recipe;
    // What a plan's step learns is about that step alone.
    let last = record.events.last().filter(|last| last.path.nested().is_none());
    let Some(Happening::Remembered { lessons }) = last.map(|last| &last.what) else {
        return;
    };
    let Some(lesson) = lessons.last().filter(|_| recipe.uses_notebook()) else { return };
    if notes().await.iter().all(|note| note.text != lesson.text) {
        let task = text::excerpt(&recipe.task(0).prompt, TASK_EXCERPT);
        // Saving the run itself fails in the same way, and gives the warning.
        _ = save(Note { id: page::new_id(), text: lesson.text.clone(), task }).await;
    }
}
