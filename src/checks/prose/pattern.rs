//! `regex`.

use fancy_regex::{CompileError, Error, Regex, RegexBuilder};

use crate::checks::cache::Cache;
use crate::checks::report::{WANTED, marked, quote};
use crate::record::Finding;
use crate::text::{Message, excerpt};

/// A search with lookaround spends a step on each place it starts from, so an innocent pattern
/// needs more steps than the longest answer has characters.
const BACKTRACK_LIMIT: usize = 5_000_000;

thread_local! {
    static COMPILED: Cache<Regex> = const { Cache::new() };
}

pub fn matches(answer: &str, source: &str, negated: bool) -> Result<Vec<Finding>, Message> {
    let regex = COMPILED.with(|cache| cache.get(source, || compile(source)))?;
    let about = |message: Message| message.with("pattern", excerpt(source, WANTED));
    let found = regex.find(answer).map_err(|_| about(Message::new("check.regex.backtrack")))?;
    Ok(match (found, negated) {
        (None, false) => vec![Finding::new(about(Message::new("check.regex")))],
        (Some(found), true) => {
            let message = match found.as_str() {
                "" => Message::new("check.not.regex.empty"),
                text => Message::new("check.not.regex").with("found", quote(text)),
            };
            vec![marked(about(message), found.range())]
        }
        _ => Vec::new(),
    })
}

fn compile(source: &str) -> Result<Regex, Message> {
    RegexBuilder::new(source).backtrack_limit(BACKTRACK_LIMIT).build().map_err(|error| {
        let detail = match &error {
            Error::ParseError(at, cause) => {
                let before = source.char_indices().take_while(|(byte, _)| byte < at).count();
                return Message::new("check.regex.syntax")
                    .with("position", (before + 1).min(source.chars().count()))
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
