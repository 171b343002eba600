//! The one comparison of texts: which differences never count, which count for some checks, and
//! the way back from the compared form to the answer.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use crate::text::Message;

/// Cyrillic and Greek letters, and the Latin ones that they look like.
const LOOK_ALIKES: [&str; 2] =
    ["аеорсухіАВЕКМНОРСТХΑΒΕΖΗΙΚΜΝΟΡΤΥΧο", "aeopcyxiABEKMHOPCTXABEZHIKMNOPTYXo"];

/// How a check compares. A composed letter and its parts are always the same.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Likeness {
    ignore_case: bool,
    /// If set, typographic quotes, spaces and hyphens are plain ones, apart from these.
    kept: Option<Vec<char>>,
}

impl Likeness {
    pub(crate) const EXACT: Self = Self { ignore_case: false, kept: None };
    pub(crate) const LOOSE: Self = Self { ignore_case: true, kept: Some(Vec::new()) };

    /// For a search. A typographic character in `needle` is there on purpose, and finds only itself.
    pub(crate) fn to_find(needle: &str, ignore_case: bool) -> Self {
        let mut kept: Vec<char> = needle.chars().filter(|c| plain_form(*c) != *c).collect();
        kept.sort_unstable();
        kept.dedup();
        kept.retain(|c| !needle.contains(plain_form(*c)));
        Self { ignore_case, kept: Some(kept) }
    }

    /// Texts are alike if their forms are equal.
    pub fn form(&self, text: &str) -> String {
        if text.is_ascii() {
            return if self.ignore_case { text.to_ascii_lowercase() } else { text.to_owned() };
        }
        let mut form = String::with_capacity(text.len());
        for c in text.nfc() {
            match &self.kept {
                Some(kept) if plain_form(c) != c && !kept.contains(&c) => form.push(plain_form(c)),
                _ if self.ignore_case => form.extend(folded(c)),
                _ => form.push(c),
            }
        }
        if self.ignore_case { form.nfc().collect() } else { form }
    }

    /// The range of `text` that became `range` of its form, which may differ in length.
    pub fn source(&self, text: &str, range: Range<usize>) -> Range<usize> {
        if text.is_ascii() || range.is_empty() {
            return if range.is_empty() { 0..0 } else { range };
        }
        let (mut length, mut start) = (0, 0);
        for (at, grapheme) in text.grapheme_indices(true) {
            if length <= range.start {
                start = at;
            }
            length += if grapheme.is_ascii() { grapheme.len() } else { self.form(grapheme).len() };
            if length >= range.end {
                return start..at + grapheme.len();
            }
        }
        start..text.len()
    }
}

/// Going through upper case is what joins ß with ss and ς with σ.
fn folded(c: char) -> impl Iterator<Item = char> {
    // The lower case of İ is an i with a second, combining dot, which nobody types.
    let c = if c == 'İ' { 'i' } else { c };
    c.to_lowercase().flat_map(char::to_uppercase).flat_map(char::to_lowercase)
}

/// The keyboard's form of a quote, a space or a hyphen. An em dash is no hyphen.
pub(crate) fn plain_form(c: char) -> char {
    match c {
        '‘' | '’' | '‚' | '‛' | 'ʼ' | '＇' => '\'',
        '“' | '”' | '„' | '‟' | '＂' => '"',
        '\u{A0}' | '\u{2000}'..='\u{200A}' | '\u{202F}' | '\u{205F}' | '\u{3000}' => ' ',
        '\u{2010}'..='\u{2013}' | '−' | '﹣' | '－' => '-',
        _ => c,
    }
}

pub(crate) fn is_invisible(c: char) -> bool {
    matches!(c,
        '\u{AD}'
        | '\u{200B}'..='\u{200F}'
        | '\u{202A}'..='\u{202E}'
        | '\u{2060}'..='\u{2069}'
        | '\u{FE00}'..='\u{FE0F}'
        | '\u{FEFF}')
}

/// What a reader takes `c` for.
fn appearance(c: char) -> String {
    match LOOK_ALIKES[0].chars().zip(LOOK_ALIKES[1].chars()).find(|(foreign, _)| *foreign == c) {
        Some((_, latin)) => latin.into(),
        None if is_invisible(c) => String::new(),
        None => plain_form(c).nfkd().collect(),
    }
}

/// Names the difference between `found` and `wanted`, if the first one is easy to miss.
pub fn unseen_difference(found: &str, wanted: &str) -> Option<Message> {
    let (mut ours, mut theirs) = (found.chars(), wanted.chars());
    let pairs = std::iter::repeat_with(|| (ours.next(), theirs.next()));
    let pair = pairs.take_while(|pair| *pair != (None, None)).find(|(a, b)| a != b)?;
    match pair {
        (Some(c), _) if is_invisible(c) => {
            Some(Message::new("check.unseen.extra").with("found", code(c)))
        }
        (_, Some(c)) if is_invisible(c) => {
            Some(Message::new("check.unseen.missing").with("wanted", code(c)))
        }
        (Some(a), Some(b)) if appearance(a) == appearance(b) => {
            let message = Message::new("check.unseen.other").with_message("found", named(a));
            Some(message.with_message("wanted", named(b)))
        }
        _ if found.nfc().eq(wanted.nfc()) => Some(Message::new("check.unseen.composition")),
        _ => None,
    }
}

/// The same, for the first place in `answer` that looks like `needle`.
pub(crate) fn unseen_in(answer: &str, needle: &str) -> Option<Message> {
    if answer.is_ascii() && needle.is_ascii() {
        return None;
    }
    let (mut seen, mut starts) = (String::new(), Vec::new());
    for (at, c) in answer.char_indices() {
        if c.is_ascii() {
            seen.push(c)
        } else {
            seen += &appearance(c)
        }
        starts.resize(seen.len(), at);
    }
    let at = seen.find(&needle.chars().map(appearance).collect::<String>())?;
    let found: String = answer[*starts.get(at)?..].chars().take(needle.chars().count()).collect();
    unseen_difference(&found, needle)
}

/// `problem`, followed by the difference that its quotations do not show.
pub fn with_unseen(problem: Message, difference: Option<Message>) -> Message {
    match difference {
        Some(difference) => Message::new("check.unseen")
            .with_message("problem", problem)
            .with_message("difference", difference),
        None => problem,
    }
}

/// The part of `answer` between what it shares with `wanted` at the start and at the end.
pub(crate) fn difference(answer: &str, wanted: &str) -> Range<usize> {
    let start = shared(answer.chars(), wanted.chars());
    start..answer.len() - shared(answer[start..].chars().rev(), wanted[start..].chars().rev())
}

fn shared(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).map(|(c, _)| c.len_utf8()).sum()
}

/// Where something is only missing, the character beside the gap.
pub(crate) fn visible(answer: &str, span: Range<usize>) -> Range<usize> {
    let (before, after) = answer.split_at(span.start);
    match (after.chars().next(), before.chars().next_back()) {
        _ if !span.is_empty() => span,
        (Some(next), _) => span.start..span.start + next.len_utf8(),
        (None, last) => span.start - last.map_or(0, char::len_utf8)..span.start,
    }
}

fn named(c: char) -> Message {
    let message = match c {
        ' ' => Message::new("check.character.space"),
        '\u{A0}' | '\u{202F}' => Message::new("check.character.no-break"),
        _ if c.is_whitespace() => Message::new("check.character.other-space"),
        _ => Message::new("check.character.shown").with("character", c),
    };
    message.with("code", code(c))
}

fn code(c: char) -> String {
    format!("U+{:04X}", u32::from(c))
}
