//! Reflexion (Shinn et al. 2023): the reflector reads the failures, and the actor only its lessons.

use super::definition::{Definition, Notice, Shown};

pub(super) const DEFINITION: Definition = Definition {
    shows: |past, parent| Shown {
        attempt: parent.answer.filter(|_| past.show_last_attempt).map(String::from),
        notice: Some(Notice::Failed),
        ..Shown::default()
    },
    tells_failures: true,
    reflects: true,
    ..Definition::BASE
};
