//! What an attendee is shown, and what they send back. An [`Arg`] is either someone's text or a
//! message, which each phone words in its own language.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use reflexion_core::text::{Arg, Message};

/// An attendee's text for each [`Field::key`].
pub type Entry = BTreeMap<String, String>;

/// The key of the field that holds a lesson.
pub const LESSON: &str = "lesson";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sheet {
    /// The activity's.
    pub id: String,
    pub title: Arg,
    pub instructions: Arg,
    /// The task, and whatever else there is to read.
    pub facts: Vec<Fact>,
    /// Never empty. The first is the main one.
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fact {
    pub label: Arg,
    /// It may have several lines.
    pub text: Arg,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Field {
    pub key: String,
    pub label: Message,
    pub kind: FieldKind,
    /// The text to start from, or the [`Choice::value`].
    pub start: Arg,
    /// In characters.
    pub limit: usize,
    /// Few will want it, so it can be folded away.
    pub is_extra: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FieldKind {
    Text,
    Choice(Vec<Choice>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub value: String,
    pub label: Arg,
}

impl Sheet {
    /// The entry of someone who has changed nothing, in the interface's language.
    pub fn start(&self) -> Entry {
        self.fields.iter().map(|field| (field.key.clone(), field.start.to_string())).collect()
    }
}

impl Fact {
    pub(super) fn new(label: Message, text: impl Into<String>) -> Self {
        Self { label: Arg::Message(label), text: Arg::Text(text.into()) }
    }
}

impl Field {
    pub(super) fn text(key: &str, label: Message, start: Arg, limit: usize) -> Self {
        Self { key: key.into(), label, kind: FieldKind::Text, start, limit, is_extra: false }
    }

    /// Why `text` is too long or no choice of this field. A phone can ask this before it sends.
    pub fn objection(&self, text: &str) -> Option<Message> {
        let refusal = match &self.kind {
            FieldKind::Choice(all) if all.iter().all(|choice| choice.value != text) => {
                Message::new("entry.no-such-choice")
            }
            FieldKind::Text if text.chars().nth(self.limit).is_some() => {
                Message::new("entry.too-long").with("limit", self.limit)
            }
            _ => return None,
        };
        Some(self.refuse(refusal))
    }

    pub(super) fn refuse(&self, problem: Message) -> Message {
        let at = Message::new("entry.at").with_message("field", self.label.clone());
        at.with_message("problem", problem)
    }
}
