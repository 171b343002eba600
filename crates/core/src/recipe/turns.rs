//! The turns between the system message and the prompt.

use serde::Serialize;
use serde_json::Value;

use super::fields::Fields;
use super::{Place, Problem};
use crate::named;
use crate::text::Message;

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
