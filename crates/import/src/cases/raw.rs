//! JSON values as slices of the file, so that each keeps its line and a number keeps its digits.

use serde::de::IgnoredAny;
use serde_json::{Deserializer, Value};

use super::limits::Budget;
use reflexion_core::recipe::json;
use reflexion_core::text::Message;

pub(crate) const SPACE: [char; 3] = [' ', '\t', '\n'];

/// The value that `text` starts with, and what follows it.
pub fn split(text: &str) -> Option<(&str, &str)> {
    let mut stream = Deserializer::from_str(text).into_iter::<IgnoredAny>();
    stream.next()?.ok()?;
    text.split_at_checked(stream.byte_offset())
}

/// A valid list's items, or a valid object's keys and values by turns.
pub fn items(container: &str) -> impl Iterator<Item = &str> {
    let mut rest = container.get(1..).unwrap_or_default();
    std::iter::from_fn(move || {
        let (item, after) = split(rest.trim_start_matches([' ', '\t', '\n', ',', ':']))?;
        rest = after;
        Some(item)
    })
}

pub fn entries(object: &str) -> Result<Vec<(String, &str)>, Message> {
    let items: Vec<_> = items(object).collect();
    items.chunks_exact(2).map(|pair| Ok((string(pair[0])?, pair[1]))).collect()
}

pub fn string(raw: &str) -> Result<String, Message> {
    serde_json::from_str(raw).map_err(|_| Message::new("cases.json.surrogate"))
}

/// Refuses what is too deep, or has too many values, before any of it is built.
pub fn bound(text: &str, budget: &mut Budget) -> Result<(), Message> {
    let mut depth = 0usize;
    for byte in outside_strings(text).flat_map(str::bytes) {
        match byte {
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > json::MAX_DEPTH {
            return Err(json::too_deep());
        } else if matches!(byte, b',' | b']' | b'}') {
            budget.spend(1, 0)?;
        }
    }
    Ok(())
}

/// The value of valid JSON, or its text if that is the only way to keep every digit.
pub fn exact(raw: &str) -> Result<Value, Message> {
    match unsafe_numbers(raw).next() {
        Some(_) => Ok(raw.into()),
        None => parse(raw),
    }
}

pub fn parse(raw: &str) -> Result<Value, Message> {
    json::parse(raw).map_err(|_| Message::new("cases.json.surrogate"))
}

/// The numbers that would come out of a float, and so out of JavaScript, as other numbers.
pub(crate) fn unsafe_numbers(raw: &str) -> impl Iterator<Item = &str> {
    let words = outside_strings(raw).flat_map(|part| part.split(|c| "[]{},: \t\n".contains(c)));
    let numbers = words.filter(|word| word.starts_with(|c: char| c == '-' || c.is_ascii_digit()));
    numbers.filter(|number| {
        let float = number.parse::<f64>().ok().filter(|float| float.is_finite());
        let is_whole = !number.contains(['.', 'e', 'E']);
        float.is_none_or(|float| {
            is_whole && float.abs() >= 2f64.powi(53)
                || digits(number) != digits(&format!("{float:e}"))
        })
    })
}

fn digits(number: &str) -> String {
    let mantissa = number.split(['e', 'E']).next().unwrap_or_default();
    mantissa.replace(['-', '.'], "").trim_matches('0').to_owned()
}

fn outside_strings(text: &str) -> impl Iterator<Item = &str> {
    let (mut inside, mut escaped) = (false, false);
    let is_quote = move |c: char| {
        let is_quote = c == '"' && !escaped;
        escaped = inside && c == '\\' && !escaped;
        inside ^= is_quote;
        is_quote
    };
    text.split(is_quote).step_by(2)
}
