//! What a link holds.

use serde_json::Value;

use super::HandIn;
use reflexion_core::recipe::{Problem, Recipe, json};
use reflexion_core::record::Record;
use reflexion_core::text::Message;

/// What a link opens.
#[derive(Clone, Debug, PartialEq)]
pub enum Parcel {
    /// A valid recipe's document.
    Recipe(Value),
    Run(Box<Record>),
    HandIn(Box<HandIn>),
}

impl Parcel {
    /// The same JSON as its file holds.
    pub fn write(&self) -> String {
        match self {
            Parcel::Recipe(document) => document.to_string(),
            Parcel::Run(record) => json::write(&**record),
            Parcel::HandIn(hand_in) => json::write(&**hand_in),
        }
    }

    pub fn read(text: &str) -> Result<Self, Message> {
        let document: Value = json::parse_stored(text)?;
        if Record::is_claimed_by(&document) {
            Record::read(text).map(|record| Parcel::Run(Box::new(record)))
        } else if document["format"] == HandIn::FORMAT {
            HandIn::read(text).map(|hand_in| Parcel::HandIn(Box::new(hand_in)))
        } else {
            // A recipe may nest less deeply than the formats that wrap one.
            Recipe::read(&json::parse(text)?).map_err(|problems| Problem::listed(&problems))?;
            Ok(Parcel::Recipe(document))
        }
    }
}
