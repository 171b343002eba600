//! Interface text by its code.

use reflexion_core::text::Message;

/// The catalogue's text for `code`.
pub fn t(code: &str) -> String {
    Message::new(code).to_string()
}

/// The same, for an entry that depends on a count.
pub fn t_count(code: &str, count: usize) -> String {
    Message::new(code).with("count", count).to_string()
}
