//! The outermost JSON objects and arrays in an answer, sound or broken, outside its reasoning.

use std::ops::Range;

use super::fault::{Cause, Fault};
use super::{broken, scan, wrapping};
use reflexion_core::text::reasoning::Answer;

pub struct Candidate {
    pub span: Range<usize>,
    pub fault: Option<Fault>,
}

/// Telling that a block never closes means reading all that follows it. Once this many bytes
/// have been read twice, the next such block keeps the rest, or the search would be quadratic.
const MAX_REREAD: usize = 1_000_000;

pub fn candidates(text: &str) -> Vec<Candidate> {
    let mut finder = Finder { text, found: Vec::new(), strays: Vec::new(), reread: 0 };
    for piece in Answer::of(text).pieces {
        (finder.text, finder.strays) = (&text[..piece.end], Vec::new());
        let mut at = piece.start;
        while let Some(offset) = finder.text[at..].find(['{', '[', '}', ']', '"', '`']) {
            at = finder.step(at + offset);
        }
    }
    finder.found
}

struct Finder<'a> {
    text: &'a str,
    found: Vec<Candidate>,
    strays: Vec<Stray>,
    reread: usize,
}

/// An open bracket that starts like prose. It may yet close like JSON: `[oops, {"n":1}]`.
struct Stray {
    start: usize,
    holds_members: bool,
}

impl Finder<'_> {
    /// Handles the mark at `at` and returns where to go on.
    fn step(&mut self, at: usize) -> usize {
        let (before, rest) = self.text.split_at(at);
        match rest.as_bytes()[0] {
            b'{' | b'[' if !is_mentioned(before, &rest[1..]) => return self.block(at),
            b'}' => self.close_stray('{', at + 1),
            b']' => self.close_stray('[', at + 1),
            b'"' if before.trim_end().ends_with([',', ':']) => self.note_member(),
            b'`' if wrapping::is_fence(rest) => self.strays.clear(),
            _ => {}
        }
        at + 1
    }

    fn block(&mut self, start: usize) -> usize {
        let text = self.text;
        let fault = match scan::value_end(text, start) {
            Ok(end) => return self.sound(start..end),
            Err(fault) => fault,
        };
        if !starts_like_json(text, start, &fault) {
            let resume = fault.span.start.max(start + 1);
            let openers = text[start..resume].match_indices(['{', '[']);
            self.strays
                .extend(openers.map(|(at, _)| Stray { start: start + at, holds_members: false }));
            return resume;
        }
        let sound_until = match fault.cause {
            Cause::Truncated => fault.span.end,
            _ => fault.span.start,
        };
        let reach = broken::reach(text, start, sound_until);
        let read_to = reach.whole.resume;
        let extent = reach.abandoned.filter(|_| self.reread < MAX_REREAD).unwrap_or(reach.whole);
        self.reread += read_to - extent.resume;
        let end = start + text[start..extent.end].trim_end().len();
        self.found.push(Candidate { span: start..end, fault: Some(fault) });
        extent.resume
    }

    fn sound(&mut self, span: Range<usize>) -> usize {
        let before = self.text[..span.start].trim_end();
        let after = self.text[span.end..].trim_start();
        if before.ends_with([',', ':', '=', '{']) && after.starts_with([',', '}', ']']) {
            self.note_member();
        }
        // What is left of an object that closed too early or was never opened.
        let has_key = before.strip_suffix(':').is_some_and(|key| key.trim_end().ends_with('"'));
        let is_member = (has_key && after.starts_with('}')) || is_next_key(after);
        let next = self.text.len() - after.len();
        let fault = is_member.then(|| Fault::new(Cause::Unenclosed, next..next + 1));
        self.found.push(Candidate { span: span.clone(), fault });
        span.end
    }

    fn note_member(&mut self) {
        if let Some(stray) = self.strays.last_mut() {
            stray.holds_members = true;
        }
    }

    fn close_stray(&mut self, opener: char, end: usize) {
        let text = self.text;
        let Some(stray) = self.strays.pop_if(|it| text[it.start..].starts_with(opener)) else {
            return;
        };
        let outside = self.found.partition_point(|found| found.span.start < stray.start);
        if stray.holds_members
            && outside < self.found.len()
            && let Err(fault) = scan::value_end(text, stray.start)
        {
            self.found.truncate(outside);
            self.found.push(Candidate { span: stray.start..end, fault: Some(fault) });
        }
    }
}

/// A bracket that is only talked about, as in `start with "{" and`.
fn is_mentioned(before: &str, after: &str) -> bool {
    ['"', '\'', '`'].into_iter().any(|quote| {
        let rest = after.strip_prefix(quote).filter(|_| before.ends_with(quote));
        rest.is_some_and(|rest| rest.chars().next().is_none_or(|c| " \r\n,.;)".contains(c)))
    })
}

fn is_next_key(after: &str) -> bool {
    let key = after.strip_prefix(',').and_then(|rest| rest.trim_start().strip_prefix('"'));
    key.and_then(|key| key.split_once('"')).is_some_and(|(_, rest)| rest.starts_with(':'))
}

/// Whether the bracket at `start` was meant as JSON, not as a link, a smiley or a placeholder.
fn starts_like_json(text: &str, start: usize, fault: &Fault) -> bool {
    let after = text[fault.span.end..].trim_start();
    let got_going = text[start..fault.span.start].contains(['"', ',', '}', ']']);
    got_going
        || match fault.cause {
            Cause::UnquotedKey => after.starts_with([':', '"']),
            Cause::SingleQuotes => broken::is_single_quoted(&text[fault.span.start..]),
            Cause::ForeignWord(_) | Cause::Number => after.starts_with([',', ']']),
            Cause::NoKey | Cause::NoValue => text[fault.span.start..].starts_with("\\\""),
            Cause::NoComma(_) => false,
            _ => true,
        }
}
