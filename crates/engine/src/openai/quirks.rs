//! Learning how a model must be asked: the parameters that its server refuses, how it takes a
//! schema, and whether it needs room to reason.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::Value;

use super::complaint::Complaint;
use super::mentions;
use super::request::{Built, CAPS, build};
use reflexion_core::connection::{DiagnosisKind, Preset};
use reflexion_core::record::{Reply, Request, left_out};
use reflexion_core::text::Message;

/// The parameters that a request can do without, and the words by which errors name each.
const OPTIONAL: [(&str, &[&str]); 8] = [
    ("tool_choice", &["tool_choice", "tool choice", "tool-choice"]),
    ("tools", &["tools", "tool", "function calling", "functions"]),
    ("temperature", &["temperature"]),
    ("max_tokens", &["max_tokens"]),
    ("max_completion_tokens", &["max_completion_tokens"]),
    ("response_format", &["response_format", "response format", "json_schema", "response_schema"]),
    ("stream_options", &["stream_options", "include_usage"]),
    ("stream", &["stream", "streaming"]),
];

/// Signs that the value is at fault, and the parameter itself is welcome.
const ABOUT_THE_VALUE: [&str; 15] = [
    "too large",
    "too small",
    "too high",
    "at most",
    "at least",
    "less than",
    "greater than",
    "between",
    "range",
    "maximum",
    "minimum",
    "exceed",
    "<=",
    " > ",
    "invalid schema",
];

/// Signs that tools are refused. The word alone also turns up in models' names and in other errors.
const NO_TOOLS: [&str; 15] = [
    "support",
    "requires --",
    "not allowed",
    "not permitted",
    "not enabled",
    "not available",
    "not implemented",
    "cannot use tools",
    "unknown field",
    "unknown name",
    "unknown param",
    "unrecognized",
    "invalid tool",
    "invalid schema",
    "extra inputs",
];

/// What has been learnt of each endpoint and model. Clones share what they learn.
#[derive(Clone, Default)]
pub struct Quirks(Rc<RefCell<BTreeMap<[String; 2], Rc<Habits>>>>);

impl Quirks {
    pub(super) fn of(&self, base_url: &str, model: &str) -> Rc<Habits> {
        self.0.borrow_mut().entry([base_url, model].map(String::from)).or_default().clone()
    }
}

/// What has been learnt of one model at one endpoint.
#[derive(Default)]
pub(super) struct Habits {
    refusals: RefCell<Vec<Refusal>>,
    /// It keeps to a schema only when it is told not to reason.
    slips_past_schemas: Cell<bool>,
    /// The tokens to allow for reasoning: none for a model that was given room and used none.
    pub room: Cell<Option<u32>>,
}

struct Refusal {
    parameter: &'static str,
    /// The one value refused, so that a bad schema does not turn off the good ones.
    only: Option<Value>,
}

impl Habits {
    /// `request` as this model is known to take it.
    pub fn build(&self, request: &Request, preset: Preset) -> Built {
        let mut built = build(request, preset, &|name, value| self.refuses(name, value));
        let is_chosen = request.params.contains_key("reasoning_effort");
        if self.slips_past_schemas.get() && has_schema(&built.body) && !is_chosen {
            built.body["reasoning_effort"] = "none".into();
        }
        built
    }

    /// Ollama applies a schema once a model has reasoned, so never if it skips that.
    pub(crate) fn learn_from_reply(&self, sent: &Value, reply: &Reply, is_ollama: bool) {
        if is_ollama && has_schema(sent) && !has_reasoned(reply) && is_not_json(reply) {
            self.slips_past_schemas.set(true);
        }
    }

    /// After reasoning and no answer: whether the next request will differ. Some servers hold the
    /// reasoning to the schema too, and the answer never comes.
    pub(crate) fn learn_from_no_answer(&self, sent: &Value) -> bool {
        if has_schema(sent) {
            self.refuse("response_format", None);
        }
        has_schema(sent)
    }

