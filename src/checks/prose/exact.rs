//! `exact-match`, normalised as question-answering benchmarks do.

use super::fold::fold;
use crate::checks::report::{marked, quote, quote_wanted, trimmed};
use crate::record::Finding;
use crate::text::Message;

/// What normalising removes.
#[derive(Clone, Copy, PartialEq)]
enum Strip {
    ArticlesAndPunctuation,
    Punctuation,
    Nothing,
}

pub fn matches(answer: &str, wanted: &str, negated: bool) -> Vec<Finding> {
    // "A" or "?" would normalise to nothing and so equal "the" or an empty answer.
    let strip = [Strip::ArticlesAndPunctuation, Strip::Punctuation]
        .into_iter()
        .find(|strip| !normalise(wanted, *strip).is_empty())
        .unwrap_or(Strip::Nothing);
    if (normalise(answer, strip) == normalise(wanted, strip)) != negated {
        return Vec::new();
    }
    let message = match negated {
        true => Message::new("check.not.exact-match"),
        false => Message::new("check.exact-match"),
    };
    let message = message.with("found", quote(answer.trim())).with("wanted", quote_wanted(wanted));
    vec![marked(message, trimmed(answer, 0..answer.len()))]
}

fn normalise(text: &str, strip: Strip) -> String {
    let mut text = fold(text);
    text.retain(|c| strip == Strip::Nothing || !is_punctuation(c));
    let is_kept =
        |word: &&str| strip != Strip::ArticlesAndPunctuation || !["a", "an", "the"].contains(word);
    text.split_whitespace().filter(is_kept).collect::<Vec<_>>().join(" ")
}

/// Listed, because "not a letter" would take in combining marks and emoji, which carry meaning.
pub fn is_punctuation(c: char) -> bool {
    c.is_ascii_punctuation()
        || matches!(c, '\u{2010}'..='\u{2027}' | '\u{3008}'..='\u{3011}')
        || (!c.is_ascii() && "¡¿«»‹›·،؛؟।、。・〜！（），．：；？".contains(c))
}
