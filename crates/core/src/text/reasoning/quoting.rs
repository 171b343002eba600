//! Whether a marker is only written about: in a string, in code, or as a word of a sentence.

use std::mem::take;

use super::markers::{Kind, TooSoon};

/// Marks around text that can span lines.
const BLOCKS: [&str; 4] = ["```", "~~~", "\"\"\"", "'''"];
/// How far past a marker the end of its string is looked for.
const LOOKAHEAD: usize = 200;

/// Whether the answer so far has left a string or some code open.
#[derive(Default)]
pub struct Quoting {
    block: Option<&'static str>,
    /// Ends with its line, so that a stray quote in reasoning hides no later marker.
    quote: Option<char>,
    escaped: bool,
}

impl Quoting {
    /// Reads one mark or character, `next`, from the start of `rest`, and gives its length.
    pub fn read(
        &mut self,
        before: &str,
        rest: &str,
        next: char,
        last: bool,
    ) -> Result<usize, TooSoon> {
        let is_mark = matches!(next, '`' | '~' | '"' | '\'');
        let begins = |mark: &&str| rest.len() < mark.len() && mark.starts_with(rest);
        if is_mark && !last && self.quote.is_none() && BLOCKS.iter().any(begins) {
            return Err(TooSoon);
        }
        let escaped = take(&mut self.escaped);
        if let Some(quote) = self.quote {
            self.escaped = next == '\\' && !escaped && quote != '`';
            if next == '\n' || (next == quote && !escaped) {
                self.quote = None;
            }
        } else if is_mark
            && let Some(mark) = BLOCKS.into_iter().find(|mark| rest.starts_with(mark))
            && self.block.is_none_or(|open| open == mark)
        {
            self.block = self.block.xor(Some(mark));
            return Ok(mark.len());
        } else if self.block.is_none() {
            match next {
                // Inches and apostrophes open nothing.
                '"' if before.ends_with(|c: char| c.is_ascii_digit()) => {}
                '\'' if before.ends_with(char::is_alphanumeric) => {}
                '"' | '\'' | '`' => self.quote = Some(next),
                _ => {}
            }
        }
        Ok(next.len_utf8())
    }

    /// Whether a marker with `after` behind it is inside a string or code.
    pub fn hides(&self, after: &str, last: bool) -> Result<bool, TooSoon> {
        let Some(quote) = self.quote else { return Ok(self.block.is_some()) };
        // A quote with a word right behind it opens a string, so the one before never closed.
        let mut chars = after.chars().take(LOOKAHEAD);
        while let Some(c) = chars.next() {
            match c {
                '\n' => return Ok(true),
                '\\' => drop(chars.next()),
                _ if c != quote => {}
                _ => match chars.next() {
                    Some(behind) => return Ok(quote != '"' || !behind.is_ascii_alphabetic()),
                    None => break,
                },
            }
        }
        if last || after.chars().nth(LOOKAHEAD).is_some() { Ok(true) } else { Err(TooSoon) }
    }
}

/// Whether a marker between `before` and `after` is a word of the answer.
pub(crate) fn is_mention(
    kind: Kind,
    before: &str,
    after: &str,
    last: bool,
) -> Result<bool, TooSoon> {
    let goes_on = || match after.as_bytes() {
        [] | [b' '] if !last => Err(TooSoon),
        [b'.' | b',' | b';' | b':' | b')' | b'?', ..] | [b' ', b'a'..=b'z', ..] => Ok(true),
        _ => Ok(false),
    };
    let unspaced = before.strip_suffix(' ');
    if kind != Kind::Opens {
        let is_word = |c: char| c.is_alphanumeric() || c == ',';
        let in_sentence = unspaced.is_some_and(|text| text.ends_with(is_word));
        return Ok(in_sentence && (goes_on()? || is_the_end(after, last)?));
    }
    let before = unspaced.unwrap_or(before);
    let ends_something = |c: char| c.is_ascii_digit() || "\n.!?。！？}])\":`".contains(c);
    let ends_line = after.starts_with(['\r', '\n']) && before.ends_with(char::is_alphabetic);
    Ok(goes_on()? || !(before.ends_with(ends_something) || ends_line))
}

/// Whether nothing but a little white space is left.
pub(crate) fn is_the_end(after: &str, last: bool) -> Result<bool, TooSoon> {
    let is_blank = after.len() <= 8 && after.bytes().all(|byte| byte.is_ascii_whitespace());
    if is_blank && !last { Err(TooSoon) } else { Ok(is_blank) }
}