    /// Remembers the parameter of `sent` that `complaint` blames, if any, and says what will change.
    ///
    /// That parameter is never sent again, so a loop of sending and learning ends.
    pub(crate) fn learn_from_complaint(
        &self,
        request: &Request,
        sent: &Value,
        complaint: &Complaint,
    ) -> Option<Message> {
        let words = complaint.words();
        let param = complaint.param.to_ascii_lowercase();
        let (place, parameter) = blamed(sent, &param, &words)?;
        let text = if param.is_empty() { &words } else { &param };
        if request.params.contains_key(parameter) || blames_params(request, text, place) {
            return None;
        }
        let is_refusal = match complaint.status {
            // For a model without tools, OpenRouter finds no endpoint and llama.cpp fails.
            400 | 404 | 422 | 500 | 501 if is_about_tools(parameter) => true,
            400 | 422 => complaint.kind() == DiagnosisKind::Refused,
            _ => false,
        };
        if !is_refusal || complaint.is_about_generation() {
            return None;
        }
        let value = &sent[parameter];
        let is_cap = CAPS.contains(&parameter);
        let about_the_value = mentions(&words, &ABOUT_THE_VALUE);
        // The cap limits spending, so a wrong number is for the person to correct.
        if is_cap && about_the_value && !words.contains("instead") {
            return None;
        }
        if !self.refuses(parameter, value) {
            let only = (about_the_value && !is_cap).then(|| value.clone());
            self.refuse(parameter, only);
        }
        if !is_cap {
            return Some(left_out(parameter));
        }
        Some(match CAPS.iter().find(|name| !self.refuses(name, value)) {
            Some(to) => {
                Message::new("client.notice.renamed").with("from", parameter).with("to", to)
            }
            None => left_out("max_tokens"),
        })
    }

    /// Leaves `parameter` out from now on: always, or `only` with that value.
    fn refuse(&self, parameter: &'static str, only: Option<Value>) {
        self.refusals.borrow_mut().push(Refusal { parameter, only });
    }

    fn refuses(&self, name: &str, value: &Value) -> bool {
        self.refusals.borrow().iter().any(|Refusal { parameter, only }| {
            *parameter == name && only.as_ref().is_none_or(|only| only == value)
        })
    }
}

/// JSON mode is the person's own field, which is never left out or worked around.
fn has_schema(sent: &Value) -> bool {
    sent["response_format"]["type"] == "json_schema"
}

pub(super) fn has_reasoned(reply: &Reply) -> bool {
    !reply.reasoning.is_empty() || reply.usage.is_some_and(|usage| usage.reasoning.is_some())
}

/// JSON that was only cut short may well have been held to its schema.
fn is_not_json(reply: &Reply) -> bool {
    serde_json::from_str::<Value>(&reply.text).is_err_and(|error| error.is_syntax())
}

/// The parameter in the error's `param`, else the first in its words: later ones are advice or an echo.
fn blamed(sent: &Value, param: &str, words: &str) -> Option<(usize, &'static str)> {
    // A parameter that was not sent has its default, which OpenAI blames for refusing tools.
    let root = param.split(['.', '[']).next().unwrap_or_default();
    let is_a_default = sent.get(root).is_none() && find_word(words, "tools").is_some();
    let param = if is_a_default { "" } else { param };
    let text = if param.is_empty() { words } else { param };
    // "Contact support" refuses nothing.
    let refuses_tools =
        !param.is_empty() || mentions(&words.replace("contact support", ""), &NO_TOOLS);
    let candidates = OPTIONAL.iter().filter(|(name, _)| sent.get(name).is_some());
    let candidates = candidates.filter(|(name, _)| refuses_tools || !is_about_tools(name));
    let places = candidates.filter_map(|(name, aliases)| {
        Some((aliases.iter().filter_map(|alias| find_word(text, alias)).min()?, *name))
    });
    places.min()
}

/// Whether `text`, which names a parameter of ours at `place`, is about one of the person's own
/// fields. That is for them to correct, and says nothing of requests that do not have it.
fn blames_params(request: &Request, text: &str, place: usize) -> bool {
    let is_conflict = mentions(text, &["both", "together", "at the same time", "only one"]);
    let mut named =
        request.params.keys().filter_map(|it| find_word(text, &it.to_ascii_lowercase()));
    named.any(|at| at < place || is_conflict)
}

fn is_about_tools(parameter: &str) -> bool {
    parameter.starts_with("tool")
}

/// Not within a longer name, such as `max_tokens_x` or a model's `llama-tool-use`.
fn find_word(text: &str, word: &str) -> Option<usize> {
    let joins = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-' && is_about_tools(word);
    let mut places = text.match_indices(word).map(|(at, _)| at);
    places.find(|&at| !text[..at].ends_with(joins) && !text[at + word.len()..].starts_with(joins))
}
