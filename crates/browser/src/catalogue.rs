//! Getting the catalogues of `public/locales/`. English is compiled in, and any other language is fetched.

use std::cell::Cell;

use futures::future::join_all;
use reflexion_core::text::{self, Locale, Message};

use crate::site;

/// What a world says is parsed, and is echoed in commands, so it is English in every language.
const STAYS_ENGLISH: &str = "worlds";

thread_local! {
    static NAMES: Cell<&'static [&'static str]> = const { Cell::new(&[]) };
}

/// Compiles the English catalogue in from `$folder`, and installs it. Each binary's `main` begins
/// with this, so that a changed string recompiles no library.
///
/// The page takes the files in two parts, `opening` and `later`. No code that the opening screen
/// links may use a file of the second list.
#[macro_export]
macro_rules! install_english {
    ($folder:literal) => {
        $crate::install_english!($folder, opening);
        $crate::install_english!($folder, later);
    };
    ($folder:literal, $part:ident) => {
        $crate::install_english!($folder:
            $part
            [
                "agents" "bin" "caps" "checks" "client" "code" "failures" "files" "judge" "language"
                "learn" "offline" "paper" "pitfalls" "present" "recipe" "request" "rescue" "run"
                "scene" "share" "ui" "worlds"
            ]
            ["bring" "cases" "compare" "connections" "export" "improve" "improving" "versions"]
        )
    };
    ($folder:literal: opening [$($name:literal)*] [$($other:literal)*]) => {
        $crate::catalogue::install(
            &[$($name,)* $($other),*],
            &[$(include_str!(concat!($folder, "/", $name, ".json"))),*],
        )
    };
    ($folder:literal: later [$($other:literal)*] [$($name:literal)*]) => {
        $crate::catalogue::install(
            &[$($other,)* $($name),*],
            &[$(include_str!(concat!($folder, "/", $name, ".json"))),*],
        )
    };
}

/// For [`install_english`] alone. `names` are those of all files, and `texts` are of some.
#[doc(hidden)]
pub fn install(names: &'static [&'static str], texts: &[&str]) {
    NAMES.set(names);
    text::install_catalogue(Locale::English, texts);
}

/// Fetches the catalogue of `locale` unless that has been done, and gives whether it is there now.
/// English stands in for a file that has not been translated, but not for one that fails to come.
pub async fn load(locale: Locale) -> bool {
    if text::has_catalogue(locale) {
        return true;
    }
    let names = NAMES.get().iter().filter(|name| **name != STAYS_ENGLISH);
    let paths: Vec<_> = names.map(|name| format!("locales/{}/{name}.json", locale.tag())).collect();
    let answers = join_all(paths.iter().map(|path| site::words(path))).await;
    let files: Vec<_> = answers.iter().flatten().filter_map(Option::as_deref).collect();
    let is_whole = answers.iter().all(Result::is_ok) && !files.is_empty();
    if is_whole {
        text::install_catalogue(locale, &files);
    }
    is_whole
}

/// The same for a recipe's language, in which a model is told of its failures. No run starts
/// without it, so that English never stands in unseen.
pub async fn load_for_model(language: Locale) -> Result<(), Message> {
    let lack = || Message::new("form.language-unreachable").with("language", language.own_name());
    load(language).await.then_some(()).ok_or_else(lack)
}
