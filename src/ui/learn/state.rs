//! What outlasts a chapter's view: the words, the progress, and what the reader has typed.

use std::cell::RefCell;
use std::fmt::Display;

use futures::future::join;
use leptos::prelude::*;
use reflexion::browser::examples;
use reflexion::browser::settings::Scope;
use reflexion::learn::{Chapter, Goal, Words};
use reflexion::recipe::Named;
use reflexion::text::Message;

thread_local! {
    /// With the language that they were fetched for.
    static WORDS: RefCell<(Option<String>, Words)> = RefCell::default();
    static OWNER: Owner = Owner::default();
    static PROGRESS: Progress = lasting(|| Progress(RwSignal::default()));
}

/// Makes signals that are not disposed of with the view that first needs them.
pub fn lasting<T>(make: impl FnOnce() -> T) -> T {
    OWNER.with(|owner| owner.with(|| untrack(make)))
}

/// In the page's language, and in English where that has no file or no entry.
pub async fn load_words() -> Result<(), Message> {
    let language = document().document_element().and_then(|root| root.get_attribute("lang"));
    let language = language.unwrap_or_default();
    if WORDS.with_borrow(|(loaded, _)| loaded.as_ref() == Some(&language)) {
        return Ok(());
    }
    let translation = async {
        let code = language.split('-').next().filter(|code| !["", "en"].contains(code))?;
        examples::get(&format!("learn/{code}.json")).await.ok()
    };
    let (english, translation) = join(examples::get("learn/en.json"), translation).await;
    let mut words = Words::default();
    let english = english.and_then(|file| words.add(&file));
    if translation.is_none_or(|file| words.add(&file).is_err()) {
        english?;
    }
    WORDS.set((Some(language), words));
    Ok(())
}

/// The course's text for `code`.
pub fn w(code: &str) -> String {
    say(code, &[])
}

pub fn say(code: &str, args: &[(&str, &dyn Display)]) -> String {
    let args: Vec<_> = args.iter().map(|(name, value)| (*name, value.to_string())).collect();
    WORDS.with_borrow(|(_, words)| words.say(code, &args))
}

/// The text for a `part` of `goal`.
pub fn word_for(goal: Goal, part: &str) -> String {
    w(&format!("{}.{part}", goal.name()))
}

/// The goals that have been reached in this browser.
#[derive(Clone, Copy)]
pub struct Progress(RwSignal<Vec<Goal>>);

pub fn progress() -> Progress {
    PROGRESS.with(|progress| *progress)
}

impl Progress {
    pub fn refresh(self) {
        let is_noted = |goal: &Goal| Scope::Device.get(&goal.storage_key()).is_some();
        let reached: Vec<_> = Goal::ALL.iter().copied().filter(is_noted).collect();
        if reached != *self.0.read_untracked() {
            self.0.set(reached);
        }
    }

    pub fn reach(self, goal: Goal) {
        Scope::Device.set(&goal.storage_key(), Some("done"));
        self.refresh();
    }

    pub fn forget(self) {
        Goal::ALL.iter().for_each(|goal| Scope::Device.set(&goal.storage_key(), None));
        self.refresh();
    }

    pub fn has(self, goal: Goal) -> bool {
        self.0.read().contains(&goal)
    }

    pub fn has_finished(self, chapter: Chapter) -> bool {
        chapter.goals().all(|goal| self.has(goal))
    }
}

/// A field whose text this tab keeps, through other chapters and a reload.
#[derive(Clone, Copy)]
pub struct Typed(pub Goal, pub usize);

impl Typed {
    fn key(self) -> String {
        format!("{}.typed.{}", self.0.storage_key(), self.1)
    }

    pub fn get(self) -> Option<String> {
        Scope::Tab.get(&self.key())
    }

    pub fn set(self, text: &str) {
        Scope::Tab.set(&self.key(), Some(text));
    }
}
