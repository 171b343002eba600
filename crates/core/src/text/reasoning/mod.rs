//! Telling a model's reasoning from its answer by the markers around it. The client and every
//! check use this one reader, so they cannot disagree. `docs/connecting.md` has the rules.
//!
//! Nothing is decided until the characters that decide it are here, so the result does not depend
//! on how a stream was split.

mod markers;
mod quoting;
#[cfg(test)]
mod tests;

use std::mem::take;
use std::ops::Range;

use markers::{BARE_CHANNELS, FAMILIES, Kind, Marker, TooSoon};
use quoting::Quoting;

/// A reply without its reasoning.
#[derive(Debug, Default)]
pub struct Answer {
    pub text: String,
    /// The stretches of the reply that `text` is made of.
    pub pieces: Vec<Range<usize>>,
    /// The reply has more than this.
    pub is_partial: bool,
    /// Where each piece starts in `text`.
    starts: Vec<usize>,
}

impl Answer {
    pub fn of(reply: &str) -> Self {
        let mut reader = Reader::default();
        reader.push(reply);
        reader.finish();
        reader.answer
    }

    /// All of `reply`, whatever is in it.
    pub fn whole(reply: &str) -> Self {
        let mut answer = Self::default();
        answer.extend(0, reply);
        answer
    }

    /// Where a range of `text` is in the reply.
    pub fn place(&self, range: Range<usize>) -> Range<usize> {
        let place = |at: usize, is_end: bool| {
            let begun = self.starts.partition_point(|it| *it < at || (*it == at && !is_end));
            begun.checked_sub(1).map_or(0, |i| self.pieces[i].start + at - self.starts[i])
        };
        place(range.start, false)..place(range.end, !range.is_empty())
    }

    fn truncate(&mut self, length: usize) {
        let kept = self.starts.partition_point(|start| *start < length);
        self.starts.truncate(kept);
        self.pieces.truncate(kept);
        if let Some((piece, start)) = self.pieces.last_mut().zip(self.starts.last()) {
            piece.end = piece.start + length - start;
        }
        self.text.truncate(length);
    }

    fn extend(&mut self, at: usize, more: &str) {
        match self.pieces.last_mut() {
            Some(piece) if piece.end == at => piece.end += more.len(),
            _ => {
                self.pieces.push(at..at + more.len());
                self.starts.push(self.text.len());
            }
        }
        self.text += more;
    }
}

/// Whether `text` holds a marker, however it is quoted.
pub fn names_a_marker(text: &str) -> bool {
    text.char_indices().any(|(at, _)| matches!(markers::leading(&text[at..], true), Ok(Some(_))))
}

/// Reads a reply as it arrives.
#[derive(Default)]
pub struct Reader {
    pub answer: Answer,
    pub reasoning: String,
    /// How often what looked like the answer has turned out to be reasoning.
    pub restarts: usize,
    /// The server has a field for reasoning, so the prompt's template has left none open.
    pub is_separate: bool,
    /// All of the text is taken for the answer.
    pub keeps_markers: bool,
    /// The family whose reasoning is open.
    inside: Option<usize>,
    /// The answer has more than white space.
    has_begun: bool,
    /// The answer starts with a tag of its own.
    is_markup: bool,
    has_marker: bool,
    /// The answer's length at the latest marker.
    before_marker: usize,
    /// For each family, the openings that were words of the answer. So are their closings.
    mentioned: [usize; FAMILIES.len()],
    quoting: Quoting,
    /// What cannot be told yet, and where in the reply it starts.
    held: String,
    at: usize,
}

impl Reader {
    pub fn push(&mut self, more: &str) {
        self.held += more;
        self.advance(false);
    }

    pub fn finish(&mut self) {
        self.advance(true);
        let answer = &mut self.answer;
        answer.is_partial = answer.text.len() < self.at;
        // White space before a last marker goes with it.
        if self.has_begun && answer.text[self.before_marker..].trim().is_empty() {
            answer.truncate(answer.text.trim_end().len());
        }
    }

