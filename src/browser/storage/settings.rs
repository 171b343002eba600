//! Small values in Web Storage. In an embed, or if it is refused, they last until the page closes.

use std::cell::RefCell;
use std::collections::BTreeMap;

use reflexion_browser::is_embedded;

use crate::browser::page::window;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Tab,
    Device,
}

thread_local! {
    static REFUSED: RefCell<BTreeMap<(Scope, String), String>> = RefCell::default();
}

impl Scope {
    fn storage(self) -> Option<web_sys::Storage> {
        match self {
            _ if is_embedded() => None,
            Scope::Tab => window().session_storage().ok()?,
            Scope::Device => window().local_storage().ok()?,
        }
    }

    pub fn get(self, name: &str) -> Option<String> {
        let name = format!("reflexion.{name}");
        let refused = REFUSED.with_borrow(|values| values.get(&(self, name.clone())).cloned());
        refused.or_else(|| self.storage()?.get_item(&name).ok()?)
    }

    /// The names that start with `prefix` and have a value.
    pub fn names(self, prefix: &str) -> Vec<String> {
        let stored = self.storage().into_iter().flat_map(|storage| {
            (0..storage.length().unwrap_or(0)).filter_map(move |index| storage.key(index).ok()?)
        });
        let refused: Vec<String> = REFUSED.with_borrow(|values| {
            values.keys().filter(|(scope, _)| *scope == self).map(|(_, it)| it.clone()).collect()
        });
        let own = |name: String| Some(name.strip_prefix("reflexion.")?.to_owned());
        stored.chain(refused).filter_map(own).filter(|name| name.starts_with(prefix)).collect()
    }

    pub fn set(self, name: &str, value: Option<&str>) {
        let name = format!("reflexion.{name}");
        let stored = self.storage().is_some_and(|storage| match value {
            Some(value) => storage.set_item(&name, value).is_ok(),
            None => storage.remove_item(&name).is_ok(),
        });
        REFUSED.with_borrow_mut(|values| match value.filter(|_| !stored) {
            Some(value) => values.insert((self, name), value.to_owned()),
            None => values.remove(&(self, name)),
        });
    }
}
