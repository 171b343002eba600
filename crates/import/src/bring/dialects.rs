//! The names under which other APIs take what a chat completion does.

use serde_json::Value;

use super::secrets::plain;

/// Each field, with its spellings as [`plain`] gives them.
const FIELDS: [(&str, &str); 11] = [
    ("temperature", "temperature"),
    ("max_tokens", "maxtokens maxcompletiontokens maxoutputtokens maxnewtokens numpredict"),
    ("response_format", "responseformat outputformat responseschema responsejsonschema format"),
    ("top_p", "topp"),
    ("top_k", "topk"),
    ("seed", "seed"),
    ("stop", "stop stopsequences"),
    ("presence_penalty", "presencepenalty"),
    ("frequency_penalty", "frequencypenalty"),
    ("reasoning_effort", "reasoningeffort"),
    ("verbosity", "verbosity"),
];

/// The field of a chat completion that `name` means.
pub fn field(name: &str) -> Option<&'static str> {
    let name = plain(name);
    let found = FIELDS.iter().find(|(_, names)| names.split(' ').any(|known| known == name));
    found.map(|(field, _)| *field)
}

/// Whether it only holds further settings: for Gemini, Ollama, Bedrock, Anthropic, the Responses API or an SDK.
pub fn is_holder(name: &str) -> bool {
    let holders =
        "generationconfig options inferenceconfig outputconfig text extrabody passthrough";
    holders.split(' ').any(|holder| holder == plain(name))
}

/// What a request asks of the reply's form.
#[derive(Default)]
pub enum Format {
    #[default]
    Text,
    /// JSON mode, which takes no schema.
    AnyObject,
    /// It has this schema.
    Json(Value),
}

/// `None` if it is none that we know.
pub fn format(name: &str, value: &Value) -> Option<Format> {
    let schema = [&value["json_schema"]["schema"], &value["schema"]];
    let schema = schema.into_iter().find(|schema| schema.is_object());
    Some(match (value["type"].as_str().or(value.as_str()), schema) {
        (Some("text" | "text/plain"), _) => Format::Text,
        (Some("json_schema" | "json_object"), Some(schema)) => Format::Json(schema.clone()),
        (Some("json_object" | "json" | "application/json"), None) => Format::AnyObject,
        (Some("json_schema"), None) => return None,
        // Gemini and Ollama take the schema alone.
        _ if value.is_object() && plain(name) != "responseformat" => Format::Json(value.clone()),
        _ => return None,
    })
}
