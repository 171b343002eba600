//! Telling reasoning in `<think>` tags from the answer, as the text arrives.
//!
//! Nothing is decided until the characters that decide it are here, so the result does not depend
//! on how the text was split.

use std::mem::take;

use crate::record::Progress;

const OPEN: &str = "<think>";
const CLOSE: &str = "</think>";

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    /// Only white space so far.
    #[default]
    Start,
    Thinking,
    /// In the white space after `</think>`.
    Closed,
    /// No tag came first, but the prompt's template may have opened one.
    Unsure,
    Answer,
}

#[derive(Default)]
pub(super) struct Splitter {
    pub text: String,
    pub reasoning: String,
    /// The server has a field for reasoning, so a `</think>` in the answer is the model's own text.
    pub separate: bool,
    stage: Stage,
    /// What may be the start of a tag.
    held: String,
    quoting: Quoting,
    /// How much of the text and of the reasoning has been reported.
    shown: (usize, usize),
}

impl Splitter {
    pub fn push(&mut self, more: &str, progress: &dyn Fn(Progress)) {
        self.held += more;
        self.advance(false, progress);
    }

    pub fn finish(&mut self, progress: &dyn Fn(Progress)) {
        self.advance(true, progress);
    }

    fn advance(&mut self, last: bool, progress: &dyn Fn(Progress)) {
        let held = take(&mut self.held);
        let mut rest = held.as_str();
        while let Some(used) = self.step(rest, last, progress) {
            rest = &rest[used..];
        }
        self.held = rest.to_owned();

        if self.reasoning.len() > self.shown.1 {
            progress(Progress::Reasoning(self.reasoning[self.shown.1..].to_owned()));
            self.shown.1 = self.reasoning.len();
        }
        if self.text.len() > self.shown.0 && (last || self.stage != Stage::Start) {
            progress(Progress::Text(self.text[self.shown.0..].to_owned()));
            self.shown.0 = self.text.len();
        }
    }

    /// Deals with the start of `rest` and says how many bytes that took; `None` to wait for more.
    fn step(&mut self, rest: &str, last: bool, progress: &dyn Fn(Progress)) -> Option<usize> {
        let next = rest.chars().next()?;
        let begins = |mark: &str| !last && rest.len() < mark.len() && mark.starts_with(rest);
        let mut used = next.len_utf8();
        match self.stage {
            Stage::Answer => {
                self.text += rest;
                used = rest.len();
            }
            Stage::Closed if next.is_whitespace() => {}
            Stage::Closed => (self.stage, used) = (Stage::Answer, 0),
            _ if begins(OPEN) || begins(CLOSE) => return None,
            Stage::Start | Stage::Thinking if rest.starts_with(CLOSE) => {
                self.text.clear();
                (self.stage, used) = (Stage::Closed, CLOSE.len());
            }
            Stage::Thinking => self.reasoning.push(next),
            Stage::Start if next.is_whitespace() => self.text.push(next),
            Stage::Start if rest.starts_with(OPEN) => {
                self.text.clear();
                (self.stage, used) = (Stage::Thinking, OPEN.len());
            }
            Stage::Start => (self.stage, used) = (Stage::Unsure, 0),
            Stage::Unsure if self.separate => (self.stage, used) = (Stage::Answer, 0),
            Stage::Unsure if BLOCKS.into_iter().any(begins) => return None,
            Stage::Unsure => {
                if self.quoting.is_prose()
                    && let Some(after) = rest.strip_prefix(CLOSE)
                    && !self.is_mention(after, last)?
                {
                    self.reasoning = take(&mut self.text);
                    (self.stage, self.shown) = (Stage::Closed, (0, 0));
                    progress(Progress::Reset);
                    return Some(CLOSE.len());
                }
                used = self.quoting.read(&self.text, rest, next);
                self.text += &rest[..used];
            }
        }
        Some(used)
    }

    /// Whether a `</think>` is a word in a sentence that goes on; `None` if it is too soon to say.
    fn is_mention(&self, after: &str, last: bool) -> Option<bool> {
        let before = self.text.strip_suffix(' ');
        if !before.is_some_and(|text| text.ends_with(|c: char| c.is_alphanumeric() || c == ',')) {
            return Some(false);
        }
        match after.as_bytes() {
            [] | [b' '] if !last => None,
            [b'.' | b',' | b';' | b':' | b')' | b'?', ..] | [b' ', b'a'..=b'z', ..] => Some(true),
            _ => Some(false),
        }
    }
}

/// Marks around text that can span lines.
const BLOCKS: [&str; 4] = ["```", "~~~", "\"\"\"", "'''"];

/// Whether the text so far has left a string, some code or a `<think>` of its own open.
#[derive(Default)]
struct Quoting {
    block: Option<&'static str>,
    /// Ends with its line, so that a stray quote in reasoning hides no later tag.
    quote: Option<char>,
    escaped: bool,
    tags: usize,
}

impl Quoting {
    fn is_prose(&self) -> bool {
        self.block.is_none() && self.quote.is_none() && self.tags == 0
    }

    /// Reads one mark or character, `next`, from the start of `rest`, and gives its length.
    fn read(&mut self, before: &str, rest: &str, next: char) -> usize {
        let escaped = take(&mut self.escaped);
        if let Some(quote) = self.quote {
            self.escaped = next == '\\' && !escaped && quote != '`';
            if next == '\n' || (next == quote && !escaped) {
                self.quote = None;
            }
        } else if let Some(mark) = BLOCKS.into_iter().find(|mark| rest.starts_with(mark))
            && self.block.is_none_or(|open| open == mark)
        {
            self.block = self.block.xor(Some(mark));
            return mark.len();
        } else if self.block.is_none() {
            match next {
                '<' if rest.starts_with(OPEN) => self.tags += 1,
                '<' if rest.starts_with(CLOSE) => self.tags = self.tags.saturating_sub(1),
                // Inches and apostrophes open nothing.
                '"' if before.ends_with(|c: char| c.is_ascii_digit()) => {}
                '\'' if before.ends_with(char::is_alphanumeric) => {}
                '"' | '\'' | '`' => self.quote = Some(next),
                _ => {}
            }
        }
        next.len_utf8()
    }
}
