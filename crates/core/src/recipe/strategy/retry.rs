//! The same request again: the baseline that every other strategy has to beat.

use super::definition::Definition;

pub(super) const DEFINITION: Definition = Definition { starts_afresh: true, ..Definition::BASE };
