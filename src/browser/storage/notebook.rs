//! The lessons that are kept across runs.

use std::cell::RefCell;

use reflexion_browser::database::{self, Change, NOTES};
use reflexion_core::recipe::json;
use reflexion_core::record::{Happening, Note, Record};
use reflexion_core::text::{self, Message};

use super::{backlog, bin};
use crate::browser::page;

const TASK_EXCERPT: usize = 300;

thread_local! {
    /// Notes that storage has not taken yet.
    static UNSAVED: RefCell<Vec<Note>> = RefCell::default();
}

/// Those that are not in the bin, the oldest first.
pub async fn notes() -> Vec<Note> {
    let stored = database::read(NOTES, None).await.unwrap_or_default();
    let mut notes: Vec<Note> =
        stored.iter().filter_map(|text| json::parse_stored(text).ok()).collect();
    UNSAVED.with_borrow(|unsaved| {
        for newer in unsaved {
            match notes.iter_mut().find(|note| note.id == newer.id) {
                Some(note) => *note = newer.clone(),
                None => notes.push(newer.clone()),
            }
        }
    });
    let binned = bin::ids(bin::Kind::Lesson);
    notes.retain(|note| !binned.contains(&note.id));
    notes
}

fn name(id: &str) -> String {
    format!("note:{id}")
}

/// If that fails, it is saved once there is room.
pub async fn save(note: Note) -> Result<(), Message> {
    bin::take_out(bin::Kind::Lesson, &note.id);
    UNSAVED.with_borrow_mut(|unsaved| {
        unsaved.retain(|other| other.id != note.id);
        unsaved.push(note.clone());
    });
    backlog::keep(name(&note.id), move || write(note.clone())).await
}

async fn write(note: Note) -> Result<(), Message> {
    database::write(vec![Change::Put(NOTES, (&note.id).into(), json::write(&note))]).await?;
    UNSAVED.with_borrow_mut(|unsaved| unsaved.retain(|other| *other != note));
    Ok(())
}

pub async fn delete(id: &str) -> Result<(), Message> {
    backlog::forget(&name(id));
    UNSAVED.with_borrow_mut(|unsaved| unsaved.retain(|note| note.id != id));
    database::write(vec![Change::Delete(NOTES, database::key(id))]).await
}

/// Keeps the lesson that `record` has just remembered, if it has and its memory is the notebook.
pub async fn learn_from(record: &Record) {
    let recipe = &record.header.recipe;
    // What a plan's step learns is about that step alone.
    let last = record.events.last().filter(|last| last.path.nested().is_none());
    let Some(Happening::Remembered { lessons }) = last.map(|last| &last.what) else {
        return;
    };
    let Some(lesson) = lessons.last().filter(|_| recipe.uses_notebook()) else { return };
    if notes().await.iter().all(|note| note.text != lesson.text) {
        let task = text::excerpt(&record.task().prompt, TASK_EXCERPT);
        _ = save(Note { id: page::new_id(), text: lesson.text.clone(), task }).await;
    }
}
