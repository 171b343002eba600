//! Getting the catalogues of `public/locales/`. English is compiled in, and any other language is fetched.

use std::cell::RefCell;

use futures::future::join_all;
use reflexion_core::text::{self, Locale, Message};

use crate::site;

/// What a world says is parsed, and is echoed in commands, so it is English in every language.
const STAYS_ENGLISH: &str = "worlds";

thread_local! {
    /// The files that a language is to have.
    static NAMES: RefCell<Vec<&'static str>> = RefCell::default();
    /// How many of those each language has.
    static HAD: RefCell<[usize; Locale::ALL.len()]> = RefCell::default();
}

/// Compiles the English catalogue in from `$folder`, and installs it. Each binary's `main` begins
/// with this, so that a changed string recompiles no library.
///
/// The page takes the files in three parts: `opening`, `later` and `room`. No code that the opening
/// screen links may use a file of the other two, and a phone has the first and the third.
/// `expect` before a part installs nothing, but has its translations fetched from then on.
#[macro_export]
macro_rules! install_english {
    ($folder:literal) => {
        $crate::install_english!($folder, opening);
        $crate::install_english!($folder, later);
    };
    ($folder:literal, $($part:ident)+) => {
        $crate::install_english!($folder:
            $($part)+
            [
                "agents" "bin" "caps" "checks" "client" "code" "failures" "files" "judge" "language"
                "learn" "offline" "paper" "pitfalls" "present" "recipe" "request" "rescue" "run"
                "scene" "share" "ui" "worlds"
            ]
            ["bring" "cases" "compare" "connections" "export" "improve" "improving" "versions"]
            ["exercises" "guest" "hosting" "phone" "relay" "room"]
        )
    };
    ($folder:literal: opening $opening:tt $later:tt $room:tt) => {
        $crate::install_english!($folder: $opening)
    };
    ($folder:literal: later $opening:tt $later:tt $room:tt) => {
        $crate::install_english!($folder: $later)
    };
    ($folder:literal: room $opening:tt $later:tt $room:tt) => {
        $crate::install_english!($folder: $room)
    };
    ($folder:literal: expect later $opening:tt [$($name:literal)*] $room:tt) => {
        $crate::catalogue::install(&[$($name),*], &[])
    };
    ($folder:literal: expect room $opening:tt $later:tt [$($name:literal)*]) => {
        $crate::catalogue::install(&[$($name),*], &[])
    };
    ($folder:literal: [$($name:literal)*]) => {
        $crate::catalogue::install(
            &[$($name),*],
            &[$(include_str!(concat!($folder, "/", $name, ".json"))),*],
        )
    };
}

/// For [`install_english`] alone.
#[doc(hidden)]
pub fn install(names: &[&'static str], texts: &[&str]) {
    NAMES.with_borrow_mut(|known| {
        for name in names {
            if *name != STAYS_ENGLISH && !known.contains(name) {
                known.push(name);
            }
        }
    });
    text::install_catalogue(Locale::English, texts);
}

/// Whether `locale` has all of its files that are expected so far.
pub fn is_whole(locale: Locale) -> bool {
    let had = HAD.with_borrow(|had| had[locale as usize]);
    locale == Locale::English || had == NAMES.with_borrow(Vec::len)
}

/// Fetches what `locale` still lacks of its catalogue, and gives whether it is all there now.
/// English stands in for a file that has not been translated, but not for one that fails to come.
pub async fn load(locale: Locale) -> bool {
    while !is_whole(locale) {
        let had = HAD.with_borrow(|had| had[locale as usize]);
        let path = |name: &&str| format!("locales/{}/{name}.json", locale.tag());
        let paths: Vec<_> = NAMES.with_borrow(|names| names[had..].iter().map(path).collect());
        let answers = join_all(paths.iter().map(|path| site::words(path))).await;
        let files: Vec<_> = answers.iter().flatten().filter_map(Option::as_deref).collect();
        if answers.iter().any(Result::is_err) || had == 0 && files.is_empty() {
            return false;
        }
        text::install_catalogue(locale, &files);
        HAD.with_borrow_mut(|all| all[locale as usize] = had + paths.len());
    }
    true
}

/// The same for a recipe's language, in which a model is told of its failures. No run starts
/// without it, so that English never stands in unseen.
pub async fn load_for_model(language: Locale) -> Result<(), Message> {
    let lack = || Message::new("form.language-unreachable").with("language", language.own_name());
    load(language).await.then_some(()).ok_or_else(lack)
}
