//! The parser's complaints, reworded as the slip that most likely caused them.

use granit_parser::{ErrorKind, Marker, ScanError};

use reflexion_core::recipe::json;
use reflexion_core::text::{self, Message};

pub fn at(marker: Marker, problem: Message) -> Message {
    Message::new("yaml.at")
        .with("line", marker.line())
        .with("column", marker.col() + 1)
        .with_message("problem", problem)
}

/// YAML reads a bare `{{name}}` as a mapping whose key is another mapping.
pub(crate) fn collection_as_key(text: &str, mapping: Marker, key: Marker) -> Message {
    let rest = mapping.byte_offset().and_then(|offset| text.get(offset..));
    if rest.is_some_and(|rest| rest.starts_with("{{")) {
        at(mapping, Message::new("yaml.quote-template"))
    } else {
        at(key, Message::new("yaml.key-not-text"))
    }
}

pub fn explain(text: &str, error: &ScanError) -> Message {
    use ErrorKind::*;
    let marker = *error.marker();
    let line = lines(text).nth(marker.line().saturating_sub(1)).unwrap_or_default();
    if let Some(column) = bare_template(line).filter(|column| *column <= marker.col()) {
        return at(Marker::new(0, marker.line(), column), Message::new("yaml.quote-template"));
    }
    if let Some(space) = no_break_space(text, marker) {
        return at(space, Message::new("yaml.no-break-space"));
    }
    let before: String = line.chars().take(marker.col()).collect();
    let indentation = &line[..line.len() - line.trim_start().len()];
    let symbol = |symbol: char| Message::new("yaml.quote-symbol").with("symbol", symbol);
    let problem = match error.kind() {
        RecursionLimitExceeded => return json::too_deep(),
        TabNotAllowed
        | TabInBlockIndentation
        | TabAtBlockScalarStart
        | TabInIndentation
        | TabInPlainScalar => Message::new("yaml.tab"),
        UnclosedQuotedScalar | InvalidQuotedScalarIndent | DocumentIndicatorInQuotedScalar => {
            Message::new("yaml.unclosed-quote")
        }
        InvalidTrailingSingleQuotedScalar | InvalidTrailingDoubleQuotedScalar => {
            match runaway_quote(text, marker) {
                Some(opening) => return at(opening, Message::new("yaml.unclosed-quote")),
                None => Message::new("yaml.after-quote"),
            }
        }
        UnknownQuotedScalarEscape | InvalidQuotedScalarHexEscape => Message::new("yaml.escape"),
        UnclosedFlowCollection { open } | MismatchedFlowCollectionEnd { open, .. } => {
            Message::new("yaml.unclosed-bracket").with("bracket", open)
        }
        ExpectedFlowMappingSeparator | ExpectedFlowSequenceSeparator => Message::new("yaml.comma"),
        UnknownAnchor => Message::new("yaml.unknown-alias"),
        UnexpectedCharacter { character } if character.is_ascii_punctuation() => symbol(*character),
        BlockSequenceEntryNotAllowed if before.contains(": ") => symbol('-'),
        InvalidBlockScalarHeader => Message::new("yaml.block-header"),
        MappingValueNotAllowed | InvalidColonPlacement if before.contains(": ") => {
            Message::new("yaml.quote-colon")
        }
        MappingValueNotAllowed | InvalidColonPlacement => Message::new("yaml.stray-colon"),
        SimpleKeyExpected => Message::new("yaml.no-colon"),
        ExpectedBlockMappingKey | ExpectedBlockSequenceEntry
            if before.len() > indentation.len() =>
        {
            Message::new("yaml.after-value")
        }
        ExpectedBlockMappingKey
        | ExpectedBlockSequenceEntry
        | InvalidIndentation
        | InvalidBlockScalarIndent => Message::new("yaml.indentation"),
        _ => Message::new("yaml.syntax").with("detail", text::excerpt(&error.info(), 200)),
    };
    at(marker, problem)
}

/// As the parser counts them: a lone CR ends a line too.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split('\n').flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r'))
}

/// Web pages turn the space after a key into one that YAML takes for a letter. The parser stumbles
/// on that line or the next.
fn no_break_space(text: &str, stumble: Marker) -> Option<Marker> {
    let mut near = lines(text).zip(1..=stumble.line()).skip(stumble.line().saturating_sub(2));
    near.find_map(|(line, number)| {
        let (key, rest) = line.split_once(':')?;
        rest.starts_with('\u{a0}').then(|| Marker::new(0, number, key.chars().count() + 1))
    })
}

/// A quote left open is closed by the next one, lines later, and the parser only stumbles there.
fn runaway_quote(text: &str, stumble: Marker) -> Option<Marker> {
    let before = text.get(..stumble.byte_offset()?)?.trim_end();
    let quote = before.chars().next_back().filter(|c| ['"', '\''].contains(c))?;
    let (lead, _) = before.strip_suffix(quote)?.rsplit_once(quote)?;
    let (index, line) = lines(lead).enumerate().last()?;
    let opens_value = line.trim_end().ends_with([':', '-']);
    (opens_value && index + 1 < stumble.line())
        .then(|| Marker::new(0, index + 1, line.chars().count()))
}

/// The column of a `{{` that opens a value, if no quote on the line could have it inside.
fn bare_template(line: &str) -> Option<usize> {
    let (before, _) = line.split_once("{{")?;
    let lead = before.trim_end();
    let opens_value = lead.is_empty() || lead.ends_with([':', '-', '[', ',']);
    let in_text = before.contains(['"', '\'']);
    (opens_value && !in_text).then(|| before.chars().count())
}
