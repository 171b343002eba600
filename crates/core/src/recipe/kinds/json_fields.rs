//! `json-fields`: a label for each field of the answer's JSON. The verdict needs the JSON finder, so
//! `reflexion_checks` gives it.

use serde_json::{Map, Value, json};

use super::kind::{Key, Kind, Knows, Rule, Takes, Written};
use super::values;
use crate::matching::Finding;
use crate::recipe::{json, template};
use crate::text::{Message, excerpt};

const MAX_FIELDS: usize = 100;

pub struct JsonFields;

impl Kind for JsonFields {
    /// By path, and at least one.
    type Wanted = Map<String, Value>;

    fn takes(&self) -> Takes {
        Takes::Fields
    }

    fn keys(&self) -> &'static [Key] {
        &[Key::Language]
    }

    fn starts_hidden(&self) -> bool {
        true
    }

    /// A spreadsheet's cell holds the whole mapping as JSON text.
    fn read(&self, Written { value, .. }: Written) -> Result<Self::Wanted, Message> {
        let parsed = value.as_str().and_then(|text| json::parse(text).ok());
        let labels = match parsed.as_ref().unwrap_or(value) {
            Value::Object(labels) if !labels.is_empty() => labels,
            Value::Object(_) | Value::Null => return Err(Message::new("recipe.value.missing")),
            _ => return Err(Message::new("labels.value")),
        };
        if labels.len() > MAX_FIELDS {
            let message = Message::new("labels.too-many").with("limit", MAX_FIELDS);
            return Err(message.with("count", labels.len()));
        }
        match labels.keys().find(|path| !names_one_field(path)) {
            Some(path) => Err(Message::new("labels.path").with("path", excerpt(path, 60))),
            None => Ok(labels.clone()),
        }
    }

    fn summary(&self, labels: Self::Wanted) -> Vec<String> {
        let line = |(path, label): (&String, &Value)| {
            format!("{}: {}", values::verbatim(path), values::quoted(&template::as_text(label)))
        };
        values::first_lines(labels.iter().map(line).collect())
    }

    fn rule(&self, labels: Self::Wanted) -> Rule {
        Rule::Fields(labels)
    }

    fn withheld(&self, _: &str, _: Written, findings: &[Finding]) -> Option<Message> {
        let message = &findings.first()?.message;
        message.code.starts_with("check.json.").then(|| message.clone())
    }

    fn knows(&self) -> Knows {
        Knows::Answer
    }

    fn format_check(&self) -> Option<Value> {
        Some(json!({ "type": "contains-json" }))
    }
}

/// What JSONPath or jq would take for several fields, or count from the end, is never found here.
fn names_one_field(path: &str) -> bool {
    let is_query = ["[*]", "[]", "[-", "[?", ".*"].iter().any(|mark| path.contains(mark));
    !path.trim().is_empty() && !is_query && !["$.", "$[", "."].iter().any(|it| path.starts_with(it))
}
