//! Memory keeps lessons for the next attempt.

use super::compose::{bullets, compose, present};
use super::{Run, World};
use crate::recipe::prompts::Prompt;
use crate::recipe::{MemoryKind, Recipe};
use crate::record::{Halt, Happening, Lesson, Path, Role};
use crate::text::relevance;

impl<W: World> Run<'_, W> {
    /// Starts memory with what the notebook has on this task.
    pub(super) async fn recall(&mut self, trial: &Path) {
        if !self.recipe.uses_notebook() {
            return;
        }
        let notes: Vec<_> =
            self.world.notebook().iter().filter(|note| !note.text.trim().is_empty()).collect();
        let entries: Vec<_> =
            notes.iter().map(|note| format!("{}\n{}", note.text, note.task)).collect();
        let entries: Vec<_> = entries.iter().map(String::as_str).collect();
        let mut ranked = relevance::rank(&self.task.prompt, &entries);
        ranked.truncate(self.recipe.memory.size as usize);
        // The least relevant come first, as they are the first to make room for new lessons.
        let lesson = |(at, _): (usize, f64)| Lesson { trial: 0, text: notes[at].text.clone() };
        let lessons = ranked.into_iter().rev().map(lesson).collect();
        self.log.note(trial.join("recall"), Happening::Recalled { lessons }).await;
    }

    pub(super) async fn remember(&mut self, path: &Path, lesson: String) -> Result<(), Halt> {
        let trial = self.state().trials.len() as u32;
        let size = self.recipe.memory.size as usize;
        let mut lessons = self.state().memory.clone();
        match self.recipe.memory.kind {
            MemoryKind::Window | MemoryKind::Notebook => {
                // A lesson that is learnt again is not worth two places.
                lessons.retain(|old| old.text != lesson);
                lessons.push(Lesson { trial, text: lesson });
                lessons.drain(..lessons.len().saturating_sub(size));
            }
            MemoryKind::Summary => {
                let parts = present([
                    ("lessons", as_text(self.recipe, &lessons)),
                    ("lesson", Some(lesson)),
                    ("size", Some(size.to_string())),
                ]);
                let message = compose(self.recipe, Prompt::Summary, &parts);
                let text = self.ask_reflector(&path.join("summary"), Role::Memory, message).await?;
                lessons = vec![Lesson { trial, text }];
            }
        }
        self.log.note(path.join("memory"), Happening::Remembered { lessons }).await;
        Ok(())
    }
}

/// Memory as a prompt holds it. A summary is a list already.
pub(super) fn as_text(recipe: &Recipe, lessons: &[Lesson]) -> Option<String> {
    match recipe.memory.kind {
        MemoryKind::Window | MemoryKind::Notebook => {
            bullets(lessons.iter().map(|lesson| lesson.text.as_str()))
        }
        MemoryKind::Summary => lessons.last().map(|summary| summary.text.clone()),
    }
}
