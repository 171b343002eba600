//! The literal values in a piece of code, each with the use that the code makes of it.

use std::collections::HashSet;
use std::ops::Range;

use reflexion_core::recipe::Language;
use reflexion_core::recipe::lexer::{Lexeme, lex};

const CONSTANTS: [&str; 7] = ["True", "False", "None", "true", "false", "null", "undefined"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Use {
    /// After `==` or `case`.
    Compared,
    /// After `return`, `=` or `?`.
    Given,
    Other,
}

#[derive(Clone, Debug)]
pub(super) struct Literal<'a> {
    /// Without quotes or sign, so that `"5"`, `'5'` and `-5` are alike.
    pub value: &'a str,
    pub range: Range<usize>,
    pub usage: Use,
    /// Literals with only punctuation between them, as in a list or a table, share this.
    pub group: usize,
    /// Whether the code looks things up in its group.
    pub in_table: bool,
}

pub(super) fn is_constant(value: &str) -> bool {
    CONSTANTS.contains(&value)
}

/// What a lexeme stands for, if it is a literal.
pub(super) fn value(text: &str, lexeme: Lexeme) -> Option<&str> {
    match lexeme {
        Lexeme::Number => Some(text),
        Lexeme::Word => is_constant(text).then_some(text),
        Lexeme::String => {
            let quoted = text.trim_start_matches(char::is_alphabetic);
            Some(quoted.trim_matches(quoted.chars().next()?))
        }
        Lexeme::Comment | Lexeme::Symbol => None,
    }
}

pub(super) fn literals(code: &str, language: Language) -> Vec<Literal<'_>> {
    let pieces = working_code(code, language);
    let text = |index: usize| pieces.get(index).map_or("", |(range, _)| &code[range.clone()]);
    let is_lookup = |at: usize| text(at) == "[" || (text(at), text(at + 1)) == (".", "get");
    let names = (0..pieces.len()).filter(|at| pieces[*at].1 == Lexeme::Word);
    let looked_up: HashSet<_> = names.filter(|at| is_lookup(at + 1)).map(text).collect();

    let mut literals: Vec<Literal> = Vec::new();
    let (mut usage, mut group, mut name) = (Use::Other, 0, None);
    let mut tables = HashSet::new();
    for (at, (range, lexeme)) in pieces.iter().enumerate() {
        let before = text(at.wrapping_sub(1));
        if let Some(value) = value(text(at), *lexeme) {
            if name.is_some_and(|name| looked_up.contains(name)) {
                tables.insert(group);
            }
            literals.push(Literal { value, range: range.clone(), usage, group, in_table: false });
            usage = Use::Other;
            continue;
        }
        match text(at) {
            "}" if is_lookup(at + 1) => _ = tables.insert(group),
            "(" | ")" | "[" | "]" | "{" | "}" | "," | ":" | "-" | "new" | "Map" | "dict" => {}
            other => {
                usage = match (before, other) {
                    ("=", "=") if text(at.wrapping_sub(2)) != "!" => Use::Compared,
                    (_, "case") => Use::Compared,
                    ("<" | ">" | "!" | "=" | "+" | "-" | "*" | "/" | "%", "=") => Use::Other,
                    (_, "return" | "=" | "?") => Use::Given,
                    _ => Use::Other,
                };
                (group, name) = (group + 1, (other == "=").then_some(before));
            }
        }
    }
    literals.iter_mut().for_each(|literal| literal.in_table = tables.contains(&literal.group));
    literals
}

/// The lexemes that compute the result: no comments, and none of the code's own tests or demos.
fn working_code(code: &str, language: Language) -> Vec<(Range<usize>, Lexeme)> {
    let mut pieces = Vec::new();
    let (mut skipping, mut end) = (false, 0);
    for (range, lexeme) in lex(code, language) {
        let text = &code[range.clone()];
        if text == "__name__" && code[..range.start].ends_with("\nif ") {
            break;
        }
        skipping &= text != ";" && !code[end..range.start].contains('\n');
        skipping |= lexeme == Lexeme::Word
            && (text.starts_with("assert") || ["print", "console", "expect"].contains(&text));
        end = range.end;
        if !skipping && lexeme != Lexeme::Comment {
            pieces.push((range, lexeme));
        }
    }
    pieces
}
