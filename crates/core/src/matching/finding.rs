//! One thing that is wrong with an answer, and where. Records store both.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::text::{Locale, Message};

/// A range of UTF-8 bytes. It may come from a file, so slice with `get`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self { start: range.start, end: range.end }
    }
}

/// One thing that is wrong.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub message: Message,
    /// The message in the words that a model is sent.
    pub text: String,
    /// What it is about, such as `items[0].id`. It is the same from trial to trial.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    /// Where in the answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub span: Option<Span>,
}

impl Finding {
    pub fn new(message: Message) -> Self {
        Self { text: message.said_in(Locale::English), message, subject: None, span: None }
    }

    pub fn about(self, subject: impl Into<String>) -> Self {
        Self { subject: Some(subject.into()), ..self }
    }

    pub fn at(self, span: impl Into<Span>) -> Self {
        Self { span: Some(span.into()), ..self }
    }
}
