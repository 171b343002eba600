//! A connection's name. It goes into recipes, runs and links, so it may tell no endpoint or key.

use super::{Connection, Preset, Url};
use crate::brought::keys_in;
use crate::text::Message;

const MAX_LENGTH: usize = 40;

/// Why `name` cannot be a connection's, if it cannot. No refusal repeats it.
pub fn name_objection(name: &str) -> Option<Message> {
    let is_odd = |c: char| c.is_control() || "/:@".contains(c);
    let is_sound = !name.is_empty() && name.chars().count() <= MAX_LENGTH && !name.contains(is_odd);
    (!is_sound || keys_in(name).next().is_some())
        .then(|| Message::new("connections.bad-name").with("limit", MAX_LENGTH))
}

pub(super) fn is_same(one: &str, other: &str) -> bool {
    one.eq_ignore_ascii_case(other)
}

impl Connection {
    pub fn answers_to(&self, name: &str) -> bool {
        is_same(&self.name, name) || self.other_names.iter().any(|other| is_same(other, name))
    }

    /// A name for the server at `base_url` that none of `others` answers to. It is the same in every
    /// language, so that a recipe which is passed on has a chance of finding it.
    pub fn suggested_name(base_url: &str, others: &[Connection]) -> String {
        let stem = match Preset::of(base_url) {
            Preset::InPage => "In-page".to_owned(),
            Preset::Custom if Url::split(base_url).is_local() => "Local".to_owned(),
            Preset::Custom => "Server".to_owned(),
            preset => preset.label(),
        };
        let mut names = (1..).map(|n| if n == 1 { stem.clone() } else { format!("{stem} {n}") });
        names.find(|name| others.iter().all(|other| !other.answers_to(name))).unwrap_or_default()
    }

    /// Why it cannot have its name beside `others`, if it cannot.
    pub fn clash(&self, others: &[Connection]) -> Option<Message> {
        let host = Url::split(&self.base_url).host;
        // A host such as `ollama`, on a private network, is no more than the program's name.
        let tells_host = host.contains('.') && self.name.to_ascii_lowercase().contains(host);
        let has_key = |one: &Connection| one.key.hide_secret(&self.name) != self.name;
        if tells_host || others.iter().chain([self]).any(has_key) {
            return Some(Message::new("connections.private-name"));
        }
        let is_taken = others.iter().any(|other| is_same(&other.name, &self.name));
        name_objection(&self.name).or_else(|| {
            is_taken.then(|| Message::new("connections.taken").with("name", &self.name))
        })
    }
}
