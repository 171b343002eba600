//! `{{name}}` templates. `\{{` is a literal `{{`; all other braces are text.

use std::borrow::Cow;

use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Piece<'a> {
    Text(&'a str),
    /// `\{{`
    Escape,
    Variable {
        name: &'a str,
        source: &'a str,
    },
}

impl<'a> Piece<'a> {
    /// The piece as it stands in the template.
    pub fn source(self) -> &'a str {
        match self {
            Piece::Text(source) | Piece::Variable { source, .. } => source,
            Piece::Escape => "\\{{",
        }
    }
}

pub fn pieces(template: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let (mut text_start, mut from) = (0, 0);
    while let Some(open) = template[from..].find("{{").map(|offset| from + offset) {
        let (start, piece) = if template[..open].ends_with('\\') {
            (open - 1, Piece::Escape)
        } else if let Some(variable) = variable_at(&template[open..]) {
            (open, variable)
        } else {
            from = open + 1;
            continue;
        };
        pieces.extend([Piece::Text(&template[text_start..start]), piece]);
        from = start + piece.source().len();
        text_start = from;
    }
    pieces.push(Piece::Text(&template[text_start..]));
    pieces.retain(|piece| *piece != Piece::Text(""));
    pieces
}

fn variable_at(text: &str) -> Option<Piece<'_>> {
    let inner = text.strip_prefix("{{")?.trim_start_matches(' ');
    let length = inner.find(|c: char| !is_name_char(c))?;
    let name = &inner[..length];
    let rest = inner[length..].trim_start_matches(' ').strip_prefix("}}")?;
    let source = &text[..text.len() - rest.len()];
    name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        .then_some(Piece::Variable { name, source })
}

fn is_name_char(c: char) -> bool {
    // The second half lets in combining marks, which many scripts need to spell a word.
    c.is_ascii_alphanumeric() || "_-.".contains(c) || !(c.is_ascii() || c.is_whitespace())
}

/// The names that `template` uses, in order, with repeats.
pub fn variables(template: &str) -> impl Iterator<Item = &str> {
    pieces(template).into_iter().filter_map(|piece| match piece {
        Piece::Variable { name, .. } => Some(name),
        _ => None,
    })
}

/// Substitutes once: what a value holds is never read as a template. Unknown names stay as written.
pub fn fill<'a>(template: &'a str, value: &dyn Fn(&str) -> Option<Cow<'a, str>>) -> String {
    let filled = pieces(template).into_iter().map(|piece| match piece {
        Piece::Text(text) => text.into(),
        Piece::Escape => "{{".into(),
        Piece::Variable { name, source } => value(name).unwrap_or(source.into()),
    });
    filled.collect()
}

/// A variable's value as it goes into a prompt: text as it is, anything else as JSON.
pub fn as_text(value: &Value) -> Cow<'_, str> {
    match value {
        Value::String(text) => text.into(),
        Value::Null => "".into(),
        other => other.to_string().into(),
    }
}

/// The template that gives exactly `text`.
pub fn literal(text: &str) -> String {
    let escaped = pieces(text).into_iter().map(|piece| match piece {
        Piece::Text(text) => text.to_owned(),
        other => other.source().replacen("{{", "\\{{", 1),
    });
    escaped.collect()
}
