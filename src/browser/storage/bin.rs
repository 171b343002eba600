//! The Library's bin. What is in it stays in the database, and is only marked in Web Storage, which
//! has room of its own: so deleting and restoring work when the database is full.

use reflexion_core::recipe::json;
use reflexion_core::text;
use serde::{Deserialize, Serialize};

use super::settings::Scope;
use crate::browser::page;

const NAME: &str = "bin";

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Run,
    Draft,
    Experiment,
    Lesson,
    HandIns,
    Improve,
}

/// What one press deleted.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub kind: Kind,
    pub ids: Vec<String>,
    pub title: String,
    /// ISO 8601.
    pub deleted: String,
}

/// The oldest first.
pub fn items() -> Vec<Item> {
    Scope::Device.get(NAME).and_then(|text| json::parse_stored(&text).ok()).unwrap_or_default()
}

fn store(items: Vec<Item>) {
    Scope::Device.set(NAME, (!items.is_empty()).then(|| json::write(&items)).as_deref());
}

/// The ids that lists of this `kind` leave out.
pub fn ids(kind: Kind) -> std::collections::BTreeSet<String> {
    items().into_iter().filter(|item| item.kind == kind).flat_map(|item| item.ids).collect()
}

pub fn holds(kind: Kind, id: &str) -> bool {
    // Every save asks, and a search is far quicker than a parse.
    Scope::Device.get(NAME).is_some_and(|text| text.contains(&json::write(&id)))
        && ids(kind).contains(id)
}

/// Gives the new item, unless all of `new` was there already.
pub fn put(kind: Kind, mut new: Vec<String>, title: &str) -> Option<Item> {
    let held = ids(kind);
    new.retain(|id| !held.contains(id));
    let item = Item { kind, ids: new, title: text::excerpt(title, 90), deleted: page::timestamp() };
    (!item.ids.is_empty()).then(|| {
        store([items(), vec![item.clone()]].concat());
        item
    })
}

pub fn restore(item: &Item) {
    let mut items = items();
    for other in items.iter_mut().filter(|other| other.kind == item.kind) {
        other.ids.retain(|id| !item.ids.contains(id));
    }
    items.retain(|other| !other.ids.is_empty());
    store(items);
}

/// For work that is saved or imported again, and so is wanted after all.
pub fn take_out(kind: Kind, id: &str) {
    if holds(kind, id) {
        restore(&Item { kind, ids: vec![id.into()], title: String::new(), deleted: String::new() });
    }
}
