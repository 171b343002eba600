//! What a code check runs.

use serde_json::Value;

use super::named::unknown_key;
use crate::named;
use crate::text::Message;

named! {
    #[derive(Default)]
    pub enum Language {
        #[default]
        Python = "python",
        JavaScript = "javascript",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Tests {
    /// At least one.
    Calls(Vec<TestCall>),
    Source(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct TestCall {
    /// An expression, as source text.
    pub call: String,
    pub expected: Expected,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expected {
    Json(Value),
    /// As the test's language writes it, which can say more than JSON and loses no digit.
    Literal(String),
}

impl Expected {
    /// The one that `test` has, if it has just one.
    pub fn of(test: &Value) -> Option<Self> {
        match (test.get("expected"), test.get("literal")) {
            (None, Some(Value::String(text))) => Some(Self::Literal(text.clone())),
            (Some(value), None) | (None, Some(value)) => Some(Self::Json(value.clone())),
            _ => None,
        }
    }

    /// Its key and value in a test.
    pub fn entry(self) -> (&'static str, Value) {
        match self {
            Self::Json(value) => ("expected", value),
            Self::Literal(text) => ("literal", text.into()),
        }
    }
}

impl Tests {
    pub(super) fn read(value: &Value) -> Result<Self, Message> {
        match value {
            Value::String(source) if !source.trim().is_empty() => Ok(Tests::Source(source.clone())),
            // Lines of source, as MBPP has them.
            Value::Array(lines) if !lines.is_empty() && lines.iter().all(Value::is_string) => {
                let lines: Vec<_> = lines.iter().filter_map(Value::as_str).collect();
                Self::read(&lines.join("\n").into())
            }
            Value::Array(items) if !items.is_empty() => items
                .iter()
                .enumerate()
                .map(TestCall::read)
                .collect::<Result<_, _>>()
                .map(Tests::Calls),
            Value::Null | Value::String(_) | Value::Array(_) => {
                Err(Message::new("recipe.value.no-tests"))
            }
            _ => Err(Message::new("recipe.value.test").with("n", 1)),
        }
    }
}

impl TestCall {
    fn read((index, value): (usize, &Value)) -> Result<Self, Message> {
        const KEYS: [&str; 3] = ["call", "expected", "literal"];
        let mut keys = value.as_object().into_iter().flat_map(|keys| keys.keys());
        if let Some(key) = keys.find(|key| !KEYS.contains(&key.as_str())) {
            return Err(unknown_key(key, &KEYS));
        }
        match (value["call"].as_str().filter(|call| !call.trim().is_empty()), Expected::of(value)) {
            (Some(call), Some(expected)) => Ok(Self { call: call.to_owned(), expected }),
            _ => Err(Message::new("recipe.value.test").with("n", index + 1)),
        }
    }
}
