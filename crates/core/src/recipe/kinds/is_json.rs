//! `is-json` and `contains-json`. The verdict needs the schema validator, so `reflexion_checks` gives it.

use serde_json::{Value, json};

use super::kind::{Key, Kind, Knows, Rule, Takes, Written};
use super::values;
use crate::matching::pattern::literals;
use crate::recipe::wrappers::unwrapped;
use crate::recipe::{json, schema_fields, template};
use crate::text::Message;

pub struct Json {
    /// The answer is JSON and nothing else.
    pub whole: bool,
}

impl Kind for Json {
    /// The schema, if there is one.
    type Wanted = Option<Value>;

    fn takes(&self) -> Takes {
        Takes::Schema
    }

    fn keys(&self) -> &'static [Key] {
        &[Key::AssertFormats]
    }

    /// A schema may also be given as JSON text, which is how a form holds one that is half typed.
    fn read(&self, Written { value, .. }: Written) -> Result<Option<Value>, Message> {
        match value {
            Value::Null => Ok(None),
            Value::String(text) if text.trim().is_empty() => Ok(None),
            Value::String(text) => json::parse(text)
                .map(|schema| Some(unwrapped(&schema).clone()))
                .map_err(|error| Message::new("recipe.value.schema").with_message("cause", error)),
            schema => Ok(Some(unwrapped(schema).clone())),
        }
    }

    fn summary(&self, schema: Option<Value>) -> Vec<String> {
        let Some(fields) = schema_fields::read(schema.as_ref()) else {
            return vec![Message::new("summary.schema").to_string()];
        };
        values::first_lines(fields.iter().map(schema_fields::Field::describe).collect())
    }

    fn rule(&self, schema: Option<Value>) -> Rule {
        Rule::Json { whole: self.whole, schema }
    }

    fn knows(&self) -> Knows {
        Knows::ShapeIfOpen
    }

    fn spelled_out(&self, Written { value, .. }: Written) -> Option<Vec<String>> {
        let parsed = value.as_str().and_then(|text| json::parse(text).ok());
        Some(pinned(parsed.as_ref().unwrap_or(value)))
    }

    fn format_check(&self) -> Option<Value> {
        Some(json!({ "type": "contains-json" }))
    }

    fn topic(&self) -> Option<&'static str> {
        Some(
            "json schema field key property value type format quote string integer number fence \
             markdown 형식 필드 키 값 따옴표 문자열 정수 숫자 形式 キー 値 引用符 文字列 整数 数値",
        )
    }
}

/// The values that a schema leaves an answer no choice about.
fn pinned(schema: &Value) -> Vec<String> {
    let within = |(key, value): (&String, &Value)| match (key.as_str(), value) {
        ("const", _) => vec![template::as_text(value).into_owned()],
        ("enum", Value::Array(only)) if only.len() == 1 => vec![template::as_text(&only[0]).into()],
        ("minimum", Value::Number(_)) if schema["maximum"] == *value => vec![value.to_string()],
        ("pattern", Value::String(pattern)) => literals(pattern),
        _ => pinned(value),
    };
    match schema {
        Value::Object(keys) => keys.iter().flat_map(within).collect(),
        Value::Array(items) => items.iter().flat_map(pinned).collect(),
        _ => Vec::new(),
    }
}
