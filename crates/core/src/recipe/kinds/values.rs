//! Reading and showing the values that several types take.

use serde_json::Value;

use crate::recipe::json;
use crate::recipe::list::split_list;
use crate::text::{self, Arg, Locale, Message};

pub fn scalar(value: &Value) -> Result<String, Message> {
    match value {
        Value::Null => Err(Message::new("recipe.value.missing")),
        Value::String(text) => Ok(text.clone()),
        Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
        Value::Array(_) | Value::Object(_) => Err(Message::new("recipe.value.text")),
    }
}

/// Empty text is in every answer, so it would make a check that cannot fail.
pub fn filled(value: &Value) -> Result<String, Message> {
    let text = scalar(value)?;
    if text.is_empty() { Err(Message::new("recipe.value.missing")) } else { Ok(text) }
}

pub fn list(value: &Value) -> Result<Vec<String>, Message> {
    let texts: Vec<String> = match value {
        // An item may be a variable that holds a list.
        Value::Array(items) => (items.iter())
            .flat_map(|item| item.as_array().map_or(std::slice::from_ref(item), Vec::as_slice))
            .map(filled)
            .collect::<Result<_, _>>()?,
        Value::Object(_) => return Err(Message::new("recipe.value.list")),
        other => {
            let text = scalar(other)?;
            // A spreadsheet's cell holds a list as JSON text.
            let parsed = json::parse(&text).ok().filter(Value::is_array);
            parsed.and_then(|items| list(&items).ok()).unwrap_or_else(|| split_list(&text))
        }
    };
    if texts.is_empty() { Err(Message::new("recipe.value.list")) } else { Ok(texts) }
}

/// A short answer, as `language` writes it.
pub fn short(value: &Value, language: Locale) -> Result<String, Message> {
    match (value, language) {
        // The number 1.125 must not become a Dutch 1125.
        (Value::Number(number), Locale::Dutch) => Ok(number.to_string().replace('.', ",")),
        _ => filled(value),
    }
}

/// A text in a summary.
pub fn quoted(text: &str) -> String {
    format!("“{}”", text::excerpt(text, 60))
}

/// A line of a summary that is shown as it was typed.
pub(crate) fn verbatim(text: &str) -> String {
    text::excerpt(text, 80)
}

pub fn first_line(text: &str) -> String {
    verbatim(text.trim().lines().next().unwrap_or_default())
}

/// A line of a summary that lists things.
pub fn series(items: Arg) -> String {
    text::excerpt(&items.to_string(), 200)
}

/// A summary with a line for each field, of which the last counts those that do not fit.
pub fn first_lines(mut lines: Vec<String>) -> Vec<String> {
    const MAX_LINES: usize = 6;
    if lines.len() > MAX_LINES {
        let more = Message::new("summary.more").with("count", lines.len() - MAX_LINES + 1);
        lines.splice(MAX_LINES - 1.., [more.to_string()]);
    }
    lines
}
