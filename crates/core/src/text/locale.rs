//! The languages of the interface and of the prompts, and which one text is worded in.

use std::cell::Cell;

use serde::{Serialize, Serializer};

/// A language that the product is translated into.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Locale {
    #[default]
    English,
    Korean,
    Japanese,
    Dutch,
}

thread_local! {
    static SPOKEN: Cell<Locale> = const { Cell::new(Locale::English) };
    static READERS: Cell<Locale> = const { Cell::new(Locale::English) };
}

impl Locale {
    pub const ALL: [Self; 4] = [Self::English, Self::Korean, Self::Japanese, Self::Dutch];

    /// Its name in recipes, in paths and in `lang` attributes.
    pub fn tag(self) -> &'static str {
        ["en", "ko", "ja", "nl"][self as usize]
    }

    /// What it calls itself, which is how someone who reads no other finds it.
    pub fn own_name(self) -> &'static str {
        ["English", "한국어", "日本語", "Nederlands"][self as usize]
    }

    /// The language of a tag such as `nl-BE`.
    pub fn of(tag: &str) -> Option<Self> {
        let language = tag.split(['-', '_']).next()?;
        Self::ALL.into_iter().find(|locale| locale.tag().eq_ignore_ascii_case(language))
    }

    pub(crate) fn is_english(&self) -> bool {
        *self == Self::English
    }

    /// What a message is displayed in: the interface's language in the page, English in a worker.
    pub fn spoken() -> Self {
        SPOKEN.get()
    }

    pub fn speak(self) {
        SPOKEN.set(self);
    }

    /// Displays messages in this language for as long as `work` takes.
    pub fn during<T>(self, work: impl FnOnce() -> T) -> T {
        let before = SPOKEN.replace(self);
        let result = work();
        SPOKEN.set(before);
        result
    }

    /// In a worker: the interface's language, for what is worded there for a person to read.
    pub fn readers() -> Self {
        READERS.get()
    }

    pub fn set_readers(self) {
        READERS.set(self);
    }
}

impl Serialize for Locale {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.tag())
    }
}
