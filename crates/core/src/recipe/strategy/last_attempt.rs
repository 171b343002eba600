//! The last attempt, and only that it failed.

use super::definition::{Definition, Notice, Shown};

pub(super) const DEFINITION: Definition = Definition {
    shows: |_, parent| Shown {
        // With nothing at all to show, it would be plain retry.
        attempt: parent.answer.or(parent.moves).map(String::from),
        notice: Some(Notice::Failed),
        ..Shown::default()
    },
    ..Definition::BASE
};
