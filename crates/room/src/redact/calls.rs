//! What an attendee may see of a call to a model.

use reflexion_core::record::{ChatMessage, Reply, Request, ToolCall, Usage};

#[derive(Clone, Copy, PartialEq)]
pub enum Sight {
    Nothing,
    /// What the loop goes on with. The prompt stays behind, and the reasoning, which may quote it.
    Answer,
    All,
}

pub fn request(request: &Request, sight: Sight) -> Request {
    let messages = request.messages.iter().filter(|_| sight == Sight::All);
    Request {
        // A local server may name a model by the path of its file.
        model: request.model.rsplit(['/', '\\']).next().unwrap_or_default().to_owned(),
        connection: None,
        messages: messages.map(message).collect(),
        temperature: request.temperature,
        max_tokens: request.max_tokens,
        max_answer_tokens: request.max_answer_tokens,
        params: Default::default(),
        keeps_markers: false,
        // It is a check's value.
        json_schema: None,
        tool: None,
        for_person: request.for_person,
    }
}

fn message(message: &ChatMessage) -> ChatMessage {
    ChatMessage {
        role: message.role,
        content: message.content.clone(),
        name: message.name.clone(),
        parts: message.parts.clone(),
        tool_calls: message.tool_calls.iter().map(tool_call).collect(),
        tool_call_id: None,
    }
}

fn tool_call(call: &ToolCall) -> ToolCall {
    let (name, arguments) = (call.name.clone(), call.arguments.clone());
    ToolCall { id: String::new(), name, arguments, extra: Default::default() }
}

pub fn reply(reply: &Reply, sight: Sight) -> Reply {
    let text_if = |is_seen: bool, text: &str| if is_seen { text.into() } else { String::new() };
    let usage = |Usage { total, prompt, completion, reasoning, cost: _ }| Usage {
        total,
        prompt,
        completion,
        reasoning,
        cost: None,
    };
    let tool_calls = reply.tool_calls.iter().filter(|_| sight != Sight::Nothing);
    Reply {
        text: text_if(sight != Sight::Nothing, &reply.text),
        reasoning: text_if(sight == Sight::All, &reply.reasoning),
        tool_calls: tool_calls.map(tool_call).collect(),
        ending: reply.ending,
        finish_reason: None,
        usage: reply.usage.map(usage),
        first_token_ms: reply.first_token_ms,
        total_ms: reply.total_ms,
        notices: Vec::new(),
        origin: None,
    }
}
