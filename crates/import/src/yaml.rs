//! Reading a recipe from YAML or JSON, and writing one as YAML. Call it only from a worker.
//!
//! Reading starts from the parser's events, not from serde, because it needs each value's line
//! and its spelling: whether `1.10` is a number depends on where in a recipe it stands.

mod errors;
mod json;
mod rewrite;
mod scalar;
#[cfg(test)]
mod tests;
mod tree;
mod values;

use serde_json::Value;

use reflexion_core::recipe::Document;
use reflexion_core::text::Message;
pub use rewrite::rewrite;

/// Reads one YAML or JSON document. Text with nothing but comments in it gives `Null`.
pub fn read(text: &str) -> Result<Document, Message> {
    let text = text.trim_start_matches('\u{feff}');
    let root = tree::parse(&json::printable(inside_fence(text).unwrap_or(text)))?;
    values::document(root.as_deref())
}

/// A recipe copied from a chat comes in a Markdown fence. Its line break stays, so no line moves.
fn inside_fence(text: &str) -> Option<&str> {
    let inner = text.strip_prefix("```")?.trim_end().strip_suffix("```")?;
    Some(inner.trim_start_matches(|c: char| c.is_ascii_alphabetic()))
}

/// Writes YAML that [`read`] turns back into `value`.
pub fn write(value: &Value) -> String {
    let options = serde_saphyr::ser_options! {
        compact_list_indent: false,
        folded_wrap_chars: usize::MAX,
    };
    // The library spells 1e-7 as `1.0e-7`, which among a case's variables would come back as text.
    // For such a rare value JSON, which is YAML too, is less tidy but exact.
    serde_saphyr::to_string_with_options(value, options)
        .ok()
        .filter(|yaml| read(yaml).is_ok_and(|document| document.value == *value))
        .unwrap_or_else(|| format!("{}\n", json::printable(&format!("{value:#}"))))
}
