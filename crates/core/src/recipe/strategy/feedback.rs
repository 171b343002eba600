//! The last attempt and its failure messages, with no reflector between.

use super::definition::{Definition, Shown};

pub(super) const DEFINITION: Definition = Definition {
    shows: |_, parent| Shown {
        attempt: parent.answer.map(String::from),
        failures: parent.failures.clone(),
        ..Shown::default()
    },
    tells_failures: true,
    ..Definition::BASE
};
