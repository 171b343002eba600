//! `regex`.

use fancy_regex::Regex;

use crate::cache::Cache;
use crate::likeness::Likeness;
use crate::pattern;
use crate::report::{WANTED, marked, quote};
use reflexion_core::record::Finding;
use reflexion_core::text::{Message, excerpt};

thread_local! {
    static COMPILED: Cache<Regex> = const { Cache::new() };
}

pub fn matches(answer: &str, source: &str, negated: bool) -> Result<Vec<Finding>, Message> {
    let regex = COMPILED.with(|cache| cache.get(source, || compile(source)))?;
    let about = |message: Message| message.with("pattern", excerpt(source, WANTED));
    let composed = Likeness::EXACT.form(answer);
    let found =
        regex.find(composed.as_str()).map_err(|_| about(Message::new("check.regex.backtrack")))?;
    Ok(match (found, negated) {
        (None, false) => vec![Finding::new(about(Message::new("check.regex")))],
        (Some(found), true) => {
            let message = match found.as_str() {
                "" => Message::new("check.not.regex.empty"),
                text => Message::new("check.not.regex").with("found", quote(text)),
            };
            vec![marked(about(message), Likeness::EXACT.source(answer, found.range()))]
        }
        _ => Vec::new(),
    })
}

fn compile(source: &str) -> Result<Regex, Message> {
    if let Some(body) = pattern::path_or_literal(source) {
        return Err(Message::new("check.regex.slashes").with("pattern", excerpt(body, WANTED)));
    }
    let regex = pattern::compile(&Likeness::EXACT.form(source))?;
    if pattern::matches_anything(&regex) {
        return Err(Message::new("check.regex.anything").with("pattern", excerpt(source, WANTED)));
    }
    Ok(regex)
}
