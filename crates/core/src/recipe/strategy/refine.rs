//! The actor revises its last attempt from a judge's review.

use super::definition::{Definition, Notice, Reviewed, Shown};

pub(super) const DEFINITION: Definition = Definition {
    shows: |_, parent| Shown {
        attempt: parent.answer.map(String::from),
        notice: Some(Notice::Revise),
        failures: parent.unreviewed_failures.clone(),
        review: Some(Reviewed::Whole),
    },
    tells_failures: true,
    ..Definition::BASE
};
