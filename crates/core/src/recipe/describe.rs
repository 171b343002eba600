//! A check in plain words.

use super::{Check, Named};
use crate::text::Message;

/// Its name, or else what kind of check it is.
pub fn title(check: &Check) -> String {
    check.name.clone().unwrap_or_else(|| kind(check).to_string())
}

/// What kind of check it is, under `not-` too.
pub fn kind(check: &Check) -> Message {
    let prefix = if check.negated { "kind-not" } else { "kind" };
    Message::new(&format!("{prefix}.{}", check.kind.name()))
}

/// A few short lines on what it asks for.
pub fn summary(check: &Check) -> Vec<String> {
    check.kind.summary(check.written())
}
