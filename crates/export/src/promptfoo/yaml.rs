//! YAML that every reader takes alike: a text is bare only if it is a word that can mean nothing else.

use serde_json::Value;

use crate::quoting::{is_odd, quoted};

pub fn write(config: &Value) -> String {
    let mut out = String::new();
    for (key, value) in config.as_object().into_iter().flatten() {
        out.extend(["\n", &scalar(key), ":"]);
        push(&mut out, value, 1, false);
    }
    out
}

/// `value`, after a key's colon or an item's dash.
fn push(out: &mut String, value: &Value, depth: usize, is_item: bool) {
    let margin = "  ".repeat(depth);
    let entries: Vec<(String, &Value)> = match value {
        Value::Object(keys) => keys.iter().map(|(key, it)| (scalar(key) + ":", it)).collect(),
        Value::Array(items) => items.iter().map(|it| ("-".to_owned(), it)).collect(),
        _ => Vec::new(),
    };
    match value {
        Value::String(text) if suits_a_block(text) => {
            *out += " |-\n";
            for line in text.split('\n') {
                out.extend([if line.is_empty() { "" } else { margin.as_str() }, line, "\n"]);
            }
        }
        Value::String(text) => out.extend([" ", &scalar(text), "\n"]),
        _ if entries.is_empty() => *out += &format!(" {value}\n"),
        _ => {
            for (at, (lead, inner)) in entries.iter().enumerate() {
                match at {
                    0 if is_item => out.push(' '),
                    0 => out.extend(["\n", margin.as_str()]),
                    _ => *out += &margin,
                }
                *out += lead;
                push(out, inner, depth + 1, value.is_array());
            }
        }
    }
}

fn suits_a_block(text: &str) -> bool {
    text.contains('\n')
        && text.trim() == text
        && !text.contains(|c| c != '\n' && is_odd(c))
        && !text.contains(" \n")
}

fn scalar(text: &str) -> String {
    const MEANT: [&str; 11] =
        ["true", "false", "null", "yes", "no", "on", "off", "y", "n", "nan", "inf"];
    let is_word = text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
        && !MEANT.iter().any(|it| it.eq_ignore_ascii_case(text));
    if is_word { text.to_owned() } else { quoted(text) }
}
