//! Wording a message from the catalogue of a language. English stands in for what that lacks.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde_json::Value;

use super::{Arg, Locale, Message, store};

/// Each file's name, and the first parts of the codes in it.
const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/catalogue.rs"));
/// The English entries that the opening screen needs. `build.rs` picks them.
const FIRST: &str = include_str!(concat!(env!("OUT_DIR"), "/first.json"));
/// What a world says is parsed, and is echoed in commands, so it is English in every language.
const STAYS_ENGLISH: &str = "worlds.json";

type Entries = BTreeMap<String, String>;

/// As much of a language as has been read.
#[derive(Default)]
struct Catalogue {
    entries: Entries,
    read: Vec<&'static str>,
}

thread_local! {
    static CATALOGUES: RefCell<[Catalogue; Locale::ALL.len()]> = {
        let mut all: [Catalogue; Locale::ALL.len()] = Default::default();
        add(&mut all[Locale::English as usize].entries, FIRST);
        RefCell::new(all)
    };
}

fn add(entries: &mut Entries, file: &str) {
    let file: Value = serde_json::from_str(file).unwrap_or_default();
    for (code, text) in file.as_object().into_iter().flatten() {
        if let Some(text) = text.as_str() {
            entries.insert(code.clone(), text.to_owned());
        }
    }
}

/// Every English entry, by code. It is for tests: the page would have to hold them all.
pub fn english() -> &'static Entries {
    static ENGLISH: LazyLock<Entries> = LazyLock::new(|| {
        let mut entries = Entries::new();
        let files = store::COMPILED.iter().filter(|(path, _)| path.starts_with("locales/"));
        files.for_each(|(_, file)| add(&mut entries, file));
        entries
    });
    &ENGLISH
}

/// Whether the catalogue has `code`, alone or in plural forms.
pub fn has_code(code: &str) -> bool {
    entry(Locale::English, code, false).is_ok()
}

/// The paths of the files that hold the catalogue of `locale`.
pub fn catalogue_paths(locale: Locale) -> Vec<String> {
    files(locale).map(|(name, _)| path(locale, name)).collect()
}

fn files(locale: Locale) -> impl Iterator<Item = &'static (&'static str, &'static str)> {
    let is_there = move |name| locale.is_english() || name != STAYS_ENGLISH;
    FILES.iter().filter(move |(name, heads)| !heads.is_empty() && is_there(*name))
}

fn path(locale: Locale, name: &str) -> String {
    format!("locales/{}/{name}", locale.tag())
}

enum Lack {
    Unknown,
    /// A file that may hold it could not be had.
    Unreachable,
}

/// A language with no plural needs no `….one`.
fn entry(locale: Locale, code: &str, one: bool) -> Result<String, Lack> {
    let head = code.split('.').next();
    let mut homes = files(locale).filter(|(_, heads)| heads.split(' ').any(|it| Some(it) == head));
    let mut lack = Lack::Unknown;
    CATALOGUES.with_borrow_mut(|all| {
        let Catalogue { entries, read } = &mut all[locale as usize];
        loop {
            let form = |ending| entries.get(&[code, ending].concat());
            let singular = || form(".one").filter(|_| one);
            if let Some(entry) = entries.get(code).or_else(singular).or_else(|| form(".other")) {
                return Ok(entry.clone());
            }
            let Some((name, _)) = homes.find(|(name, _)| !read.contains(name)) else {
                return Err(lack);
            };
            match store::get(&path(locale, name)) {
                Some(file) => {
                    add(entries, file);
                    read.push(name);
                }
                None => lack = Lack::Unreachable,
            }
        }
    })
}

pub(super) fn word(message: &Message, locale: Locale) -> String {
    let Message { code, args } = message;
    let one = matches!(args.get("count"), Some(Arg::Text(count)) if count == "1");
    let translated = (!locale.is_english()).then(|| entry(locale, code, one).ok()).flatten();
    // A sentence is in one language, down to its lists.
    let inner = if translated.is_some() { locale } else { Locale::English };
    let said = |name: &str, arg: &Arg| match arg {
        Arg::Message(message) => word(message, inner),
        Arg::Text(items) if inner == Locale::Japanese && super::is_series(message, name) => {
            items.replace(", ", "、")
        }
        Arg::Text(text) => text.clone(),
    };
    let entry = match translated.map_or_else(|| entry(Locale::English, code, one), Ok) {
        Ok(entry) => entry,
        Err(Lack::Unreachable) => return word(&Message::new("language-menu.no-text"), locale),
        Err(Lack::Unknown) => {
            let named = args.iter().map(|(name, arg)| format!(" {name}={}", said(name, arg)));
            return named.fold(code.clone(), |all, one| all + &one);
        }
    };

    let mut pieces = entry.split('{');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once('}').and_then(|(name, rest)| Some((name, args.get(name)?, rest))) {
            Some((name, arg, rest)) => text.extend([&said(name, arg), rest]),
            None => text.extend(["{", piece]),
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::{all_of, grouped, one_of};

    /// Each test has a thread, and so a store, of its own.
    fn translate(locale: Locale, entries: &'static str) {
        let paths = catalogue_paths(locale).into_iter();
        paths.for_each(|path| _ = store::hold(&path, entries.into()));
    }

    #[test]
    fn every_entry_is_found_in_its_file() {
        for (code, text) in english() {
            assert_eq!(entry(Locale::English, code, false).ok().as_ref(), Some(text), "{code}");
        }
    }

    #[test]
    fn a_language_has_the_plural_forms_that_it_needs() {
        let cases = |count: u32| Message::new("library.cases").with("count", count);
        translate(Locale::Korean, r#"{"library.cases.other": "{count}개"}"#);
        translate(Locale::Dutch, r#"{"library.cases.one": "één", "library.cases.other": "meer"}"#);
        assert_eq!([1, 2].map(|n| cases(n).said_in(Locale::Korean)), ["1개", "2개"]);
        assert_eq!([0, 1, 2].map(|n| cases(n).said_in(Locale::Dutch)), ["meer", "één", "meer"]);
    }

    #[test]
    fn english_stands_in_for_a_missing_entry() {
        translate(Locale::Dutch, "{}");
        assert_eq!(Message::new("nav.library").said_in(Locale::Dutch), "Library");
    }

    #[test]
    fn a_world_speaks_english_down_to_its_lists() {
        translate(Locale::Japanese, r#"{"list.or": "{rest}か{last}"}"#);
        let choices = Message::new("room.choices").with_arg("choices", one_of(&["a", "b", "c"]));
        assert_eq!(choices.said_in(Locale::Japanese), "You can: a, b or c.");
    }

    #[test]
    fn lists_and_numbers_suit_the_language() {
        translate(Locale::Japanese, r#"{"list.and": "{rest}と{last}"}"#);
        let listed = |items| Locale::Japanese.during(|| all_of(items).to_string());
        assert_eq!(listed(&["a", "b", "c"]), "a、bとc");
        assert_eq!(listed(&["f(1, 2)", "b", "c"]), "f(1, 2), bとc");
        assert_eq!(Locale::Dutch.during(|| grouped(1_234_567)), "1\u{a0}234\u{a0}567");
        assert_eq!(grouped(1234), "1,234");
    }

    #[test]
    fn a_file_that_cannot_be_had_shows_no_code_and_is_asked_for_again() {
        store::install(&[], |_| None);
        let message = Message::new("judge.cut-off");
        assert_eq!(message.to_string(), english()["language-menu.no-text"]);
        store::install(store::COMPILED, |_| None);
        assert_eq!(message.to_string(), english()["judge.cut-off"]);
    }
}
