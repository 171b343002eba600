//! Whether a value in an answer's JSON is the one that a label names.

use std::collections::BTreeMap;

use serde_json::Value;
use serde_json::value::RawValue;

use super::likeness::Likeness;
use super::numbers;
use crate::recipe::{json, split_list, template};
use crate::text::Locale;

/// `found` is sound JSON as it was written, so that a number keeps all its digits. A label that is
/// text stands for a value of any type, since a spreadsheet has nothing else. Any other keeps its type.
pub fn matches(label: &Value, found: &str, locale: Locale) -> bool {
    match label {
        Value::String(text) => is_spelled_by(text.trim(), found, locale),
        Value::Null => found == "null",
        Value::Bool(flag) => found.parse() == Ok(*flag),
        Value::Number(number) => is_number(&number.to_string(), found, Locale::English),
        Value::Array(labels) => serde_json::from_str::<Vec<&RawValue>>(found).is_ok_and(|items| {
            let mut pairs = labels.iter().zip(&items);
            labels.len() == items.len() && pairs.all(|(it, item)| matches(it, item.get(), locale))
        }),
        Value::Object(labels) => serde_json::from_str::<BTreeMap<String, &RawValue>>(found)
            .is_ok_and(|members| {
                let holds = |(key, label): (&String, &Value)| {
                    members.get(key).is_some_and(|member| matches(label, member.get(), locale))
                };
                labels.len() == members.len() && labels.iter().all(holds)
            }),
    }
}

/// What two spellings of one label have in common.
pub fn key(label: &Value) -> String {
    Likeness::LOOSE.form(template::as_text(label).trim())
}

fn is_spelled_by(text: &str, found: &str, locale: Locale) -> bool {
    match found.as_bytes().first() {
        Some(b'"') => serde_json::from_str::<String>(found)
            .is_ok_and(|own| Likeness::LOOSE.form(own.trim()) == Likeness::LOOSE.form(text)),
        Some(b'n') => text.is_empty() || text.eq_ignore_ascii_case(found),
        Some(b't' | b'f') => text.eq_ignore_ascii_case(found),
        Some(b'[' | b'{') => {
            let written = json::parse(text).ok().filter(|it| it.is_array() || it.is_object());
            matches(&written.unwrap_or_else(|| split_list(text).into()), found, locale)
        }
        _ => is_number(text, found, locale),
    }
}

fn is_number(text: &str, found: &str, locale: Locale) -> bool {
    // With a zero in front it is a code, such as 007.
    let is_code = matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]);
    let is_bare = found.starts_with(|c: char| c == '-' || c.is_ascii_digit());
    let amounts = || numbers::alone(text, locale).zip(numbers::alone(found, Locale::English));
    is_bare && !is_code && amounts().is_some_and(|(wanted, given)| given.is(&wanted))
}
