//! What a word is.

use std::ops::Range;

/// Each word, with any punctuation attached to it.
pub fn spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut chars = text.char_indices().peekable();
    std::iter::from_fn(move || {
        loop {
            let (start, first) = chars.find(|(_, c)| !separates(*c))?;
            let mut end = start + first.len_utf8();
            let mut is_word = first.is_alphanumeric();
            while !stands_alone(first)
                && let Some((at, c)) = chars.next_if(|(_, c)| !separates(*c) && !stands_alone(*c))
            {
                end = at + c.len_utf8();
                is_word |= c.is_alphanumeric();
            }
            if is_word {
                return Some(start..end);
            }
        }
    })
}

/// Han and kana, which are written without spaces.
pub fn stands_alone(c: char) -> bool {
    matches!(c,
        '\u{3005}'..='\u{3007}'
        | '\u{3040}'..='\u{30FF}'
        | '\u{31F0}'..='\u{31FF}'
        | '\u{3400}'..='\u{4DBF}'
        | '\u{4E00}'..='\u{9FFF}'
        | '\u{F900}'..='\u{FAFF}'
        | '\u{FF66}'..='\u{FF9D}'
        | '\u{20000}'..='\u{3FFFF}')
}

/// White space, and the punctuation that is written in place of a space.
fn separates(c: char) -> bool {
    c.is_whitespace() || matches!(c, '—' | '、' | '。' | '，' | '；' | '：' | '！' | '？')
}
