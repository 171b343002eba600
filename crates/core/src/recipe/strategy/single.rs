//! One attempt, and no second.

use super::definition::Definition;

pub(super) const DEFINITION: Definition =
    Definition { tries_again: false, starts_afresh: true, ..Definition::BASE };
