//! Memory keeps lessons for the next attempt.

use super::compose::{bullets, compose, present};
use super::{Run, World};
use reflexion_core::recipe::prompts::Prompt;
use reflexion_core::recipe::{MemoryKind, Recipe};
use reflexion_core::record::{Halt, Happening, Lesson, Path, Role, tree};
use reflexion_core::text::relevance;

impl<W: World> Run<'_, W> {
    /// Fills memory at the start of a trial, where it does not just carry over.
    pub(super) async fn recall(&mut self, trial: &Path) {
        let lessons = match self.state().trials.len() {
            1 if self.recipe.uses_notebook() => self.lessons_in_notebook(),
            2.. if self.recipe.strategy.branches() => self.lessons_on_path(),
            _ => return,
        };
        self.log.note(trial.join("recall"), Happening::Recalled { lessons }).await;
    }

    /// From the root of the tree down to the latest trial.
    fn lessons_on_path(&self) -> Vec<Lesson> {
        let trials = &self.state().trials;
        let line = tree::lineage(trials, Some(trials.len() as u32)).into_iter();
        let mut lessons: Vec<_> = line
            .filter_map(|trial| Some(Lesson { trial: trial.number, text: trial.lesson.clone()? }))
            .collect();
        lessons.dedup_by(|later, earlier| later.text == earlier.text);
        lessons.split_off(lessons.len().saturating_sub(self.recipe.memory.size as usize))
    }

    /// What the notebook has on this task.
    fn lessons_in_notebook(&self) -> Vec<Lesson> {
        let notes: Vec<_> =
            self.world.notebook().iter().filter(|note| !note.text.trim().is_empty()).collect();
        let entries: Vec<_> =
            notes.iter().map(|note| format!("{}\n{}", note.text, note.task)).collect();
        let entries: Vec<_> = entries.iter().map(String::as_str).collect();
        let mut ranked = relevance::rank(&self.task.prompt, &entries);
        ranked.truncate(self.recipe.memory.size as usize);
        // The least relevant come first, as they are the first to make room for new lessons.
        let lesson = |(at, _): (usize, f64)| Lesson { trial: 0, text: notes[at].text.clone() };
        ranked.into_iter().rev().map(lesson).collect()
    }

    pub(super) async fn remember(&mut self, path: &Path, lesson: String) -> Result<(), Halt> {
        let trial = self.state().trials.len() as u32;
        let size = self.recipe.memory.size as usize;
        let mut lessons = self.state().memory.clone();
        match self.recipe.memory.kind {
            _ if self.recipe.strategy.branches() => lessons = self.lessons_on_path(),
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
    match recipe.uses(Prompt::Summary) {
        true => lessons.last().map(|summary| summary.text.clone()),
        false => bullets(lessons.iter().map(|lesson| lesson.text.as_str())),
    }
}
