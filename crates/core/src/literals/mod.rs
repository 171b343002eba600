//! The expected value of a call: from what is typed to the recipe, and from there to a comparison.

mod datum;
mod literal;

use serde_json::Value;

use crate::recipe::{Expected, Language, json};
use crate::text::{self, Message};
pub use datum::Datum;
pub use literal::parse;

/// What a test holds for `text`: JSON or plain text where that loses nothing, else the very words.
pub fn typed(text: &str, language: Language) -> Expected {
    // Past 15 digits, a reader of JSON may round.
    let is_long = text.split(|c: char| !c.is_ascii_digit()).any(|digits| digits.len() > 15);
    match (read_text(text, language), json::parse(text)) {
        (Ok(Datum::Text(text)), _) => Expected::Json(text.into()),
        (_, Ok(value)) if !is_long => Expected::Json(value),
        _ => Expected::Literal(text.to_owned()),
    }
}

pub fn read(expected: &Expected, language: Language) -> Result<Datum, Message> {
    match expected {
        Expected::Json(value) => Ok(value.into()),
        Expected::Literal(text) => read_text(text, language),
    }
}

/// Text needs no quotes, unless it looks like a value.
fn read_text(text: &str, language: Language) -> Result<Datum, Message> {
    let as_json =
        || literal::parse(text, Language::JavaScript).filter(|_| json::parse(text).is_ok());
    match as_json().or_else(|| literal::parse(text, language)) {
        Some(value) => Ok(value),
        None if looks_like_code(text.trim()) => Err(Message::new("code.literal")
            .with("text", text::excerpt(text, 60))
            .with_message("language", name_of(language))),
        None => Ok(Datum::Text(text.to_owned())),
    }
}

fn looks_like_code(text: &str) -> bool {
    let head = text.strip_prefix("new ").unwrap_or(text).split('(').next().unwrap_or_default();
    let is_call =
        text.ends_with(')') && head.chars().all(|c| c.is_ascii_alphanumeric() || "._$".contains(c));
    let is_power =
        text.contains("**") && text.starts_with(|c: char| c.is_ascii_digit() || c == '-');
    text.starts_with(['[', '{', '(', '"', '\''])
        || ["None", "True", "False", "undefined"].contains(&text)
        || is_call
        || is_power
}

/// As the language writes it.
pub fn shown(expected: &Expected, language: Language) -> String {
    match (expected, read(expected, language)) {
        (Expected::Json(value), _) => written(value, language),
        (_, Ok(Datum::Text(text))) => written(&text.into(), language),
        (Expected::Literal(text), _) => text.trim().to_owned(),
    }
}

fn written(value: &Value, language: Language) -> String {
    let list = |items: Vec<String>| items.join(", ");
    match (value, language) {
        (Value::Null, Language::Python) => "None".to_owned(),
        (Value::Bool(true), Language::Python) => "True".to_owned(),
        (Value::Bool(false), Language::Python) => "False".to_owned(),
        (Value::String(text), Language::Python) if !text.contains(['\'', '"']) => {
            value.to_string().replace('"', "'")
        }
        (Value::Array(items), _) => {
            format!("[{}]", list(items.iter().map(|it| written(it, language)).collect()))
        }
        (Value::Object(entries), _) => {
            let entry = |(key, it): (&String, &Value)| {
                format!("{}: {}", written(&key.as_str().into(), language), written(it, language))
            };
            format!("{{{}}}", list(entries.iter().map(entry).collect()))
        }
        _ => value.to_string(),
    }
}

pub fn name_of(language: Language) -> Message {
    match language {
        Language::Python => Message::new("code.language.python"),
        Language::JavaScript => Message::new("code.language.javascript"),
    }
}
