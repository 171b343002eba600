//! Further fields of a role's requests, which are sent as they are.

use serde_json::{Map, Value};

use super::{Place, Problem, Roles};
use crate::text::{self, Message};

pub type Params = Map<String, Value>;

/// The fields that the recipe has a key of its own for, as [`plain`] spells them. The keys that
/// start with a dot are the role's.
const OWN_KEYS: [(&str, &str); 9] = [
    ("model", ".model"),
    ("temperature", ".temperature"),
    ("maxtokens", ".max_tokens"),
    ("maxcompletiontokens", ".max_tokens"),
    ("maxanswertokens", ".max_answer_tokens"),
    ("messages", "messages"),
    ("system", "system"),
    ("prompt", "prompt"),
    ("responseformat", "structured_output"),
];

/// With these the reply would not be the one text that the loop reads, or another model's.
const PROTOCOL: &str = "stream streamoptions n tools toolchoice paralleltoolcalls functions \
    functioncall modalities audio models fallbacks";

/// A name that ends in one of these holds a credential, or says where a request goes.
const PRIVATE_ENDINGS: &str = "apikey accesskey accesskeyid secretkey privatekey subscriptionkey \
    secret password authorization credential credentials cookie headers accesstoken authtoken \
    apitoken bearertoken sessiontoken refreshtoken adtoken hftoken url uri endpoint apibase \
    apihost hostname connectionstring";
/// These do so only as a whole name: `stop_token` and `prompt_cache_key` are harmless.
const PRIVATE_NAMES: &str = "key token auth authentication bearer host proxy";
/// What these hold is the person's own text and schemas, in which any name may stand.
const FREE_FORM: &str = "logitbias guidedjson jsonschema structuredoutputs";

/// `api_key`, `apiKey` and `API-Key` are one name.
fn plain(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn is_among(list: &str, name: &str) -> bool {
    list.split(' ').any(|listed| listed == name)
}

/// The first name in the field `name`, its own included, that could hold a key or an endpoint.
fn private_in<'a>(name: &'a str, value: &'a Value) -> Option<&'a str> {
    let own = plain(name);
    if is_among(PRIVATE_NAMES, &own) || PRIVATE_ENDINGS.split(' ').any(|end| own.ends_with(end)) {
        return Some(name);
    }
    match value {
        _ if is_among(FREE_FORM, &own) => None,
        Value::Object(fields) => fields.iter().find_map(|(name, value)| private_in(name, value)),
        Value::Array(items) => items.iter().find_map(|item| private_in("", item)),
        _ => None,
    }
}

/// Why the field `name` may not be among the `params` of `role`, if it may not.
pub fn objection(role: &str, name: &str, value: &Value) -> Option<Message> {
    // `structured_output` sends a schema, and JSON mode has none.
    if name == "response_format" && *value == serde_json::json!({ "type": "json_object" }) {
        return None;
    }
    let own = plain(name);
    let message = if let Some((_, key)) = OWN_KEYS.iter().find(|(field, _)| *field == own) {
        let within = if key.starts_with('.') { format!("roles.{role}") } else { String::new() };
        Message::new("params.own-key").with("key", within + key)
    } else if is_among(PROTOCOL, &own) {
        Message::new("params.protocol")
    } else if own == "extrabody" {
        Message::new("params.extra-body")
    } else if name.trim().is_empty() {
        Message::new("params.no-name")
    } else {
        let private = text::excerpt(private_in(name, value)?, 60);
        return Some(Message::new("params.private").with("name", private));
    };
    Some(message.with("name", text::excerpt(name, 60)))
}

/// The fields of `given` that may be sent. A record is read with this too, so that one from a file
/// cannot send the others.
pub(super) fn read(role: &str, mut given: Params, problems: &mut Vec<Problem>) -> Params {
    let place = Place::at("/roles").key(role).key("params");
    given.retain(|name, value| {
        let Some(message) = objection(role, name, value) else { return true };
        problems.push(Problem { place: place.key(name), message });
        false
    });
    given
}

/// The fields that were added in a form and have been given no value.
pub(super) fn unfilled(Roles { actor, reflector, judge, tester }: &Roles) -> Vec<Problem> {
    let roles = [("actor", actor), ("reflector", reflector), ("judge", judge), ("tester", tester)];
    let mut problems = Vec::new();
    for (role, settings) in roles {
        for (name, _) in settings.params.iter().filter(|(_, value)| *value == "") {
            let place = Place::at("/roles").key(role).key("params").key(name);
            problems.push(Problem { place, message: Message::new("params.no-value") });
        }
    }
    problems
}
