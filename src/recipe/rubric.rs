//! What a judge, or a person, is to hold an answer to.

use std::fmt;

use serde_json::Value;

use super::check::unknown_key;
use super::named;
use crate::text::Message;

#[derive(Clone, Debug, PartialEq)]
pub enum Rubric {
    /// At least one, each with a name of its own.
    Criteria(Vec<Criterion>),
    Text(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Criterion {
    pub name: String,
    pub description: String,
    pub weight: f64,
}

named! {
    /// The scores that a judge may give.
    #[derive(Default)]
    pub enum Scale {
        #[default]
        Continuous = "continuous",
        Binary = "binary",
    }
}

impl Rubric {
    pub const DEFAULT_CRITERIA: [&str; 6] =
        ["completeness", "accuracy", "clarity", "structure", "relevance", "specificity"];
    pub const DEFAULT_THRESHOLD: f64 = 0.85;

    pub(super) fn read(value: &Value) -> Result<Self, Message> {
        let criteria = match value {
            Value::String(text) if !text.trim().is_empty() => {
                return Ok(Rubric::Text(text.clone()));
            }
            Value::Null | Value::String(_) => Self::DEFAULT_CRITERIA.map(Value::from).to_vec(),
            Value::Array(items) if !items.is_empty() => items.clone(),
            _ => return Err(Message::new("recipe.value.rubric")),
        };
        let criteria: Vec<_> = criteria.iter().map(Criterion::read).collect::<Result<_, _>>()?;
        for (at, criterion) in criteria.iter().enumerate() {
            if criteria[..at].iter().any(|other| other.name.eq_ignore_ascii_case(&criterion.name)) {
                return Err(
                    Message::new("recipe.value.criterion-twice").with("name", &criterion.name)
                );
            }
        }
        Ok(Rubric::Criteria(criteria))
    }
}

/// As a line of a rubric.
impl fmt::Display for Criterion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let colon = if self.description.is_empty() { "" } else { ": " };
        write!(f, "{}{colon}{}", self.name, self.description)
    }
}

impl Criterion {
    /// `name`, `name: description`, or a mapping that can also give a weight.
    pub fn read(value: &Value) -> Result<Self, Message> {
        const KEYS: [&str; 3] = ["name", "description", "weight"];
        let (name, description) = match value {
            Value::String(text) => text.split_once(": ").unwrap_or((text, "")),
            Value::Object(keys) => match (keys.get("name"), keys.iter().next()) {
                // Unquoted in YAML, `name: description` is a mapping of one key.
                (None, Some((name, Value::String(text)))) if keys.len() == 1 => (&**name, &**text),
                _ => {
                    if let Some(key) = keys.keys().find(|key| !KEYS.contains(&key.as_str())) {
                        return Err(unknown_key(key, &KEYS));
                    }
                    let text = |key| value[key].as_str().unwrap_or_default();
                    (text("name"), text("description"))
                }
            },
            _ => ("", ""),
        };
        let weight = value.get("weight").map_or(Some(1.0), Value::as_f64).filter(|w| *w > 0.0);
        match weight.filter(|_| !name.trim().is_empty()) {
            Some(weight) => Ok(Self {
                name: name.trim().into(),
                description: description.trim().into(),
                weight,
            }),
            None => Err(Message::new("recipe.value.rubric")),
        }
    }
}
