//! The models on named connections that the person has chosen or been shown, for the work that is open.
//! A recipe from elsewhere can name a connection that has a key, and must not spend on it unseen.

use std::cell::RefCell;

use reflexion_core::connection::{Connections, Served};

thread_local! {
    /// Each model with the base URL that its name stood for.
    static SEEN: RefCell<Vec<(String, String)>> = const { RefCell::new(Vec::new()) };
    /// The base URL that the person has given for work that began with only one connection.
    static HOME: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Other work has been opened.
pub fn ask_anew() {
    SEEN.take();
    HOME.take();
}

pub(super) fn choose_home(base_url: String) {
    HOME.set(Some(base_url));
}

/// `all`, with that one as the default for this work alone.
pub(super) fn at_home(mut all: Connections) -> Option<Connections> {
    let home = HOME.with_borrow(Clone::clone)?;
    all.make_default(&home);
    (all.default.base_url == home).then_some(all)
}

fn entry(all: &Connections, served: &Served) -> Option<(String, String)> {
    Some((served.model.clone(), all.find(served.connection.as_deref()).ok()?.base_url.clone()))
}

pub fn give(all: &Connections, served: &Served) {
    if !is_given(all, served) {
        SEEN.with_borrow_mut(|seen| seen.extend(entry(all, served)));
    }
}

/// Any recipe may use the default connection, which the header shows.
pub(super) fn is_given(all: &Connections, served: &Served) -> bool {
    entry(all, served).is_some_and(|entry| {
        entry.1 == all.default.base_url || SEEN.with_borrow(|seen| seen.contains(&entry))
    })
}
