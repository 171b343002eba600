//! `unsupported` holds the place of another tool's assertion, so that its case cannot pass without it.

use super::kind::{Kind, Knows, Takes, Written};
use super::values;
use crate::matching::Finding;
use crate::text::Message;

pub struct Unsupported;

impl Kind for Unsupported {
    /// What the assertion asked for, if that was text. Another type can take it over.
    type Wanted = String;

    fn takes(&self) -> Takes {
        Takes::Text
    }

    fn read(&self, check: Written) -> Result<String, Message> {
        Ok(values::scalar(check.value).unwrap_or_default())
    }

    fn summary(&self, _: String) -> Vec<String> {
        vec![Message::new("kind.unsupported").to_string()]
    }

    fn findings(&self, _: &str, _: String, _: Written) -> Result<Vec<Finding>, Message> {
        Err(Message::new("check.unsupported"))
    }

    fn knows(&self) -> Knows {
        Knows::Shape
    }
}
