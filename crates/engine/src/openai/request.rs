//! The body of a chat request: only what was set, under the names that this server takes.

use serde_json::{Map, Value, json};

use reflexion_core::connection::Preset;
use reflexion_core::recipe::Named;
use reflexion_core::record::{ChatMessage, Request, Tool, ToolCall};

/// The two names of the cap on a reply's tokens.
pub(super) const CAPS: [&str; 2] = ["max_tokens", "max_completion_tokens"];

pub(super) struct Built {
    pub body: Value,
    /// What the person set, and the server is known to refuse.
    pub left_out: Vec<&'static str>,
}

pub(super) fn build(
    request: &Request,
    preset: Preset,
    refused: &dyn Fn(&str, &Value) -> bool,
) -> Built {
    let mut body = Map::new();
    body.insert("model".into(), request.model.as_str().into());
    body.insert("messages".into(), request.messages.iter().map(message).collect());
    let mut offer = |name: &str, value: Value| {
        let taken = !refused(name, &value);
        if taken {
            body.insert(name.into(), value);
        }
        taken
    };

    let mut left_out = Vec::new();
    // JSON would write a temperature that is not finite as null.
    if let Some(temperature) = request.temperature.filter(|number| number.is_finite())
        && !offer("temperature", temperature.into())
    {
        left_out.push("temperature");
    }
    if let Some(cap) = request.max_tokens {
        let mut names = CAPS;
        if matches!(preset, Preset::OpenAi | Preset::Azure | Preset::Groq) {
            names.reverse();
        }
        if !names.iter().any(|name| offer(name, cap.into())) {
            left_out.push("max_tokens");
        }
    }
    let mut streams = true;
    if let Some(schema) = &request.json_schema {
        if offer("response_format", response_format(schema)) {
            streams = preset != Preset::Groq;
        } else {
            left_out.push("response_format");
        }
    }
    if let Some(Tool { name, description, parameters }) = &request.tool {
        let function =
            json!({ "name": name, "description": description, "parameters": parameters });
        if offer("tools", json!([{ "type": "function", "function": function }])) {
            offer("tool_choice", json!({ "type": "function", "function": { "name": name } }));
        } else {
            left_out.push("tools");
        }
    }
    // These two send usage unasked, and Mistral refuses any field that it does not know.
    let asks_usage = !matches!(preset, Preset::Mistral | Preset::OpenRouter);
    if streams && offer("stream", true.into()) && asks_usage {
        offer("stream_options", json!({ "include_usage": true }));
    }
    // The recipe refuses the names above, but for JSON mode, beside which no schema is offered.
    body.extend(request.params.clone());
    Built { body: body.into(), left_out }
}

pub fn response_format(schema: &Value) -> Value {
    let mut format = json!({ "type": "json_schema", "json_schema": { "name": "answer" } });
    format["json_schema"]["schema"] = schema.clone();
    // Left out rather than false, which Anthropic refuses.
    if reflexion_checks::is_strict_schema(schema) {
        format["json_schema"]["strict"] = true.into();
    }
    format
}

fn message(message: &ChatMessage) -> Value {
    let mut wire = json!({ "role": message.role.name(), "content": message.content });
    if let Some(name) = &message.name {
        wire["name"] = name.as_str().into();
    }
    if !message.tool_calls.is_empty() {
        wire["tool_calls"] = message.tool_calls.iter().map(tool_call).collect();
    }
    if let Some(id) = &message.tool_call_id {
        wire["tool_call_id"] = id.as_str().into();
    }
    wire
}

fn tool_call(call: &ToolCall) -> Value {
    let mut wire = Value::Object(call.extra.clone());
    wire["id"] = call.id.as_str().into();
    wire["type"] = "function".into();
    wire["function"] = json!({ "name": call.name, "arguments": call.arguments });
    wire
}
