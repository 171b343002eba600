//! Text with its case removed, and the way back to the original.

use std::ops::Range;

pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    text.chars().for_each(|c| push_folded(&mut folded, c));
    folded
}

/// The range of `text` that became `range` of its folded form, which may differ in length.
pub fn unfold(text: &str, range: Range<usize>) -> Range<usize> {
    let mut folded = String::new();
    let mut start = 0;
    for (at, c) in text.char_indices() {
        if folded.len() <= range.start {
            start = at;
        }
        push_folded(&mut folded, c);
        if folded.len() >= range.end {
            return start..at + c.len_utf8();
        }
    }
    start..text.len()
}

/// Going through upper case is what joins ß with ss and ς with σ.
fn push_folded(folded: &mut String, c: char) {
    match c {
        _ if c.is_ascii() => folded.push(c.to_ascii_lowercase()),
        // Its lower case is an i with a second, combining dot, which nobody types.
        'İ' => folded.push('i'),
        _ => folded
            .extend(c.to_lowercase().flat_map(char::to_uppercase).flat_map(char::to_lowercase)),
    }
}
