//! Patterns, for the `regex` check and for schemas.

mod dialect;

use fancy_regex::{Assertion, CompileError, Error, Expr, Regex, RegexBuilder};

use super::report::WANTED;
pub use dialect::{Translation, path_or_literal};
use reflexion_core::text::{Message, excerpt};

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
pub fn matches_anything(regex: &Regex) -> bool {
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
