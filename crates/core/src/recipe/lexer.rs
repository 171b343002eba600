//! Python and JavaScript cut into lexemes: enough to colour code and to find its literals.
//!
//! It works on bytes, in one pass, and accepts any text. Every lexeme ends beside an ASCII
//! character or at the end, so its range can always be sliced.

use std::ops::Range;

use super::Language;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lexeme {
    Word,
    Number,
    /// With its prefix and quotes. A template or a regular expression is one string.
    String,
    Comment,
    /// One character of punctuation.
    Symbol,
}

pub struct Lexer<'a> {
    code: &'a [u8],
    python: bool,
    at: usize,
    /// Whether a value must come next, so that a slash opens a regular expression.
    wants_value: bool,
}

pub fn lex(code: &str, language: Language) -> Lexer<'_> {
    Lexer { code: code.as_bytes(), python: language == Language::Python, at: 0, wants_value: true }
}

impl Iterator for Lexer<'_> {
    type Item = (Range<usize>, Lexeme);

    fn next(&mut self) -> Option<Self::Item> {
        self.skip(|byte| byte <= b' ');
        let (start, first) = (self.at, *self.code.get(self.at)?);
        let lexeme = match (first, self.peek(1), self.python) {
            (b'#', _, true) | (b'/', b'/', false) => {
                self.skip(|byte| byte != b'\n');
                Lexeme::Comment
            }
            (b'/', b'*', false) => self.block_comment(),
            (b'/', _, false) if self.wants_value => self.string(),
            (b'"' | b'\'', ..) | (b'`', _, false) => self.string(),
            (b'0'..=b'9', ..) | (b'.', b'0'..=b'9', _) => self.number(),
            _ if is_word(first) => self.word(),
            _ => {
                self.at += 1;
                Lexeme::Symbol
            }
        };
        self.at = self.at.min(self.code.len());
        self.wants_value = match lexeme {
            Lexeme::Comment => self.wants_value,
            Lexeme::Symbol => !matches!(first, b')' | b']' | b'}' | b'<' | b'+' | b'-'),
            _ => self.code.get(start..self.at) == Some(b"return"),
        };
        Some((start..self.at, lexeme))
    }
}

impl Lexer<'_> {
    fn peek(&self, ahead: usize) -> u8 {
        self.code.get(self.at + ahead).copied().unwrap_or(0)
    }

    fn skip(&mut self, wanted: fn(u8) -> bool) {
        while self.code.get(self.at).is_some_and(|byte| wanted(*byte)) {
            self.at += 1;
        }
    }

    fn block_comment(&mut self) -> Lexeme {
        self.at += 2;
        while self.at < self.code.len() && (self.peek(0), self.peek(1)) != (b'*', b'/') {
            self.at += 1;
        }
        self.at += 2;
        Lexeme::Comment
    }

    fn number(&mut self) -> Lexeme {
        self.skip(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_'));
        let exponent = matches!(self.code.get(self.at - 1), Some(b'e' | b'E'));
        if exponent && matches!(self.peek(0), b'+' | b'-') && self.peek(1).is_ascii_digit() {
            self.at += 1;
            self.skip(|byte| byte.is_ascii_digit());
        }
        Lexeme::Number
    }

    fn word(&mut self) -> Lexeme {
        let start = self.at;
        self.skip(|byte| matches!(byte | 0x20, b'b' | b'f' | b'r' | b'u'));
        if self.python && self.at - start <= 2 && matches!(self.peek(0), b'"' | b'\'') {
            return self.string();
        }
        self.skip(is_word);
        Lexeme::Word
    }

    /// One that is not closed ends with its line, so a stray quote spoils no more than that.
    fn string(&mut self) -> Lexeme {
        let quote = self.peek(0);
        let is_triple = |lexer: &Self| (lexer.peek(1), lexer.peek(2)) == (quote, quote);
        let triple = self.python && is_triple(self);
        let width = if triple { 3 } else { 1 };
        let mut in_class = false;
        self.at += width;
        while let Some(&byte) = self.code.get(self.at) {
            match byte {
                b'\\' => self.at += 1,
                b'\n' if !triple && quote != b'`' => break,
                b'[' | b']' if quote == b'/' => in_class = byte == b'[',
                _ if byte == quote && !in_class && (!triple || is_triple(self)) => {
                    self.at += width;
                    break;
                }
                _ => {}
            }
            self.at += 1;
        }
        Lexeme::String
    }
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}
