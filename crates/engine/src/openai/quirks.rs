//! Learning which parameters a server refuses, and which models need room to reason.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::Value;

use super::complaint::Complaint;
use super::mentions;
use super::request::CAPS;
use reflexion_core::connection::DiagnosisKind;
use reflexion_core::record::left_out;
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

/// What is known of each endpoint and model. Clones share what they learn.
#[derive(Clone, Default)]
pub struct Quirks {
    refusals: Rc<RefCell<Vec<Refusal>>>,
    rooms: Rc<RefCell<BTreeMap<(String, String), u32>>>,
}

struct Refusal {
    base_url: String,
    model: String,
    parameter: &'static str,
    /// The one value refused, so that a bad schema does not turn off the good ones.
    only: Option<Value>,
}

impl Quirks {
    /// The tokens to allow for reasoning: none for a model that was given room and used none.
    pub(super) fn room(&self, base_url: &str, model: &str) -> Option<u32> {
        self.rooms.borrow().get(&(base_url.to_owned(), model.to_owned())).copied()
    }

    pub(super) fn keep_room(&self, base_url: &str, model: &str, tokens: u32) {
        self.rooms.borrow_mut().insert((base_url.to_owned(), model.to_owned()), tokens);
    }

    /// Leaves `parameter` out from now on: always, or `only` with that value.
    pub(super) fn refuse(
        &self,
        (base_url, model): (&str, &str),
        parameter: &'static str,
        only: Option<Value>,
    ) {
        let (base_url, model) = (base_url.to_owned(), model.to_owned());
        self.refusals.borrow_mut().push(Refusal { base_url, model, parameter, only });
    }

    pub(super) fn refuses(&self, base_url: &str, model: &str, name: &str, value: &Value) -> bool {
        self.refusals.borrow().iter().any(|refusal| {
            (&*refusal.base_url, &*refusal.model, refusal.parameter) == (base_url, model, name)
                && refusal.only.as_ref().is_none_or(|only| only == value)
        })
    }

    /// Remembers the parameter of `sent` that `complaint` blames, if any, and says what will change.
    ///
    /// That parameter is never sent again, so a loop of sending and learning ends.
    pub(super) fn learn(
        &self,
        base_url: &str,
        model: &str,
        sent: &Value,
        complaint: &Complaint,
    ) -> Option<Message> {
        let words = complaint.words();
        let parameter = blamed(sent, &complaint.param.to_ascii_lowercase(), &words)?;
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
        if !self.refuses(base_url, model, parameter, value) {
            let only = (about_the_value && !is_cap).then(|| value.clone());
            self.refuse((base_url, model), parameter, only);
        }
        if !is_cap {
            return Some(left_out(parameter));
        }
        Some(match CAPS.iter().find(|name| !self.refuses(base_url, model, name, value)) {
            Some(to) => {
                Message::new("client.notice.renamed").with("from", parameter).with("to", to)
            }
            None => left_out("max_tokens"),
        })
    }
}

/// The parameter in the error's `param`, else the first in its words: later ones are advice or an echo.
fn blamed(sent: &Value, param: &str, words: &str) -> Option<&'static str> {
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
    places.min().map(|(_, name)| name)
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
