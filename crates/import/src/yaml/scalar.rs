//! What an unquoted value means. Only spellings that cannot be mistaken are anything but text.

use serde_json::{Number, Value};

/// Reads a plain scalar. `as_typed` is for one that will be printed: it stays text unless its
/// value prints with the very same characters.
pub fn resolve(text: &str, as_typed: bool) -> Value {
    let value = match text {
        "" | "~" => return Value::Null,
        "null" | "Null" | "NULL" => Some(Value::Null),
        "true" | "True" | "TRUE" => Some(true.into()),
        "false" | "False" | "FALSE" => Some(false.into()),
        _ => number(text).map(Value::Number),
    };
    let prints_alike = |value: &Value| value.to_string().as_str() == text;
    value.filter(|value| !as_typed || prints_alike(value)).unwrap_or_else(|| text.into())
}

/// JSON's numbers, and `.5`.
fn number(text: &str) -> Option<Number> {
    let digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let mantissa = unsigned.split(['e', 'E']).next()?;
    let whole = |part: &str| digits(part) && (part == "0" || !part.starts_with('0'));
    let well_formed = match mantissa.split_once('.') {
        Some((before, after)) => (before.is_empty() || whole(before)) && digits(after),
        None => whole(mantissa),
    };
    if !well_formed {
        return None;
    }
    if digits(unsigned) {
        return text
            .parse::<u64>()
            .map(Number::from)
            .or(text.parse::<i64>().map(Number::from))
            .ok();
    }
    let float: f64 = text.parse().ok()?;
    let vanished = float == 0.0 && mantissa.contains(|c| ('1'..='9').contains(&c));
    Number::from_f64(float).filter(|_| !vanished)
}
