//! The words inside a tag.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A filter, a function, a field, or a variable that the template itself has made.
    Name,
    /// A name or a path that the case is to give.
    Variable,
    /// A variable that the template sets under a condition, and that may else be the case's.
    Either,
    Keyword,
    Number,
    /// In quotes.
    Text,
    Sign,
    /// Nothing that Jinja has.
    Stray,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Word<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// Where it starts in its tag.
    pub at: usize,
}

const OPERATORS: [&str; 7] = ["and", "or", "not", "in", "is", "if", "else"];
const CONSTANTS: [&str; 7] = ["true", "false", "none", "null", "True", "False", "None"];
const LONG_SIGNS: [&str; 8] = ["===", "!==", "==", "!=", "<=", ">=", "**", "//"];

pub(super) fn begins_name(c: char) -> bool {
    c.is_alphabetic() || c == '_'
}

pub(super) fn is_name_char(c: char) -> bool {
    // The second half lets in combining marks, which many scripts need to spell a word.
    c.is_ascii_alphanumeric() || "_-.".contains(c) || !(c.is_ascii() || c.is_whitespace())
}

impl<'a> Word<'a> {
    /// The first in `tag` from `from` on. A name runs on over dots and dashes.
    pub(super) fn next(tag: &'a str, from: usize) -> Option<Self> {
        let rest = tag[from..].trim_start();
        let run =
            |goes_on: fn(char) -> bool| &rest[..rest.find(|c| !goes_on(c)).unwrap_or(rest.len())];
        let (kind, text) = match rest.chars().next()? {
            first if begins_name(first) => {
                let name = run(is_name_char).trim_end_matches(['-', '.']);
                let is_keyword = OPERATORS.contains(&name) || CONSTANTS.contains(&name);
                (if is_keyword { Kind::Keyword } else { Kind::Name }, name)
            }
            '0'..='9' => (Kind::Number, run(|c| c.is_ascii_digit() || "._eE".contains(c))),
            '"' | '\'' => quoted(rest).map_or((Kind::Stray, rest), |text| (Kind::Text, text)),
            first => match LONG_SIGNS.iter().find(|sign| rest.starts_with(**sign)) {
                Some(sign) => (Kind::Sign, &rest[..sign.len()]),
                None if "+-*/%~|.,:=<>()[]{}".contains(first) => (Kind::Sign, &rest[..1]),
                None => (Kind::Stray, &rest[..first.len_utf8()]),
            },
        };
        Some(Self { kind, text, at: tag.len() - rest.len() })
    }

    pub fn end(self) -> usize {
        self.at + self.text.len()
    }

    /// How it changes the depth of brackets.
    pub fn nesting(self) -> i32 {
        match self.text {
            "(" | "[" | "{" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        }
    }

    /// Whether it is a value by itself.
    pub fn is_value(self) -> bool {
        match self.kind {
            Kind::Sign | Kind::Stray => false,
            Kind::Keyword => CONSTANTS.contains(&self.text),
            _ => true,
        }
    }

    pub fn ends_value(self) -> bool {
        self.is_value() || self.nesting() < 0
    }
}

fn quoted(text: &str) -> Option<&str> {
    let (bytes, mut at) = (text.as_bytes(), 1);
    while *bytes.get(at)? != bytes[0] {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    Some(&text[..=at])
}
