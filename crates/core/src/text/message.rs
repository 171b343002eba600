//! A catalogue code with arguments, and its words. English stands in for what a language lacks.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::catalogue::entry;
use super::locale::Locale;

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
        word(self, locale)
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

fn word(message: &Message, locale: Locale) -> String {
    let Message { code, args } = message;
    let one = matches!(args.get("count"), Some(Arg::Text(count)) if count == "1");
    let translated = (!locale.is_english()).then(|| entry(locale, code, one)).flatten();
    // A sentence is in one language, down to its lists.
    let inner = if translated.is_some() { locale } else { Locale::English };
    let said = |name: &str, arg: &Arg| match arg {
        Arg::Message(message) => word(message, inner),
        Arg::Text(items) if inner == Locale::Japanese && is_series(message, name) => {
            items.replace(", ", "、")
        }
        Arg::Text(text) => text.clone(),
    };
    let Some(entry) = translated.or_else(|| entry(Locale::English, code, one)) else {
        let named = args.iter().map(|(name, arg)| format!(" {name}={}", said(name, arg)));
        return named.fold(code.clone(), |all, one| all + &one);
    };

    let mut pieces = entry.split('{');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once('}').and_then(|(name, rest)| Some((name, args.get(name)?, rest))) {
            Some((name, arg, rest)) => text.extend([&said(name, arg), rest]),
            None => text.extend(["{", piece]),
        }
    }
    text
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
}
