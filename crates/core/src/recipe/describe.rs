//! A check in plain words.

use super::{Check, Named};
use crate::text::Message;

/// Its name, or else what kind of check it is.
pub fn title(check: &Check) -> String {
    let prefix = if check.negated { "kind-not" } else { "kind" };
    let kind = || Message::new(&format!("{prefix}.{}", check.kind.name())).to_string();
    check.name.clone().unwrap_or_else(kind)
}

/// A few short lines on what it asks for.
pub fn summary(check: &Check) -> Vec<String> {
    check.kind.summary(check.written())
}
