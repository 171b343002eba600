//! From headers to variable names.

use crate::recipe::template::{self, Piece};

/// What two spellings of one name have in common.
pub fn key(name: &str) -> String {
    variable(name).replace(['-', '_'], "")
}

/// ` Order ID ` as `order_id`. Empty if nothing in the header can be part of a name.
pub fn variable(header: &str) -> String {
    let header = header.to_lowercase().replace(['\u{FEFF}', '\u{200B}', '\u{AD}'], "");
    let is_break = |c: char| {
        c.is_whitespace() || c.is_ascii() && !c.is_ascii_alphanumeric() && !"_-.".contains(c)
    };
    let words: Vec<_> = header.split(is_break).filter(|word| !word.is_empty()).collect();
    let name = words.join("_");
    if name.is_empty() || is_valid(&name) { name } else { format!("_{name}") }
}

/// Whether `{{name}}` would stand for it.
pub fn is_valid(name: &str) -> bool {
    let used = format!("{{{{{name}}}}}");
    matches!(template::pieces(&used)[..], [Piece::Variable { name: found, .. }] if found == name)
}
