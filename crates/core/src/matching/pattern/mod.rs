//! Patterns, for the `regex` check and for schemas.

mod dialect;

use fancy_regex::{Assertion, CompileError, Error, Expr, Regex, RegexBuilder};

use super::report::WANTED;
use crate::text::{Message, excerpt};
pub use dialect::Translation;
pub(crate) use dialect::path_or_literal;

/// A search with lookaround spends a few steps on each place it starts from, so an innocent
/// pattern needs several times more steps than the longest answer has characters.
const BACKTRACK_LIMIT: usize = 5_000_000;

pub fn compile(source: &str) -> Result<Regex, Message> {
    // It is what YAML and JSON make of "\b", and no answer has one.
    if source.contains('\u{8}') {
        return Err(Message::new("check.regex.backspace"));
    }
    let translation = Translation::of(source);
    let built = RegexBuilder::new(&translation.pattern).backtrack_limit(BACKTRACK_LIMIT).build();
    built.map_err(|error| {
        let detail = match &error {
            Error::ParseError(at, cause) => {
                let before =
                    source.char_indices().take_while(|(byte, _)| *byte < translation.source(*at));
                return Message::new("check.regex.syntax")
                    .with("position", (before.count() + 1).min(source.chars().count()))
                    .with("detail", excerpt(&cause.to_string(), WANTED));
            }
            Error::CompileError(cause) => match &**cause {
                // The cause is the last line, under a drawing of the rewritten pattern.
                CompileError::InnerError(inner) => {
                    let text = inner.syntax_error().map_or(inner.to_string(), |it| it.to_string());
                    text.lines().last().unwrap_or_default().trim_start_matches("error: ").to_owned()
                }
                other => other.to_string(),
            },
            other => other.to_string(),
        };
        Message::new("check.regex.invalid")
            .with("pattern", excerpt(source, WANTED))
            .with("detail", excerpt(&detail, WANTED))
    })
}

/// Whether it matches at the start of any text without taking a character, as `yes|no|` does.
pub(crate) fn matches_anything(regex: &Regex) -> bool {
    // The parser bounds the depth.
    fn takes_nothing(expr: &Expr) -> bool {
        match expr {
            Expr::Empty | Expr::Assertion(Assertion::StartText | Assertion::StartLine { .. }) => {
                true
            }
            Expr::Concat(parts) => parts.iter().all(takes_nothing),
            Expr::Alt(parts) => parts.iter().any(takes_nothing),
            Expr::Group(inner) => takes_nothing(inner),
            Expr::Repeat { child, lo, .. } => *lo == 0 || takes_nothing(child),
            _ => false,
        }
    }
    Expr::parse_tree(regex.as_str()).is_ok_and(|tree| takes_nothing(&tree.expr))
}

/// The words and numbers that a pattern spells out. `^\d{2}:[0-5]\d$` has none.
pub(crate) fn literals(pattern: &str) -> Vec<String> {
    let (mut plain, mut rest) = (String::new(), pattern);
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        let mut up_to = |ends: &[char]| {
            let (inside, after) = rest.split_once(ends).unwrap_or((rest, ""));
            rest = after;
            inside
        };
        match c {
            '{' => _ = up_to(&['}']),
            '[' => {
                let class = up_to(&[']']);
                plain += if class.contains(['-', '^', '\\']) { "" } else { class };
            }
            '\\' => rest = rest.get(1..).unwrap_or(rest),
            '?' if plain.ends_with('(') => _ = up_to(&[':', ')', '=', '!', '>']),
            _ => {
                plain.push(c);
                continue;
            }
        }
        plain.push(' ');
    }
    plain
        .split(|c: char| !c.is_alphanumeric())
        .filter(|it| !it.is_empty())
        .map(String::from)
        .collect()
}
