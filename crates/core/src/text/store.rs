//! The files under `locales/` and `prompts/`, by path. A file is compiled in, has been fetched
//! ahead, or is waited for when it is first read.

use std::cell::{Cell, RefCell};

/// Gives a file at once, or `None` if it cannot be had now.
pub type Source = fn(&str) -> Option<String>;

/// The English catalogue, and the translated prompts. The page must not refer to this.
pub const COMPILED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/compiled.rs"));

thread_local! {
    static HELD: RefCell<Vec<(&'static str, &'static str)>> = RefCell::default();
    static SOURCE: Cell<Source> = const { Cell::new(from_repository) };
}

pub fn install(compiled: &[(&'static str, &'static str)], source: Source) {
    HELD.set(compiled.to_vec());
    SOURCE.set(source);
}

/// The file, if that takes no waiting.
pub fn held(path: &str) -> Option<&'static str> {
    HELD.with_borrow(|held| held.iter().find(|(own, _)| *own == path).map(|(_, text)| *text))
}

/// Keeps a file for good. There are few, and each is kept once.
pub fn hold(path: &str, text: String) -> &'static str {
    held(path).unwrap_or_else(|| {
        let text = &*text.leak();
        HELD.with_borrow_mut(|held| held.push((path.to_owned().leak(), text)));
        text
    })
}

pub fn get(path: &str) -> Option<&'static str> {
    held(path).or_else(|| Some(hold(path, SOURCE.get()(path)?)))
}

/// The source of native tests.
fn from_repository(_path: &str) -> Option<String> {
    #[cfg(not(target_arch = "wasm32"))]
    return std::fs::read_to_string(format!("{}/../../{_path}", env!("CARGO_MANIFEST_DIR"))).ok();
    #[cfg(target_arch = "wasm32")]
    None
}
