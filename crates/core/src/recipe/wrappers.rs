//! The schema inside a provider's request, response format or tool.

use serde_json::Value;

/// The keys under which OpenAI, Anthropic, Gemini, Bedrock and MCP put a schema, or a further wrapper.
const HOLDERS: &str = "schema json_schema parameters input_schema inputSchema function \
    response_format responseSchema response_schema responseJsonSchema response_json_schema \
    parametersJsonSchema toolSpec tools functionDeclarations function_declarations generationConfig \
    output_format output_config";
/// These are likely names of fields too, so they only count as a step between others.
const STEPS: [&str; 3] = ["text", "format", "json"];
/// With one of these, it is a schema itself.
const OWN: [&str; 9] =
    ["$schema", "$ref", "properties", "required", "items", "enum", "allOf", "anyOf", "oneOf"];

pub fn unwrapped(written: &Value) -> &Value {
    let (mut schema, mut at, mut is_wrapped) = (written, written, false);
    while let Some((key, inner)) = held(at) {
        is_wrapped |= !STEPS.contains(&key);
        at = inner;
        if is_wrapped {
            schema = inner;
        }
    }
    schema
}

fn held(wrapper: &Value) -> Option<(&str, &Value)> {
    let keys = only(wrapper).as_object()?;
    let is_holder = |key: &str| HOLDERS.split_whitespace().chain(STEPS).any(|it| it == key);
    let (key, inner) =
        keys.iter().find(|(key, inner)| is_holder(key) && only(inner).is_object())?;
    let is_label = |(other, value): (&String, &Value)| match &**other {
        "type" => ["json_schema", "function", "custom"].iter().any(|name| value == name),
        "cache_control" | "annotations" | "tool_choice" => true,
        _ => other == key || !value.is_object() && !OWN.contains(&&**other),
    };
    keys.iter().all(is_label).then_some((key, only(inner)))
}

/// The item of a list of one, as `tools` is.
fn only(value: &Value) -> &Value {
    match value.as_array().map(Vec::as_slice) {
        Some([one]) => one,
        _ => value,
    }
}
