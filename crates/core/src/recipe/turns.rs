//! The turns between the system message and the prompt: the recipe's own, and a case's conversation.

use serde::Serialize;
use serde_json::Value;

use super::fields::Fields;
use super::{Place, Problem, Vars, template};
use crate::named;
use crate::record::{ChatMessage, Speaker};
use crate::text::{self, Message};

named! {
    /// Who says a turn.
    #[derive(Default)]
    pub enum Voice {
        System = "system",
        #[default]
        User = "user",
        Assistant = "assistant",
    }
}

impl From<Voice> for Speaker {
    fn from(voice: Voice) -> Self {
        match voice {
            Voice::System => Speaker::System,
            Voice::User => Speaker::User,
            Voice::Assistant => Speaker::Assistant,
        }
    }
}

/// One of a recipe's `messages`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ChatTurn {
    pub role: Voice,
    /// A template.
    pub content: String,
}

pub(super) fn read(value: &Value, place: Place, problems: &mut Vec<Problem>) -> ChatTurn {
    let mut fields = Fields::open(value, place, &["role", "content"], problems);
    let is_blank =
        |value: &Value| value.as_str().map_or(value.is_null(), |it| it.trim().is_empty());
    if value.is_object() && is_blank(fields.raw("role")) {
        fields.refuse("role", Message::new("turns.no-role"));
    }
    ChatTurn {
        role: fields.named("role").unwrap_or_default(),
        content: fields.text("content").unwrap_or_default(),
    }
}

/// Whether `value` is a list of chat messages, as the input of one of OpenAI's evals is.
pub fn is_conversation(value: &Value) -> bool {
    const ROLES: [&str; 6] = ["system", "developer", "user", "assistant", "tool", "function"];
    let has_role = |item: &Value| item["role"].as_str().is_some_and(|role| ROLES.contains(&role));
    let has_content = |item: &Value| item.get("content").is_some();
    value.as_array().is_some_and(|all| all.iter().all(has_role) && all.iter().any(has_content))
}

/// The turns that `template` stands for, if it is one variable and that holds a conversation.
pub(super) fn conversation(
    template: &str,
    vars: &Vars,
) -> Option<Result<Vec<ChatMessage>, Message>> {
    let name = template::sole_variable(template)?;
    let value = template::lookup(vars, name).filter(|value| is_conversation(value))?;
    let placed = |(item, n): (&Value, usize)| {
        let cause = Message::new("turns.unsendable").with("n", n).with("name", name);
        message(item).map_err(|found| cause.with("found", text::excerpt(found, 40)))
    };
    Some(value.as_array()?.iter().zip(1..).map(placed).collect())
}

/// The error is the word for what is in it that cannot be sent.
fn message(item: &Value) -> Result<ChatMessage, &str> {
    let role = match item["role"].as_str().unwrap_or_default() {
        // Every server takes `system`, which OpenAI reads as `developer`.
        "system" | "developer" => Speaker::System,
        "user" => Speaker::User,
        "assistant" => Speaker::Assistant,
        other => return Err(other),
    };
    let is_there = |key: &&str| !item[*key].is_null() && item[*key] != Value::Array(Vec::new());
    if let Some(key) = ["tool_calls", "function_call"].into_iter().find(is_there) {
        return Err(key);
    }
    fn words(part: &Value) -> Result<&str, &str> {
        part.as_str().or(part["text"].as_str()).ok_or(part["type"].as_str().unwrap_or("content"))
    }
    let content = match &item["content"] {
        Value::Array(parts) => parts.iter().map(words).collect::<Result<Vec<_>, _>>()?.join("\n"),
        part @ Value::Object(_) => words(part)?.to_owned(),
        other => template::as_text(other).into_owned(),
    };
    let name = item["name"].as_str().map(String::from);
    Ok(ChatMessage { name, ..ChatMessage::new(role, content) })
}
