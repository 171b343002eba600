//! What outlasts a chapter's view: the words, the progress, and what the reader has typed.

use std::cell::RefCell;
use std::fmt::Display;
use std::rc::Rc;

use futures::future::join_all;
use leptos::prelude::*;
use reflexion_browser::site;
use reflexion_core::recipe::Named;
use reflexion_core::text::{Locale, Message};
use reflexion_workbench::learn::{Chapter, Goal, STORAGE, Words, stars};

use crate::browser::storage::settings::Scope;

thread_local! {
    static WORDS: RefCell<Words> = RefCell::default();
    static OWNER: Owner = Owner::default();
    static PROGRESS: Progress = lasting(Progress::default);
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

/// The names of the goals that have been reached in this browser, and of the game's scores.
#[derive(Clone, Copy, Default)]
pub struct Progress(RwSignal<Vec<String>>);

pub fn progress() -> Progress {
    PROGRESS.with(|progress| *progress)
}

impl Progress {
    pub fn refresh(self) {
        let keys = Scope::Device.names(STORAGE);
        let mut names = Vec::from_iter(keys.iter().map(|key| key[STORAGE.len()..].to_owned()));
        names.sort();
        if names != *self.0.read_untracked() {
            self.0.set(names);
        }
    }

    pub fn reach(self, goal: Goal) {
        self.note(&goal.storage_key());
    }

    pub fn award(self, level: &str, earned: u32) {
        self.note(&format!("{STORAGE}{}", stars::name(level, earned)));
    }

    fn note(self, key: &str) {
        Scope::Device.set(key, Some("done"));
        self.refresh();
    }

    /// What was typed goes too.
    pub fn forget(self) {
        for scope in [Scope::Device, Scope::Tab] {
            scope.names(STORAGE).iter().for_each(|key| scope.set(key, None));
        }
        self.refresh();
    }

    pub fn has(self, goal: Goal) -> bool {
        self.0.read().iter().any(|name| name == goal.name())
    }

    /// The best score of a level of the game, which is 0 until it has been passed.
    pub fn stars(self, level: &str) -> u32 {
        stars::best(&self.0.read(), level)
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
