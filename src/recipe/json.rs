//! Parsing JSON text within the nesting limit.

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::text::Message;

/// Levels of nesting allowed in a user's or a model's JSON or YAML.
pub const MAX_DEPTH: usize = 128;
/// Further levels allowed in our own formats, which wrap such values.
const WRAPPING: usize = 16;

/// Parses JSON that a person wrote.
pub fn parse(text: &str) -> Result<Value, Message> {
    parse_within(text, MAX_DEPTH)
}

/// Parses one of our own formats.
pub fn parse_stored<T: DeserializeOwned>(text: &str) -> Result<T, Message> {
    parse_within(text, MAX_DEPTH + WRAPPING)
}

/// Writes one of our own formats.
pub fn write<T: serde::Serialize>(value: &T) -> String {
    serde_json::to_string(value).expect("our formats have text keys and no failing fields")
}

pub fn too_deep() -> Message {
    Message::new("json.too-deep").with("limit", MAX_DEPTH)
}

fn parse_within<T: DeserializeOwned>(text: &str, limit: usize) -> Result<T, Message> {
    if depth(text) > limit {
        return Err(too_deep());
    }
    let mut parser = serde_json::Deserializer::from_str(text);
    parser.disable_recursion_limit();
    let value = T::deserialize(&mut parser).map_err(|error| syntax_error(text, &error))?;
    parser.end().map_err(|error| syntax_error(text, &error))?;
    Ok(value)
}

fn syntax_error(text: &str, error: &serde_json::Error) -> Message {
    let detail = error.to_string();
    let detail = detail.rsplit_once(" at line ").map_or(detail.as_str(), |(cause, _)| cause);
    // serde_json counts a column in bytes; people count characters.
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let column = line.char_indices().take_while(|(at, _)| *at < error.column()).count();
    Message::new("json.syntax")
        .with("line", error.line().max(1))
        .with("column", column.max(1))
        .with("detail", crate::text::excerpt(detail, 200))
}

fn depth(text: &str) -> usize {
    let (mut depth, mut deepest, mut in_string) = (0usize, 0, false);
    let mut bytes = text.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' if in_string => drop(bytes.next()),
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}
