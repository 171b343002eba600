//! Translatable text: a [`Message`] is a catalogue code with arguments, worded only when shown.

mod catalogue;
pub mod date;
pub mod labels;
mod locale;
pub mod reasoning;
pub mod references;
pub mod relevance;
pub mod spreadsheet;
pub mod terms;

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

#[cfg(not(target_arch = "wasm32"))]
pub use catalogue::english;
pub use catalogue::{has_catalogue, has_code, install_catalogue};
pub use locale::Locale;

/// Something to say to a person or a model. Records store codes, so a code is never removed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    pub code: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub args: BTreeMap<String, Arg>,
}

/// An argument: text as it stands, or words that are themselves translated.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Arg {
    Text(String),
    Message(Message),
}

impl<'de> Deserialize<'de> for Arg {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::String(text) => Ok(Arg::Text(text)),
            other => {
                Message::deserialize(other).map(Arg::Message).map_err(serde::de::Error::custom)
            }
        }
    }
}

impl Message {
    pub fn new(code: &str) -> Self {
        Self { code: code.to_owned(), args: BTreeMap::new() }
    }

    /// Fills `{name}`. The argument `count` also picks between the codes `….one` and `….other`.
    pub fn with(self, name: &str, value: impl fmt::Display) -> Self {
        self.with_arg(name, Arg::Text(value.to_string()))
    }

    /// Fills `{name}` with another message.
    pub fn with_message(self, name: &str, value: Message) -> Self {
        self.with_arg(name, Arg::Message(value))
    }

    pub fn with_arg(mut self, name: &str, value: Arg) -> Self {
        self.args.insert(name.to_owned(), value);
        self
    }

    /// Its words for a model or a program, which do not follow the interface as `to_string` does.
    pub fn said_in(&self, locale: Locale) -> String {
        catalogue::word(self, locale)
    }

    /// Whether this, or a message inside it, is `code`.
    pub fn says(&self, code: &str) -> bool {
        let inside = |arg: &Arg| matches!(arg, Arg::Message(inner) if inner.says(code));
        self.code == code || self.args.values().any(inside)
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.said_in(Locale::spoken()))
    }
}

impl fmt::Display for Arg {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Arg::Text(text) => f.write_str(text),
            Arg::Message(message) => message.fmt(f),
        }
    }
}

/// "a, b or c".
pub fn one_of(items: &[impl AsRef<str>]) -> Arg {
    list("list.or", items)
}

/// "a, b and c".
pub fn all_of(items: &[impl AsRef<str>]) -> Arg {
    list("list.and", items)
}

fn list(code: &str, items: &[impl AsRef<str>]) -> Arg {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.as_slice() {
        [] | [_] => Arg::Text(items.concat()),
        [rest @ .., last] => {
            let list = Message::new(code).with("rest", rest.join(", ")).with("last", last);
            let has_own_commas = rest.iter().any(|item| item.contains(", "));
            Arg::Message(if has_own_commas { list.with("verbatim", "") } else { list })
        }
    }
}

/// Whether each comma in the argument `name` parts two items, and so may be a language's own.
fn is_series(Message { code, args }: &Message, name: &str) -> bool {
    code.starts_with("list.") && name == "rest" && !args.contains_key("verbatim")
}

/// One message a line, all worded only when shown.
pub fn lines(messages: impl Iterator<Item = Message>) -> Arg {
    let join = |above, below| {
        Arg::Message(Message::new("list.lines").with_arg("above", above).with_arg("below", below))
    };
    messages.map(Arg::Message).reduce(join).unwrap_or(Arg::Text(String::new()))
}

/// The first `limit` characters of `text`, with an ellipsis if there were more.
pub fn excerpt(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// With CRLF and CR made LF.
pub fn unix_lines(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// With a comma between thousands; in Dutch, where that would read as a fraction, with a space.
pub fn grouped(count: u64) -> String {
    if count < 1000 {
        count.to_string()
    } else {
        let gap = if Locale::spoken() == Locale::Dutch { '\u{a0}' } else { ',' };
        format!("{}{gap}{:03}", grouped(count / 1000), count % 1000)
    }
}

/// A score from 0 to 1, rounded down so that a near miss never reads as the threshold.
pub fn hundredths(score: f64) -> String {
    match (score * 100.0 + 1e-7) as u32 {
        0 => "0".to_owned(),
        100.. => "1".to_owned(),
        cents => format!("0.{cents:02}"),
    }
}

/// The candidate that `name` is most likely a slip for, however far off it is.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = excerpt(name, 64).to_ascii_lowercase();
    let likeness = |candidate: &str| {
        let candidate = excerpt(candidate, 64).to_ascii_lowercase();
        let nested = candidate.contains(&name) || name.contains(&candidate);
        let length = name.len().max(candidate.len()).max(1);
        let distance = strsim::osa_distance(&name, &candidate);
        // “reflection” is a slip for reflexion, though blind-reflection holds it whole.
        let is_slip = distance <= 2 && length >= 7;
        1000 - 1000 * distance / length + if is_slip { 500 } else { 250 * usize::from(nested) }
    };
    candidates.into_iter().min_by_key(|candidate| std::cmp::Reverse(likeness(candidate)))
}

/// `range` of `text` without the white space at its ends.
pub fn trimmed(text: &str, range: std::ops::Range<usize>) -> std::ops::Range<usize> {
    let rest = text[range.clone()].trim_start();
    let start = range.end - rest.len();
    start..start + rest.trim_end().len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_read_as_prose() {
        assert_eq!(one_of(&["a"]).to_string(), "a");
        assert_eq!(one_of(&["a", "b", "c"]).to_string(), "a, b or c");
        assert_eq!(all_of(&["a", "b"]).to_string(), "a and b");
    }

    #[test]
    fn an_argument_is_never_read_as_a_placeholder() {
        assert_eq!(one_of(&["{last}", "{rest}"]).to_string(), "{last} or {rest}");
    }

    #[test]
    fn an_unknown_code_still_shows_its_arguments() {
        assert_eq!(Message::new("from.the.future").with("n", 1).to_string(), "from.the.future n=1");
    }

    #[test]
    fn excerpts_end_on_a_character() {
        assert_eq!(excerpt("한국어", 2), "한국…");
        assert_eq!(excerpt("한국어", 3), "한국어");
    }

    #[test]
    fn nearest_finds_slips_and_shortenings() {
        let keys = ["max_trials", "plateau", "repeats", "tokens", "seconds"];
        assert_eq!(nearest("maxTrials", keys), Some("max_trials"));
        assert_eq!(nearest("trials", keys), Some("max_trials"));
        assert_eq!(nearest("platau", keys), Some("plateau"));
        assert_eq!(nearest("reflection", ["blind-reflection", "reflexion"]), Some("reflexion"));
        assert_eq!(nearest("x", []), None);
    }
}
