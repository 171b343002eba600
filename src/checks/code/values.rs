//! The expected value of a call: comparing with it, and writing it as the language would.

use serde_json::Value;

use crate::recipe::Language;

/// As JSON, where `1` is `1.0` but not `true`, and the order of keys does not matter.
pub fn same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) if a.is_f64() || b.is_f64() => {
            a.as_f64() == b.as_f64()
        }
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| same(a, b)))
        }
        _ => a == b,
    }
}

pub fn literal(value: &Value, language: Language) -> String {
    let list = |items: Vec<String>| items.join(", ");
    match (value, language) {
        (Value::Null, Language::Python) => "None".to_owned(),
        (Value::Bool(true), Language::Python) => "True".to_owned(),
        (Value::Bool(false), Language::Python) => "False".to_owned(),
        (Value::String(text), Language::Python) if !text.contains(['\'', '"']) => {
            value.to_string().replace('"', "'")
        }
        (Value::Array(items), _) => {
            format!("[{}]", list(items.iter().map(|it| literal(it, language)).collect()))
        }
        (Value::Object(entries), _) => {
            let entry = |(key, it): (&String, &Value)| {
                format!("{}: {}", literal(&key.as_str().into(), language), literal(it, language))
            };
            format!("{{{}}}", list(entries.iter().map(entry).collect()))
        }
        _ => value.to_string(),
    }
}
