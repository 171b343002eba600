//! What may be an assertion in a model's reply. The sandbox's parsers say which really are.

use super::lines;
use reflexion_core::recipe::Language;

/// Self-written tests that are kept.
pub(crate) const MAX_USABLE: usize = 6;
const MAX_CANDIDATES: usize = 100;
const MAX_BYTES: usize = 4000;

pub fn candidates(reply: &str, language: Language) -> Vec<String> {
    let starts = lines::of(reply, 0..reply.len()).filter_map(|(at, line)| Some(at + start(line)?));
    let statement = |at: usize| {
        let is_inline = reply[..at].ends_with('`');
        statement(&reply[at..], language, is_inline).trim_end().to_owned()
    };
    starts.map(statement).take(MAX_CANDIDATES).collect()
}

/// Where an assertion starts: after a list's marker or a prompt, or anywhere in backticks.
fn start(line: &str) -> Option<usize> {
    let is_assertion = |text: &str| {
        let text = text.strip_prefix("await ").unwrap_or(text);
        ["assert", "self.assert", "console.assert"].iter().any(|word| text.starts_with(word))
    };
    let bare = line.trim_start_matches(|c: char| c.is_ascii_digit() || " \t-*>.)".contains(c));
    let quoted = line.match_indices('`').map(|(at, _)| at + 1);
    [line.len() - bare.len()].into_iter().chain(quoted).find(|at| is_assertion(&line[*at..]))
}

/// Up to the end of the line on which its brackets are closed.
fn statement(text: &str, language: Language, is_inline: bool) -> &str {
    let comment = if language == Language::Python { "#" } else { "//" };
    let (mut depth, mut quote, mut in_comment) = (0usize, None, false);
    let mut chars = text.char_indices();
    while let Some((at, c)) = chars.next() {
        match c {
            _ if at > MAX_BYTES => return &text[..at],
            '\n' if depth == 0 => return &text[..at],
            '\n' => (quote, in_comment) = (quote.filter(|it| *it == '`'), false),
            '\\' if !in_comment => drop(chars.next()),
            _ if quote.is_some() => quote = quote.filter(|it| *it != c),
            '`' if is_inline || text[at..].starts_with("```") => return &text[..at],
            _ if in_comment || text[at..].starts_with(comment) => in_comment = true,
            '"' | '\'' | '`' => quote = Some(c),
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    text
}
