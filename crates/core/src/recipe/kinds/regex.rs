//! `regex`.

use fancy_regex::Regex;

use super::kind::{Kind, Takes, Written};
use super::values;
use crate::matching::likeness::Likeness;
use crate::matching::report::{WANTED, marked, quote};
use crate::matching::{Cache, Finding, pattern};
use crate::recipe::template;
use crate::text::{Message, excerpt};

thread_local! {
    static COMPILED: Cache<Regex> = Cache::default();
}

pub struct Pattern;

impl Kind for Pattern {
    /// Its source.
    type Wanted = String;

    fn takes(&self) -> Takes {
        Takes::Pattern
    }

    fn read(&self, check: Written) -> Result<String, Message> {
        values::filled(check.value)
    }

    fn summary(&self, source: String) -> Vec<String> {
        vec![values::verbatim(&source)]
    }

    fn findings(
        &self,
        answer: &str,
        source: String,
        check: Written,
    ) -> Result<Vec<Finding>, Message> {
        let regex = COMPILED.with(|cache| cache.get(&source, || compile(&source)))?;
        let about = |message: Message| message.with("pattern", excerpt(&source, WANTED));
        let composed = Likeness::EXACT.form(answer);
        let found = regex
            .find(composed.as_str())
            .map_err(|_| about(Message::new("check.regex.backtrack")))?;
        Ok(match (found, check.negated) {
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

    fn spelled_out(&self, check: Written) -> Option<Vec<String>> {
        Some(pattern::literals(&template::as_text(check.value)))
    }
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