    /// Whether the answer has more than white space, which a marker may yet follow.
    pub fn has_begun(&self) -> bool {
        self.has_begun
    }

    fn advance(&mut self, last: bool) {
        let held = take(&mut self.held);
        let mut rest = held.as_str();
        while let Some(next) = rest.chars().next()
            && let Ok(used) = self.step(rest, next, last)
        {
            rest = &rest[used..];
            self.at += used;
        }
        self.held = rest.to_owned();
    }

    /// Deals with the start of `rest` and says how many bytes that took.
    fn step(&mut self, rest: &str, next: char, last: bool) -> Result<usize, TooSoon> {
        let marker = if self.keeps_markers { None } else { markers::leading(rest, last)? };
        if let Some(family) = self.inside {
            // Models that are asked for a plain tag often close it with the one they were trained on.
            let ends = |it: &Marker| {
                it.kind == Kind::Closes
                    && (it.family == family || (it.family == 0 && FAMILIES[family].is_plain))
            };
            let Some(closing) = marker.filter(ends) else {
                self.reasoning.push(next);
                return Ok(next.len_utf8());
            };
            // Reasoning may quote its own closing marker.
            let mut before = self.reasoning.chars().rev();
            if let (Some(quote @ ('`' | '"' | '\'')), Some(' ' | '(')) =
                (before.next(), before.next())
            {
                match rest[closing.length..].chars().next() {
                    None if !last => return Err(TooSoon),
                    Some(after) if after == quote => {
                        self.reasoning += &rest[..closing.length];
                        return Ok(closing.length);
                    }
                    _ => {}
                }
            }
            self.inside = None;
            return Ok(closing.length);
        }
        if let Some(marker) = marker
            && self.obeys(marker, &rest[marker.length..], last)?
        {
            return Ok(marker.length);
        }
        if !self.has_begun && self.has_marker && next.is_whitespace() {
            return Ok(next.len_utf8());
        }
        let used = self.quoting.read(&self.answer.text, rest, next, last)?;
        self.answer.extend(self.at, &rest[..used]);
        if !self.has_begun && !next.is_whitespace() {
            (self.has_begun, self.is_markup) = (true, next == '<');
        }
        let (first, second) = BARE_CHANNELS;
        if next == 'l' && self.answer.text.starts_with(first) && self.answer.text.ends_with(second)
        {
            self.restart();
            self.reasoning.truncate(self.reasoning.len() - second.len());
        }
        Ok(used)
    }

    /// Does what a marker outside reasoning says, unless it is text of the answer.
    fn obeys(&mut self, marker: Marker, after: &str, last: bool) -> Result<bool, TooSoon> {
        let Marker { family, mut kind, .. } = marker;
        if !self.has_begun {
            self.answer = Answer::default();
        } else if (self.is_markup && FAMILIES[family].is_plain)
            || self.quoting.hides(after, last)?
            || (kind == Kind::Closes && self.is_separate)
        {
            return Ok(false);
        } else if kind == Kind::Closes && self.mentioned[family] > 0 {
            self.mentioned[family] -= 1;
            return Ok(false);
        } else if quoting::is_mention(kind, &self.answer.text, after, last)? {
            self.mentioned[family] += usize::from(kind == Kind::Opens);
            return Ok(false);
        } else if kind == Kind::Closes && self.has_marker && quoting::is_the_end(after, last)? {
            // The reasoning was closed before, and this is the only answer that there is.
            kind = Kind::Frames;
        }
        match kind {
            Kind::Opens => self.inside = Some(family),
            Kind::Closes if self.has_begun => self.restart(),
            _ => {}
        }
        (self.has_marker, self.before_marker) = (true, self.answer.text.len());
        Ok(true)
    }

    /// All of the answer so far was reasoning.
    fn restart(&mut self) {
        *self = Self {
            reasoning: take(&mut self.reasoning) + &self.answer.text,
            restarts: self.restarts + 1,
            is_separate: self.is_separate,
            has_marker: true,
            at: self.at,
            ..Self::default()
        };
    }
}
