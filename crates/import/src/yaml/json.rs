//! The two places where reading JSON as YAML would go wrong.

use std::borrow::Cow;

use reflexion_core::recipe::json;
use reflexion_core::text::Message;

/// Escapes the characters that a JSON string may hold and YAML may not. No line moves.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    let unprintable = |c| matches!(c, '\u{7f}'..='\u{9f}' | '\u{fffe}' | '\u{ffff}');
    if !text.contains(unprintable) || json::parse(text).is_err() {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if unprintable(c) {
            escaped += &format!("\\u{:04x}", c as u32);
        } else {
            escaped.push(c);
        }
    }
    escaped.into()
}

/// JSON with a missing comma or a comment is often valid YAML, in which an unquoted `scalar`
/// runs on into the next key.
pub(crate) fn swallows_key(scalar: &str) -> bool {
    scalar.contains('"') || scalar.starts_with("//") || scalar.starts_with("/*")
}

/// What is wrong with `text` as JSON, if that is what it was meant to be.
pub fn mistake(text: &str) -> Option<Message> {
    // Only the opening is looked at, since this is asked of many scalars.
    let mut opening = text.bytes().take(256).filter(|byte| !byte.is_ascii_whitespace());
    let meant_as_json = matches!(
        (opening.next(), opening.next()),
        (Some(b'{'), Some(b'"' | b'/')) | (Some(b'/'), Some(b'/' | b'*'))
    );
    meant_as_json.then(|| json::parse(text).err())?
}
