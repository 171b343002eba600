//! Reading starts from the parser's events, not from serde, because it needs each value's line
//! and its spelling: whether `1.10` is a number depends on where in a recipe it stands.

use reflexion_core::recipe::Document;
use reflexion_core::text::Message;

use super::{json, tree, values};

/// Reads one YAML or JSON document. Text with nothing but comments in it gives `Null`.
pub fn read(text: &str) -> Result<Document, Message> {
    let text = text.trim_start_matches('\u{feff}');
    let root = tree::parse(&json::printable(inside_fence(text).unwrap_or(text)))?;
    values::document(root.as_deref())
}

/// The same for another tool's file, in which a number is a number wherever it stands.
pub(crate) fn read_plain(text: &str) -> Result<Document, Message> {
    values::plain_document(tree::parse(&json::printable(text))?.as_deref())
}

/// A recipe copied from a chat comes in a Markdown fence. Its line break stays, so no line moves.
pub(crate) fn inside_fence(text: &str) -> Option<&str> {
    let inner = text.strip_prefix("```")?.trim_end().strip_suffix("```")?;
    Some(inner.trim_start_matches(|c: char| c.is_ascii_alphabetic()))
}
