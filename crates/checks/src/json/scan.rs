//! A strict JSON scanner that knows where everything is. It accepts what `serde_json` does.

use std::ops::Range;

use super::fault::{Cause, Fault};
use reflexion_core::recipe::json::MAX_DEPTH;

/// A value or a key. Nodes come in source order, so a container's contents follow it.
pub struct Node {
    pub span: Range<usize>,
    /// The index of the first node that is not inside this one.
    pub after: usize,
}

/// The end of the JSON value that starts at `start`.
pub(crate) fn value_end(text: &str, start: usize) -> Result<usize, Fault> {
    Scanner { text, at: start, nodes: None }.run()
}

/// The nodes of the JSON value that starts at `start`.
pub fn nodes(text: &str, start: usize) -> Result<Vec<Node>, Fault> {
    let mut scanner = Scanner { text, at: start, nodes: Some(Vec::new()) };
    scanner.run()?;
    Ok(scanner.nodes.unwrap_or_default())
}

struct Scanner<'a> {
    text: &'a str,
    at: usize,
    nodes: Option<Vec<Node>>,
}

impl Scanner<'_> {
    fn run(&mut self) -> Result<usize, Fault> {
        // For each open container, its closing bracket and its node.
        let mut open: Vec<(u8, usize)> = Vec::new();
        loop {
            if let Some((b'}', _)) = open.last() {
                self.key()?;
            }
            if let Some(bracket @ (b'{' | b'[')) = self.peek_token() {
                if open.len() == MAX_DEPTH {
                    return Err(Fault::new(Cause::TooDeep, self.at..self.at + 1));
                }
                let closer = if bracket == b'{' { b'}' } else { b']' };
                open.push((closer, self.record(self.at)));
                self.at += 1;
                if self.peek_token() != Some(closer) {
                    continue;
                }
            } else {
                self.scalar()?;
            }
            loop {
                let Some(&(closer, node)) = open.last() else { return Ok(self.at) };
                if self.peek_token() != Some(closer) {
                    self.comma(closer)?;
                    break;
                }
                self.at += 1;
                open.pop();
                if let Some(nodes) = &mut self.nodes {
                    nodes[node].span.end = self.at;
                    nodes[node].after = nodes.len();
                }
            }
        }
    }

    fn key(&mut self) -> Result<(), Fault> {
        if self.peek_token() != Some(b'"') {
            return Err(self.unexpected(Cause::NoKey));
        }
        self.scalar()?;
        if self.peek_token() != Some(b':') {
            return Err(self.unexpected(Cause::NoColon));
        }
        self.at += 1;
        Ok(())
    }

    fn comma(&mut self, closer: u8) -> Result<(), Fault> {
        let comma = self.at;
        if !self.take(b",") {
            return Err(self.unexpected(Cause::NoComma(closer.into())));
        }
        match self.peek_token() {
            Some(b'}' | b']') => Err(Fault::new(Cause::TrailingComma, comma..comma + 1)),
            _ => Ok(()),
        }
    }

    fn scalar(&mut self) -> Result<(), Fault> {
        let start = self.at;
        match self.peek() {
            Some(b'"') => self.string()?,
            Some(b'-' | b'0'..=b'9') => self.number()?,
            _ => {
                let rest = &self.text[start..];
                let word = ["true", "false", "null"].into_iter().find(|it| rest.starts_with(it));
                self.at += word.ok_or_else(|| self.unexpected(Cause::NoValue))?.len();
            }
        }
        self.record(start);
        Ok(())
    }

    fn string(&mut self) -> Result<(), Fault> {
        self.at += 1;
        loop {
            match self.peek() {
                None => return Err(Fault::truncated(self.text, self.at)),
                Some(b'\\') => self.escape()?,
                Some(..b' ') => return Err(Fault::new(Cause::Control, self.at..self.at + 1)),
                Some(byte) => {
                    self.at += 1;
                    if byte == b'"' {
                        return Ok(());
                    }
                }
            }
        }
    }

    fn escape(&mut self) -> Result<(), Fault> {
        let start = self.at;
        let unit = |at: usize| {
            let hex = self.text.get(at..at + 6)?.strip_prefix("\\u")?;
            hex.chars().try_fold(0, |unit, digit| Some(unit * 16 + digit.to_digit(16)?))
        };
        self.at += match (self.text[start + 1..].chars().next(), unit(start)) {
            (None, _) => return Err(Fault::truncated(self.text, start + 1)),
            (Some('"' | '\\' | '/' | 'b' | 'f' | 'n' | 'r' | 't'), _) => 2,
            (_, Some(0xD800..0xDC00)) if matches!(unit(start + 6), Some(0xDC00..0xE000)) => 12,
            (_, Some(0xD800..0xE000)) => {
                return Err(Fault::new(Cause::Surrogate, start..start + 6));
            }
            (_, Some(_)) => 6,
            (Some(other), None) => {
                return Err(Fault::new(Cause::Escape, start..start + 1 + other.len_utf8()));
            }
        };
        Ok(())
    }

    fn number(&mut self) -> Result<(), Fault> {
        let start = self.at;
        self.take(b"-");
        let leading_zero = self.peek() == Some(b'0');
        let whole = self.digits();
        let mut valid = whole == 1 || (whole > 1 && !leading_zero);
        if self.take(b".") {
            valid &= self.digits() > 0;
        }
        let has_power = self.take(b"eE");
        if has_power {
            self.take(b"+-");
            valid &= self.digits() > 0;
        }
        let may_overflow = has_power || whole > f64::MAX_10_EXP as usize;
        let span = start..self.at;
        if !valid {
            Err(Fault::new(Cause::Number, span))
        } else if may_overflow && self.text[span.clone()].parse().is_ok_and(f64::is_infinite) {
            Err(Fault::new(Cause::HugeNumber, span))
        } else {
            Ok(())
        }
    }

    fn digits(&mut self) -> usize {
        let count = self.text[self.at..].bytes().take_while(u8::is_ascii_digit).count();
        self.at += count;
        count
    }

    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    fn peek_token(&mut self) -> Option<u8> {
        while self.take(b" \t\r\n") {}
        self.peek()
    }

    fn take(&mut self, any_of: &[u8]) -> bool {
        let found = self.peek().is_some_and(|byte| any_of.contains(&byte));
        self.at += usize::from(found);
        found
    }

    fn record(&mut self, start: usize) -> usize {
        let Some(nodes) = &mut self.nodes else { return 0 };
        nodes.push(Node { span: start..self.at, after: nodes.len() + 1 });
        nodes.len() - 1
    }

    fn unexpected(&self, otherwise: Cause) -> Fault {
        Fault::unexpected(self.text, self.at, otherwise)
    }
}
