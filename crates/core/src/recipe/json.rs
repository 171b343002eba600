//! Parsing JSON text within the nesting limit.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::text::{self, Message};

/// Levels of nesting allowed in a user's or a model's JSON or YAML.
pub const MAX_DEPTH: usize = 128;
/// Further levels allowed in our own formats, which wrap such values.
const WRAPPING: usize = 16;

/// Parses JSON that a person wrote.
pub fn parse(text: &str) -> Result<Value, Message> {
    parse_within(text, MAX_DEPTH)
}

/// Parses one of our own formats. Going by way of a `Value`, here and in [`write`], gives each type
/// one reader and one writer in the page, whatever it is nested in.
pub fn parse_stored<T: DeserializeOwned>(text: &str) -> Result<T, Message> {
    convert(parse_within(text, MAX_DEPTH + WRAPPING)?)
}

pub fn convert<T: DeserializeOwned>(value: Value) -> Result<T, Message> {
    let misshapen =
        |error| Message::new("json.shape").with("detail", text::excerpt(&format!("{error}"), 300));
    T::deserialize(value).map_err(misshapen)
}

/// Writes one of our own formats.
pub fn write<T: serde::Serialize>(value: &T) -> String {
    serde_json::to_value(value)
        .expect("our formats have text keys and no failing fields")
        .to_string()
}

/// A number as people type it. `str::parse` would add 12 KB of tables to the first load.
pub fn number(text: &str) -> Option<f64> {
    let text = text.trim().trim_end_matches('.');
    parse(&if text.starts_with('.') { format!("0{text}") } else { text.to_owned() }).ok()?.as_f64()
}

pub fn too_deep() -> Message {
    Message::new("json.too-deep").with("limit", MAX_DEPTH)
}

fn parse_within(text: &str, limit: usize) -> Result<Value, Message> {
    if depth(text) > limit {
        return Err(too_deep());
    }
    let mut parser = serde_json::Deserializer::from_str(text);
    parser.disable_recursion_limit();
    let value = Value::deserialize(&mut parser).map_err(|error| syntax_error(text, &error))?;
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
        .with("detail", text::excerpt(detail, 200))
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
