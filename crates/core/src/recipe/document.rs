//! A parsed file that remembers its lines. Kept apart from the parser, which the page never links.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::recipe::Place;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Document {
    pub value: Value,
    pub lines: Lines,
}

/// Flat, so that a document is sent between threads at hardly more than its value's depth.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lines {
    pub root: Option<Entry>,
    /// For each list and mapping, its entries by position or key.
    pub tables: Vec<BTreeMap<String, Entry>>,
}

/// The line of a key or item, and the table of its value if that is a list or mapping.
pub type Entry = (usize, Option<usize>);

impl Document {
    /// The line, from 1, of the key or item at `place`, or of its nearest ancestor in the file.
    /// Inside an alias it is the line in the anchor, where a mistake has to be mended.
    pub fn line_of(&self, place: &Place) -> Option<usize> {
        let (mut line, mut table) = self.lines.root?;
        for step in place.steps() {
            match table.and_then(|table| self.lines.tables.get(table)?.get(&step)) {
                Some(entry) => (line, table) = *entry,
                None => break,
            }
        }
        Some(line)
    }
}
