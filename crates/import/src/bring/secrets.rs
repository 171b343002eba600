//! Keys. No reader carries one over from where keys belong. This finds one that also stands in a
//! prompt, a case or a message.

use reflexion_core::brought::{KEY_MASK, without_keys};
use reflexion_core::text::{Arg, Message};
use serde_json::{Map, Value};

use super::rewrite;

/// Each is looked for in every text.
const MAX_KEYS: usize = 64;
const KEY_NAMES: &str = "key keyid token secret password auth authorization credentials cookie";
const ADDRESS_NAMES: &str = "url uri endpoint host apibase headers envar organization";

#[derive(Default)]
pub struct Secrets(Vec<String>);

/// `api_key`, `apiKey` and `API-Key` are one name.
pub fn plain(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}

fn ends_in(name: &str, endings: &str) -> bool {
    let name = plain(name);
    endings.split(' ').any(|ending| name.ends_with(ending))
}

/// Whether a setting of this name holds a key or says where a request goes.
pub fn is_private(name: &str) -> bool {
    ends_in(name, KEY_NAMES) || ends_in(name, ADDRESS_NAMES)
}

impl Secrets {
    /// Remembers the keys in a setting or a header, at any depth.
    pub fn learn(&mut self, name: &str, value: &Value) {
        match value {
            Value::String(text) if ends_in(name, KEY_NAMES) => {
                self.add(text.split_whitespace().next_back().unwrap_or_default())
            }
            Value::String(text) if text.contains("://") => self.learn_address(text),
            Value::Array(items) => items.iter().for_each(|item| self.learn(name, item)),
            Value::Object(keys) => keys.iter().for_each(|(name, item)| self.learn(name, item)),
            _ => {}
        }
    }

    /// In the person's own data, a name such as `issue_key` is no credential's.
    pub fn learn_from_data(&mut self, data: &Map<String, Value>) {
        let named = data.iter().filter(|(name, _)| ends_in(name, "apikey"));
        named.for_each(|(name, value)| self.learn(name, value));
    }

    /// As in `?key=…` and `//name:password@`.
    pub fn learn_address(&mut self, address: &str) {
        for (name, value) in address.split(['?', '&']).filter_map(|pair| pair.split_once('=')) {
            if ends_in(name, KEY_NAMES) {
                self.add(value);
            }
        }
        let user = address.split_once("://").and_then(|(_, rest)| rest.split_once('@'));
        if let Some((_, password)) = user.and_then(|(user, _)| user.split_once(':')) {
            self.add(password);
        }
    }

    /// As in `api_key="…"`, in a program that was pasted as if it were a prompt.
    pub fn learn_from_code(&mut self, text: &str) {
        let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c));
        let words = words.filter(|word| !word.is_empty());
        for (name, value) in words.clone().zip(words.skip(1)) {
            if value.contains(|c: char| c.is_ascii_digit()) && ends_in(name, "apikey bearer") {
                self.add(value);
            }
        }
    }

    /// A dummy such as `not-needed` may well be a word of the prompt.
    fn add(&mut self, key: &str) {
        let is_odd =
            key.len() >= 16 || key.starts_with("sk-") || key.contains(|c: char| c.is_ascii_digit());
        let is_new = self.0.len() < MAX_KEYS && self.0.iter().all(|known| known != key);
        if key.len() >= 8 && is_odd && is_new && !key.contains(['$', '{', '}']) {
            self.0.push(key.to_owned());
        }
    }

    pub fn hidden(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for key in &self.0 {
            if text.contains(key.as_str()) {
                text = text.replace(key.as_str(), KEY_MASK);
            }
        }
        without_keys(&text)
    }

    /// Gives whether there was a key in `value`.
    pub fn hide(&self, value: &mut Value) -> bool {
        let mut found = false;
        rewrite(value, &mut |text| {
            let hidden = self.hidden(text);
            found |= hidden != text;
            hidden
        });
        found
    }

    pub fn hidden_in(&self, Message { code, args }: Message) -> Message {
        let hide = |(name, arg): (String, Arg)| match arg {
            Arg::Text(text) => (name, Arg::Text(self.hidden(&text))),
            Arg::Message(inner) => (name, Arg::Message(self.hidden_in(inner))),
        };
        Message { code, args: args.into_iter().map(hide).collect() }
    }
}
