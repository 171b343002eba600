//! What a test of a connection found.

use serde::{Deserialize, Serialize};

use crate::named;
use crate::text::Message;

named! {
    pub enum DiagnosisKind {
        Connected = "connected",
        /// Wrong or missing.
        WrongKey = "wrong-key",
        /// The key may be right, but it is not allowed to do this.
        Forbidden = "forbidden",
        Cors = "cors",
        WrongPath = "wrong-path",
        /// Unknown or not chosen.
        UnknownModel = "unknown-model",
        NoCredit = "no-credit",
        RateLimit = "rate-limit",
        Unreachable = "unreachable",
        MixedContent = "mixed-content",
        LocalNetwork = "local-network",
        Silent = "silent",
        TooLarge = "too-large",
        ServerError = "server-error",
        /// For some other reason, which the server gives.
        Refused = "refused",
        /// Empty, garbled, cut off or over a limit.
        BadReply = "bad-reply",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagnosis {
    pub kind: DiagnosisKind,
    pub summary: Message,
    pub fix: Option<Message>,
    /// A base URL that is likely to work instead.
    pub suggested_url: Option<String>,
}

impl Diagnosis {
    pub fn new(kind: DiagnosisKind, summary: Message, fix: Message) -> Self {
        Self { kind, summary, fix: Some(fix), suggested_url: None }
    }

    /// The cause and the fix as one message.
    pub fn message(self) -> Message {
        match self.fix {
            Some(fix) => Message::new("client.cause-and-fix")
                .with_message("cause", self.summary)
                .with_message("fix", fix),
            None => self.summary,
        }
    }
}
