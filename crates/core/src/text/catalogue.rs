//! The entries of each language, by code.

use std::cell::RefCell;
use std::collections::BTreeMap;

use serde_json::Value;

use super::locale::Locale;

type Entries = BTreeMap<String, String>;

thread_local! {
    static INSTALLED: RefCell<[Option<Entries>; Locale::ALL.len()]> = RefCell::default();
}

/// Adds `files`, texts from its folder of `public/locales/`, to the catalogue of `locale`.
pub fn install_catalogue(locale: Locale, files: &[&str]) {
    INSTALLED.with_borrow_mut(|all| {
        let entries = all[locale as usize].get_or_insert_default();
        files.iter().for_each(|file| add(entries, file));
    });
}

/// Whether a catalogue has been installed for `locale`.
pub fn has_catalogue(locale: Locale) -> bool {
    INSTALLED.with_borrow(|all| all[locale as usize].is_some())
}

fn add(entries: &mut Entries, file: &str) {
    let file: Value = serde_json::from_str(file).unwrap_or_default();
    for (code, text) in file.as_object().into_iter().flatten() {
        if let Some(text) = text.as_str() {
            entries.insert(code.clone(), text.to_owned());
        }
    }
}

/// Outside a browser there are only tests, which need install nothing: they read the repository.
#[cfg(not(target_arch = "wasm32"))]
fn from_repository(locale: Locale) -> &'static Entries {
    use std::sync::OnceLock;
    static READ: [OnceLock<Entries>; Locale::ALL.len()] = [const { OnceLock::new() }; _];
    READ[locale as usize].get_or_init(|| {
        let folder =
            format!("{}/../../public/locales/{}", env!("CARGO_MANIFEST_DIR"), locale.tag());
        let mut entries = Entries::new();
        for file in std::fs::read_dir(folder).into_iter().flatten().flatten() {
            add(&mut entries, &std::fs::read_to_string(file.path()).unwrap_or_default());
        }
        entries
    })
}

/// Every English entry, by code, for tests.
#[cfg(not(target_arch = "wasm32"))]
pub fn english() -> &'static Entries {
    from_repository(Locale::English)
}

/// Whether the catalogue has `code`, alone or in plural forms, for tests.
#[cfg(not(target_arch = "wasm32"))]
pub fn has_code(code: &str) -> bool {
    entry(Locale::English, code, false).is_some()
}

/// A language with no plural needs no `….one`.
pub(super) fn entry(locale: Locale, code: &str, one: bool) -> Option<String> {
    INSTALLED.with_borrow(|all| {
        let entries = all[locale as usize].as_ref();
        #[cfg(not(target_arch = "wasm32"))]
        let entries = entries.or_else(|| Some(from_repository(locale)));
        let form = |ending| entries?.get(&[code, ending].concat());
        let singular = || form(".one").filter(|_| one);
        entries?.get(code).or_else(singular).or_else(|| form(".other")).cloned()
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::{Message, all_of, grouped, one_of};

    /// Each test has a thread, and so catalogues, of its own.
    fn translate(locale: Locale, entries: &str) {
        install_catalogue(locale, &[entries]);
    }

    #[test]
    fn a_catalogue_is_all_of_its_files() {
        assert!(!has_catalogue(Locale::Dutch));
        install_catalogue(Locale::Dutch, &[r#"{"nav.library": "a"}"#, r#"{"judge.cut-off": "b"}"#]);
        assert!(has_catalogue(Locale::Dutch));
        let said = |code| Message::new(code).said_in(Locale::Dutch);
        assert_eq!(["nav.library", "judge.cut-off"].map(said), ["a", "b"]);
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
}
