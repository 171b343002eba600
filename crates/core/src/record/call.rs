//! One exchange with a model, free of any server's wire format, endpoint and key.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Span;
use crate::connection::Served;
use crate::named;
use crate::text::Message;

named! {
    /// Who a call is made for.
    pub enum Role {
        Actor = "actor",
        Reflector = "reflector",
        Memory = "memory",
        Judge = "judge",
        Tester = "tester",
    }
}

named! {
    pub enum Speaker {
        System = "system",
        User = "user",
        Assistant = "assistant",
        Tool = "tool",
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub model: String,
    /// The name of the connection that it goes to, unless there is only the default one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub connection: Option<String>,
    pub messages: Vec<ChatMessage>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub temperature: Option<f64>,
    /// A cap on all that the model writes, reasoning included.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_tokens: Option<u32>,
    /// A cap on the answer alone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_answer_tokens: Option<u32>,
    /// Further fields, which are sent as they are.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub params: Map<String, Value>,
    /// A check asks for markers of reasoning, so they stay in the reply's text.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub keeps_markers: bool,
    /// A schema to offer to the server's own structured-output mode.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub json_schema: Option<Value>,
    /// A tool that the model is to answer by calling, where the server has tools.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tool: Option<Tool>,
    /// The person answers it. It is sent nowhere, and counts as no call.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub for_person: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tool {
    pub name: String,
    pub description: String,
    /// The JSON Schema of its arguments.
    pub parameters: Value,
}

impl Request {
    pub fn served(&self) -> Served {
        Served { model: self.model.clone(), connection: self.connection.clone() }
    }

    /// The length of its text.
    pub fn bytes(&self) -> usize {
        self.messages.iter().map(|message| message.content.len()).sum()
    }
}

/// Near enough for English, and for scripts that take three bytes a character.
pub const BYTES_PER_TOKEN: usize = 4;

pub fn estimate_tokens(bytes: usize) -> u64 {
    bytes.div_ceil(BYTES_PER_TOKEN) as u64
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChatMessage {
    pub role: Speaker,
    pub content: String,
    /// Who says it, where a case's conversation names them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Where the loop put its parts into `content`. For display; never sent.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Part>,
    /// The calls that an assistant's message made.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tool_calls: Vec<ToolCall>,
    /// The call that a tool's message answers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tool_call_id: Option<String>,
}

impl ChatMessage {
    /// The name of the part that is the whole of one of a task's turns.
    pub const TURN: &str = "turns";

    pub fn new(role: Speaker, content: impl Into<String>) -> Self {
        let (name, parts, tool_calls, tool_call_id) = Default::default();
        Self { role, content: content.into(), name, parts, tool_calls, tool_call_id }
    }

    /// As a line of a transcript.
    pub fn line(&self) -> Message {
        let line = match self.role {
            Speaker::System => Message::new("turns.line.system"),
            Speaker::Assistant => Message::new("turns.line.assistant"),
            Speaker::User | Speaker::Tool => Message::new("turns.line.user"),
        };
        line.with("text", &self.content)
    }
}

/// A named stretch of a prompt, such as its `lessons`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub name: String,
    pub span: Span,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ToolCall {
    pub id: String,
    pub name: String,
    /// JSON text, as the model wrote it.
    pub arguments: String,
    /// Fields that we do not know, which some servers need back.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub extra: Map<String, Value>,
}

named! {
    /// How a reply ended. Anything but `Complete` makes it an incomplete reply.
    #[derive(Default)]
    pub enum Ending {
        #[default]
        Complete = "complete",
        /// It reached the cap on tokens.
        Length = "length",
        /// It reached a cap or the server's limit, and reasoning is what took the room.
        Reasoning = "reasoning",
        /// The stream ended early. Only stored runs have this: it is now a failed call.
        Dropped = "dropped",
        /// The server's content filter cut it.
        Filtered = "filtered",
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    /// What the model said, without its reasoning.
    pub text: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reasoning: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tool_calls: Vec<ToolCall>,
    pub ending: Ending,
    /// The server's own word for the ending.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub finish_reason: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub usage: Option<Usage>,
    /// Milliseconds from the request to the first token, and to the end.
    pub first_token_ms: u32,
    pub total_ms: u32,
    /// What the client did on its own, such as dropping a refused parameter.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<Message>,
    /// Of a reply that later work may take in place of a call.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
}

/// What a reply is the reply to, as two fingerprints.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// Of the request, and of which time of asking it was.
    pub draw: String,
    /// Of the server's address. Empty if that is not known.
    pub server: String,
    /// Earlier work paid for it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reused: bool,
}

impl Reply {
    /// The arguments of its first tool call, or else its text.
    pub fn content(&self) -> &str {
        self.tool_calls.first().map_or(&self.text, |call| &call.arguments)
    }

    /// Why asking again would be as much in vain as `request` was, if it would.
    pub fn setback(&self, request: &Request) -> Option<Message> {
        let written = self.usage.and_then(|usage| usage.total.checked_sub(usage.prompt?));
        // A server's window can be full before the cap is reached.
        let cap = request
            .max_tokens
            .filter(|cap| written.is_none_or(|it| it.saturating_add(256) >= *cap));
        (self.ending == Ending::Reasoning).then(|| match cap {
            Some(cap) => Message::new("run.cap-went-to-reasoning").with("cap", cap),
            None => Message::new("run.room-went-to-reasoning"),
        })
    }

    /// Whether the server refused `parameter`, so that the request went without it.
    pub fn went_without(&self, parameter: &str) -> bool {
        self.notices.contains(&left_out(parameter))
    }
}

/// The notice that a refused parameter was left out.
pub fn left_out(parameter: &str) -> Message {
    match parameter {
        "tools" => Message::new("client.notice.no-tools"),
        _ => Message::new("client.notice.dropped").with("parameter", parameter),
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    /// Prompt plus completion.
    pub total: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub prompt: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub completion: Option<u32>,
    /// How many of the total went to reasoning, where the server counts any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reasoning: Option<u32>,
    /// In the server's currency, where it reports one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost: Option<f64>,
}

/// News of a call under way. It is shown and never stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Progress {
    /// More of the answer.
    Text(String),
    /// More of the reasoning.
    Reasoning(String),
    /// Forget the text and reasoning so far: the request is being made again, or what looked
    /// like the answer was reasoning and is about to come again as that.
    Reset,
    /// The request will be made again. Sent once a second as the wait counts down.
    Waiting(Wait),
    Notice(Message),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wait {
    pub seconds: u32,
    /// Which retry this is, from 1, and how many there can be.
    pub retry: u32,
    pub retries: u32,
    pub cause: Message,
}

/// All the [`Progress`] of one call so far.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Streaming {
    pub text: String,
    pub reasoning: String,
    pub wait: Option<Wait>,
    pub notices: Vec<Message>,
}

impl Streaming {
    pub fn apply(&mut self, progress: &Progress) {
        self.wait = None;
        match progress {
            Progress::Text(more) => self.text += more,
            Progress::Reasoning(more) => self.reasoning += more,
            Progress::Reset => (self.text, self.reasoning) = Default::default(),
            Progress::Waiting(wait) => self.wait = Some(wait.clone()),
            Progress::Notice(notice) => self.notices.push(notice.clone()),
        }
    }
}
