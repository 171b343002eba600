//! Between the text in a field and the value in the document.

use serde_json::Value;

use reflexion_core::recipe::{Criterion, json, template};

/// How a field's text stands for a value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Codec {
    /// An empty field removes the key.
    Text,
    /// An empty field is empty text.
    Verbatim,
    Number,
    /// A list, one item a line.
    Lines,
    Json,
    /// A number, a flag, a list or an object where it reads as one, and else text.
    Loose,
    /// One criterion a line, as `name: description`, with `*2` at the end for a weight.
    Criteria,
}

/// Half the world writes 4.000 for four thousand, so it must not pass for a cap of 4.
fn is_thousands(text: &str) -> bool {
    let thousands = text.trim().strip_suffix(".000").and_then(|rest| rest.parse::<u32>().ok());
    matches!(thousands, Some(1..1000))
}

impl Codec {
    /// Text that is not what the field wants is kept as text, for validation to point at.
    pub fn encode(self, text: &str) -> Option<Value> {
        let parsed = |fits: fn(&Value) -> bool| json::parse(text).ok().filter(fits);
        match self {
            Codec::Verbatim => Some(text.into()),
            Codec::Loose => {
                let number = || Codec::Number.encode(text).filter(Value::is_number);
                json::parse(text).ok().or_else(number).or(Some(text.trim().into()))
            }
            Codec::Text => (!text.is_empty()).then(|| text.into()),
            _ if text.trim().is_empty() => None,
            Codec::Number if is_thousands(text) => Some(text.into()),
            Codec::Number => {
                // Half the world writes 0,7; but 1,000 is a thousand, and stays a mistake.
                let decimal_comma = text.split_once(',').is_some_and(|(_, rest)| rest.len() < 3);
                let plain = if decimal_comma { text.replace(',', ".") } else { text.to_owned() };
                let loose = || json::number(&plain).map(Value::from);
                parsed(Value::is_number).or_else(loose).or(Some(text.into()))
            }
            Codec::Lines => Some(text.lines().filter(|line| !line.is_empty()).collect()),
            Codec::Criteria => {
                Some(text.lines().filter(|line| !line.trim().is_empty()).map(criterion).collect())
            }
            Codec::Json => {
                parsed(|value| !value.is_string() && !value.is_null()).or(Some(text.into()))
            }
        }
    }

    pub fn decode(self, value: Option<&Value>) -> String {
        match (self, value) {
            (_, None) => String::new(),
            (Codec::Lines, Some(Value::Array(items))) => {
                items.iter().map(template::as_text).collect::<Vec<_>>().join("\n")
            }
            (Codec::Json, Some(value @ (Value::Object(_) | Value::Array(_)))) => {
                format!("{value:#}")
            }
            (Codec::Criteria, Some(Value::Array(items))) => {
                items.iter().map(criterion_line).collect::<Vec<_>>().join("\n")
            }
            // Text that would be read back as something else is shown in its quotes.
            (Codec::Loose, Some(value)) => match value.as_str() {
                Some(text) if !text.contains('\n') && self.encode(text).as_ref() == Some(value) => {
                    text.to_owned()
                }
                _ => value.to_string(),
            },
            (_, Some(value)) => template::as_text(value).into_owned(),
        }
    }
}

fn criterion(line: &str) -> Value {
    match Criterion::typed(line) {
        // Any other line is read as it stands, weight and all.
        Criterion { name, description, weight, .. }
            if line == format!("{name}: {description} *{weight}") =>
        {
            let weight = json::parse(&weight.to_string()).unwrap_or_default();
            serde_json::json!({ "name": name, "description": description, "weight": weight })
        }
        _ => line.into(),
    }
}

fn criterion_line(item: &Value) -> String {
    match Criterion::read(item).ok().filter(|_| item.is_object()) {
        Some(criterion) if criterion.weight != 1.0 || item.get("weight").is_some() => {
            format!("{criterion} *{}", criterion.weight)
        }
        Some(criterion) => criterion.to_string(),
        None => template::as_text(item).into_owned(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn typing_becomes_a_value_and_is_never_dropped() {
        for (codec, typed, value) in [
            (Codec::Text, "", None),
            (Codec::Verbatim, "", Some(json!(""))),
            (Codec::Number, " 3 ", Some(json!(3))),
            (Codec::Number, ".5", Some(json!(0.5))),
            (Codec::Number, "0,7", Some(json!(0.7))),
            (Codec::Number, "1,000", Some(json!("1,000"))),
            (Codec::Number, "4.000", Some(json!("4.000"))),
            (Codec::Number, "1.125", Some(json!(1.125))),
            (Codec::Number, "NaN", Some(json!("NaN"))),
            (Codec::Lines, "a, b\n\n c\n", Some(json!(["a, b", " c"]))),
            (Codec::Json, "{\"type\": \"object\"}", Some(json!({ "type": "object" }))),
            (Codec::Json, "{\"type\": ", Some(json!("{\"type\": "))),
            (
                Codec::Criteria,
                "tone\nfacts: all true *2",
                Some(json!(["tone", { "name": "facts", "description": "all true", "weight": 2 }])),
            ),
            (Codec::Criteria, "1. Tone - calm*3", Some(json!(["1. Tone - calm*3"]))),
            (Codec::Loose, "0,9", Some(json!(0.9))),
            (Codec::Loose, " low ", Some(json!("low"))),
            (Codec::Loose, "", Some(json!(""))),
            (Codec::Loose, "null", Some(json!(null))),
            (Codec::Loose, "\"7\"", Some(json!("7"))),
            (Codec::Loose, r#""a\nb""#, Some(json!("a\nb"))),
            (Codec::Loose, r#"{"a": [true]}"#, Some(json!({ "a": [true] }))),
            (Codec::Json, "null", Some(json!("null"))),
        ] {
            assert_eq!(codec.encode(typed), value, "{typed:?}");
            assert_eq!(codec.encode(&codec.decode(value.as_ref())), value, "{typed:?}");
        }
    }
}
