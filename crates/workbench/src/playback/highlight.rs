//! The colours of code. This is linked into the page, so it has no patterns and no Unicode tables.

use std::ops::Range;

use reflexion_core::named;
use reflexion_core::recipe::Language;
use reflexion_core::recipe::lexer::{Lexeme, lex};
use reflexion_core::record::Span;

named! {
    pub enum Token {
        Keyword = "keyword",
        String = "string",
        Number = "number",
        Comment = "comment",
        Function = "function",
    }
}

const SHARED: &str =
    "async await break class continue else finally for from if import in return try while yield";
const PYTHON: &str = "False None True and as assert def del elif except global is lambda nonlocal \
    not or pass raise with";
const JAVASCRIPT: &str = "case catch const default delete do export extends false function \
    instanceof let new null of static super switch this throw true typeof undefined var void";

/// The tokens of `text`, in order and never overlapping.
pub fn highlight(text: &str, language: Language) -> Vec<(Span, Token)> {
    let mut tokens = Vec::new();
    colour(text, 0..text.len(), language, &mut tokens);
    tokens
}

/// As [`highlight`], for a reply that may mix prose and code. `language` is that of code which
/// does not name its own: a fence with no tag, or a reply with no fence.
pub fn highlight_reply(text: &str, language: Option<Language>) -> Vec<(Span, Token)> {
    let mut tokens = Vec::new();
    let mut block = |range: Range<usize>, tag: &[u8]| {
        let code = text.get(range.clone()).unwrap_or_default();
        let guess = || language.filter(|language| looks_like_code(code, *language));
        if let Some(language) = if tag.is_empty() { guess() } else { tagged(tag) } {
            colour(text, range, language, &mut tokens);
        }
    };

    // The fence that is open, its tag, and where its code starts.
    let mut open: Option<(&[u8], &[u8], usize)> = None;
    let (mut at, mut fenced) = (0, false);
    for whole in text.as_bytes().split(|byte| *byte == b'\n') {
        let (line, next) = (whole.trim_ascii(), at + whole.len() + 1);
        match open {
            // Models also close a fence at the end of the last line of code.
            Some((fence, tag, start)) if line.ends_with(fence) => {
                block(start..at + whole.trim_ascii_end().len() - fence.len(), tag);
                open = None;
            }
            Some(_) => {}
            None => open = opening(line).map(|(fence, tag)| (fence, tag, next)),
        }
        (at, fenced) = (next, fenced || open.is_some());
    }
    match open {
        Some((_, tag, start)) => block(start..text.len(), tag),
        None if fenced => {}
        None => block(0..text.len(), b""),
    }
    tokens
}

/// The fence and its tag, if `line` opens a block.
fn opening(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let mark = line.first().filter(|mark| matches!(mark, b'`' | b'~'))?;
    let (fence, rest) = line.split_at(line.iter().take_while(|byte| *byte == mark).count());
    let tag = rest.trim_ascii().split(|byte| *byte == b' ').next()?;
    (fence.len() >= 3 && !rest.contains(mark)).then_some((fence, tag))
}

fn tagged(tag: &[u8]) -> Option<Language> {
    let tag = tag.to_ascii_lowercase();
    if lists("py python python3", &tag) {
        return Some(Language::Python);
    }
    lists("javascript js jsx mjs node", &tag).then_some(Language::JavaScript)
}

/// Whether most lines have a shape that sentences lack.
fn looks_like_code(text: &str, language: Language) -> bool {
    let mut balance = 0;
    for line in text.as_bytes().split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii_end) {
        let opener = line.split(|byte| !byte.is_ascii_alphabetic()).next().unwrap_or_default();
        balance += match line {
            [] | [b'#' | b'/', ..] => 0,
            [b' ' | b'\t', ..] => 1,
            [.., b'.' | b'?' | b'!'] => -1,
            [.., b';' | b'{' | b'}' | b')' | b']'] => 1,
            _ if is_keyword(opener, language) || line.contains(&b'=') => 1,
            _ => -1,
        };
    }
    balance > 0
}

fn colour(text: &str, block: Range<usize>, language: Language, tokens: &mut Vec<(Span, Token)>) {
    let code = text.get(block.clone()).unwrap_or_default();
    let bytes = code.as_bytes();
    for (Range { start, end }, lexeme) in lex(code, language) {
        let is_member = bytes.get(start.wrapping_sub(1)) == Some(&b'.');
        let word = bytes.get(start..end).unwrap_or_default();
        let token = match lexeme {
            Lexeme::String => Token::String,
            Lexeme::Number => Token::Number,
            Lexeme::Comment => Token::Comment,
            Lexeme::Word if !is_member && is_keyword(word, language) => Token::Keyword,
            Lexeme::Word if bytes.get(end) == Some(&b'(') => Token::Function,
            Lexeme::Word | Lexeme::Symbol => continue,
        };
        tokens.push((Span { start: block.start + start, end: block.start + end }, token));
    }
}

fn is_keyword(word: &[u8], language: Language) -> bool {
    let own = if language == Language::Python { PYTHON } else { JAVASCRIPT };
    lists(SHARED, word) || lists(own, word)
}

fn lists(words: &str, word: &[u8]) -> bool {
    words.as_bytes().split(|byte| *byte == b' ').any(|listed| listed == word)
}

#[cfg(test)]
mod tests;
