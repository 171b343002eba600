//! What every entry is held to, whatever the activity.

use super::{Entry, Field};
use reflexion_core::text::{self, Message};
use reflexion_workbench::learn::stars::{self, Refusal};

/// In characters, for a lesson and for the field of a ready-made exercise.
pub const SHORT: usize = 400;

/// Refuses an entry with anything but `fields`, or with more than they take.
pub fn hold_to(fields: &[Field], entry: &Entry) -> Result<(), Message> {
    for (key, text) in entry {
        let closed = || Message::new("entry.not-open").with("key", text::excerpt(key, 40));
        let field = fields.iter().find(|field| field.key == *key).ok_or_else(closed)?;
        field.objection(text).map_or(Ok(()), Err)?;
    }
    Ok(())
}

/// What was `typed`, as the lesson game takes it.
pub fn lesson(typed: &str) -> Result<String, Message> {
    stars::lesson(typed).map_err(|refusal| match refusal {
        Refusal::Empty => Message::new("entry.empty"),
        Refusal::TooLong => Message::new("entry.many-words").with("limit", stars::MAX_WORDS),
    })
}
