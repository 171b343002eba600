//! Reflection without the checks, as in the paper's ablation. Every trial is run.

use super::definition::{Definition, Shown};

pub(super) const DEFINITION: Definition = Definition {
    // Only the checks could say which attempt is the best.
    parent: |past| past.latest(),
    shows: |past, parent| Shown {
        attempt: parent.answer.filter(|_| past.show_last_attempt).map(String::from),
        ..Shown::default()
    },
    reflects: true,
    is_blind: true,
    ..Definition::BASE
};
