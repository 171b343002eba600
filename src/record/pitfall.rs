//! A way in which the loop went wrong, as opposed to an answer.

use serde::{Deserialize, Serialize};

use super::Span;
use crate::recipe::{Named, named};
use crate::text::Message;

named! {
    pub enum PitfallKind {
        Repeat = "repeat",
        Oscillation = "oscillation",
        OverCorrection = "over-correction",
        Drift = "drift",
        TestGaming = "test-gaming",
        FalsePass = "false-pass",
        AnswerLeak = "answer-leak",
    }
}

impl PitfallKind {
    pub fn title(self) -> Message {
        Message::new(&format!("pitfall.{}", self.name()))
    }

    pub fn remedy(self) -> Message {
        Message::new(&format!("pitfall-remedy.{}", self.name()))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pitfall {
    pub kind: PitfallKind,
    pub evidence: Message,
    /// Where in this trial's answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub span: Option<Span>,
}

impl Pitfall {
    pub fn new(kind: PitfallKind, evidence: Message) -> Self {
        Self { kind, evidence, span: None }
    }

    pub fn at(self, span: Option<Span>) -> Self {
        Self { span, ..self }
    }
}
