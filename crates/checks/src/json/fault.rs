//! Why text is not JSON, named as the mistake that was made.

use std::ops::Range;

use reflexion_core::matching::report::quote;
use reflexion_core::recipe::json::MAX_DEPTH;
use reflexion_core::record::Finding;
use reflexion_core::text::Message;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    Truncated,
    TrailingComma,
    SingleQuotes,
    CurlyQuotes,
    UnquotedKey,
    /// Python's or JavaScript's word for this JSON one.
    ForeignWord(&'static str),
    Comment,
    Control,
    Escape,
    Surrogate,
    Number,
    NoKey,
    NoColon,
    /// Neither a comma nor this closing bracket.
    NoComma(char),
    NoValue,
    /// A key and its value with no object around them.
    Unenclosed,
    TooDeep,
    HugeNumber,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub cause: Cause,
    pub span: Range<usize>,
}

/// Enough for any key, and it keeps the cost of a fault constant.
const MAX_WORD: usize = 80;

impl Fault {
    pub fn new(cause: Cause, span: Range<usize>) -> Self {
        Self { cause, span }
    }

    /// The JSON stops at `end`; its last character is marked.
    pub(crate) fn truncated(text: &str, end: usize) -> Self {
        let last = text[..end].trim_end().char_indices().next_back();
        Self::new(Cause::Truncated, last.map_or(0..0, |(at, c)| at..at + c.len_utf8()))
    }

    /// Something stands at `at` that cannot. The cause is `otherwise` unless it is a known habit.
    pub fn unexpected(text: &str, at: usize, otherwise: Cause) -> Self {
        let rest = &text[at..];
        let Some(first) = rest.chars().next().filter(|_| !super::wrapping::is_fence(rest)) else {
            return Self::truncated(text, at);
        };
        let in_word = |c: &char| c.is_alphanumeric() || "_$-".contains(*c);
        let length = rest.chars().take(MAX_WORD).take_while(in_word).map(char::len_utf8).sum();
        let word = &rest[..length];
        let is_comment = ["//", "/*", "# "].iter().any(|mark| rest.starts_with(mark));
        let cause = match (first, otherwise, word) {
            _ if is_comment => return Self::new(Cause::Comment, at..at + 2),
            ('#', Cause::NoKey, _) => Cause::Comment,
            ('\'', ..) => Cause::SingleQuotes,
            ('“' | '”' | '‘' | '’', ..) => Cause::CurlyQuotes,
            (_, Cause::NoKey, _) if length > 0 => Cause::UnquotedKey,
            (_, Cause::NoValue, "True" | "TRUE") => Cause::ForeignWord("true"),
            (_, Cause::NoValue, "False" | "FALSE") => Cause::ForeignWord("false"),
            (_, Cause::NoValue, "None" | "Null" | "NULL" | "undefined") => {
                Cause::ForeignWord("null")
            }
            _ => otherwise,
        };
        Self::new(cause, at..at + length.max(first.len_utf8()))
    }

    /// The text may well be JSON, but it is more than we can read.
    pub fn is_limit(&self) -> bool {
        matches!(self.cause, Cause::TooDeep | Cause::HugeNumber)
    }

    pub fn finding(&self, text: &str) -> Finding {
        let found = &text[self.span.clone()];
        let quoted = if found == "\"" { "'\"'".to_owned() } else { quote(found) };
        let naming = |message: Message| message.with("found", &quoted);
        let cause = match self.cause {
            Cause::Truncated => Message::new("check.syntax.truncated"),
            Cause::TrailingComma => Message::new("check.syntax.trailing-comma"),
            Cause::SingleQuotes => Message::new("check.syntax.single-quotes"),
            Cause::CurlyQuotes => Message::new("check.syntax.curly-quotes"),
            Cause::UnquotedKey => naming(Message::new("check.syntax.unquoted-key")),
            Cause::ForeignWord(wanted) => {
                Message::new("check.syntax.word").with("found", found).with("wanted", wanted)
            }
            Cause::Comment => Message::new("check.syntax.comment"),
            Cause::Control => Message::new("check.syntax.control"),
            Cause::Escape => naming(Message::new("check.syntax.escape")),
            Cause::Surrogate => naming(Message::new("check.syntax.surrogate")),
            Cause::Number => naming(Message::new("check.syntax.number")),
            Cause::NoKey => naming(Message::new("check.syntax.no-key")),
            Cause::NoColon => naming(Message::new("check.syntax.no-colon")),
            Cause::NoComma(closer) => {
                naming(Message::new("check.syntax.no-comma")).with("closer", closer)
            }
            Cause::NoValue => naming(Message::new("check.syntax.no-value")),
            Cause::Unenclosed => Message::new("check.syntax.unenclosed"),
            Cause::TooDeep => Message::new("check.syntax.too-deep").with("limit", MAX_DEPTH),
            Cause::HugeNumber => naming(Message::new("check.syntax.huge-number")),
        };
        let message = match self.is_limit() {
            true => Message::new("check.json.unreadable"),
            false => Message::new("check.json.broken"),
        };
        let before = &text[..self.span.start];
        let line = before.bytes().filter(|byte| *byte == b'\n').count() + 1;
        let column = before.chars().rev().take_while(|c| *c != '\n').count() + 1;
        let message = message.with("line", line).with("column", column);
        Finding::new(message.with_message("cause", cause)).at(self.span.clone())
    }
}
