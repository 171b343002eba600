//! What outlasts a chapter's view: the words, the progress, and what the reader has typed.

use std::cell::RefCell;
use std::fmt::Display;
use std::rc::Rc;

use futures::future::join_all;
use leptos::prelude::*;
use reflexion_browser::site;
use reflexion_core::recipe::Named;
use reflexion_core::text::{Locale, Message};
use reflexion_workbench::learn::{Chapter, Goal, Words, rubric};

use crate::browser::storage::settings::Scope;

thread_local! {
    static WORDS: RefCell<Words> = RefCell::default();
    static OWNER: Owner = Owner::default();
    static PROGRESS: Progress = lasting(|| Progress(RwSignal::default()));
}

/// Makes signals that are not disposed of with the view that first needs them.
pub fn lasting<T>(make: impl FnOnce() -> T) -> T {
    OWNER.with(|owner| owner.with(|| untrack(make)))
}

/// Once this is done, the course is drawn in `locale` with no wait. English comes first, as it fills
/// the gaps of a translation.
pub async fn fetch_words(locale: Locale) -> Vec<Rc<str>> {
    let mut locales = vec![Locale::English, locale];
    locales.dedup();
    let fetch = async |locale| site::words(&path(locale)).await.ok()?;
    join_all(locales.into_iter().map(fetch)).await.into_iter().flatten().collect()
}

fn path(locale: Locale) -> String {
    format!("learn/{}.json", locale.tag())
}

/// In the interface's language. Either file is enough to go on with.
pub async fn load_words() -> Result<(), Message> {
    let files = loop {
        let locale = Locale::spoken();
        let files = fetch_words(locale).await;
        // The language may have changed meanwhile.
        if locale == Locale::spoken() {
            break files;
        }
    };
    let mut words = Words::default();
    if files.iter().filter(|file| words.add(file).is_ok()).count() == 0 {
        return Err(Message::new("examples.unreachable").with("path", path(Locale::English)));
    }
    WORDS.set(words);
    Ok(())
}

/// The course's text for `code`.
pub fn w(code: &str) -> String {
    say(code, &[])
}

pub fn say(code: &str, args: &[(&str, &dyn Display)]) -> String {
    let args: Vec<_> = args.iter().map(|(name, value)| (*name, value.to_string())).collect();
    WORDS.with_borrow(|words| words.say(code, &args))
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
        for &goal in Goal::ALL {
            Scope::Device.set(&goal.storage_key(), None);
            (0..Typed::MOST).for_each(|at| Scope::Tab.set(&Typed(goal, at).key(), None));
        }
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
    /// No task has more fields.
    const MOST: usize = rubric::POINTS;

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
