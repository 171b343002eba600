//! How far a block of broken JSON reaches, so that nothing inside it is taken for an answer and
//! nothing after it is lost.

use super::wrapping;

pub struct Extent {
    /// The end of the JSON-like text.
    pub end: usize,
    /// Where the search for more JSON goes on.
    pub resume: usize,
}

pub struct Reach {
    /// To its closing bracket or, without one, to the next fence or the end.
    pub whole: Extent,
    /// For a block that never closes: only as far as what looks like a fresh start.
    pub abandoned: Option<Extent>,
}

#[derive(Clone, Copy, PartialEq)]
enum Token {
    Opener,
    Closer,
    Comma,
    Colon,
    Quoted,
    Bare,
}

/// Follows the block that opens at `start` and is sound up to `fault`.
pub fn reach(text: &str, start: usize, fault: usize) -> Reach {
    let mut open = Brackets::default();
    let (mut earlier, mut previous) = (Token::Opener, Token::Opener);
    let mut has_bare_keys = false;
    let mut line_breaks = 0;
    // Where sentences began, unless a key has since shown that the JSON goes on.
    let mut prose: Option<usize> = None;
    let mut abandoned = None;
    let mut at = start;

    while let Some(c) = text[at..].chars().next() {
        let rest = &text[at..];
        if c.is_whitespace() {
            line_breaks += usize::from(c == '\n');
            at += c.len_utf8();
            continue;
        }
        if let Some(length) = comment(rest).filter(|_| !text[..at].ends_with(':')) {
            at += length;
            continue;
        }
        if wrapping::is_fence(rest) {
            break;
        }
        let at_margin = text[..at].ends_with('\n');
        let follows_value = matches!(previous, Token::Closer | Token::Quoted | Token::Bare);
        let (token, length) = match c {
            '{' | '[' => {
                let is_fresh = match previous {
                    _ if follows_value && at_margin && line_breaks > 1 => true,
                    Token::Opener => false,
                    Token::Comma | Token::Quoted => at_margin && open.in_object(),
                    Token::Colon => prose.is_some(),
                    Token::Closer | Token::Bare => prose.is_some() || open.in_object(),
                };
                if is_fresh && at >= fault && at > start && abandoned.is_none() {
                    abandoned = Some(Extent { end: prose.unwrap_or(at), resume: at });
                }
                open.push(c);
                (Token::Opener, 1)
            }
            '}' | ']' => {
                open.close(c);
                if open.stack.is_empty() {
                    return Reach {
                        whole: Extent { end: at + 1, resume: at + 1 },
                        abandoned: None,
                    };
                }
                (Token::Closer, 1)
            }
            ',' => (Token::Comma, 1),
            ':' | '=' => {
                has_bare_keys |= (earlier, previous) == (Token::Opener, Token::Bare);
                let is_bare_key = has_bare_keys && earlier == Token::Comma;
                prose.take_if(|_| previous == Token::Quoted || is_bare_key);
                (Token::Colon, 1)
            }
            '"' => (Token::Quoted, quoted(rest, b'"')),
            '\'' if !follows_value => (Token::Quoted, quoted(rest, b'\'')),
            _ => {
                if at >= fault && (follows_value || at_margin) {
                    prose.get_or_insert(at);
                }
                (Token::Bare, bare(rest))
            }
        };
        (earlier, previous, line_breaks) = (previous, token, 0);
        at += length;
    }
    Reach { whole: Extent { end: prose.unwrap_or(at), resume: at }, abandoned }
}

#[derive(Default)]
struct Brackets {
    /// Whether each is an object's.
    stack: Vec<bool>,
    /// Open arrays and open objects, to spare a search of the stack.
    counts: [usize; 2],
}

impl Brackets {
    fn in_object(&self) -> bool {
        self.stack.last() == Some(&true)
    }

    fn push(&mut self, opener: char) {
        self.stack.push(opener == '{');
        self.counts[usize::from(opener == '{')] += 1;
    }

    /// Closes the innermost bracket of that kind, if any, with whatever was left open inside it.
    fn close(&mut self, closer: char) {
        let kind = closer == '}';
        while self.counts[usize::from(kind)] > 0
            && let Some(closed) = self.stack.pop()
        {
            self.counts[usize::from(closed)] -= 1;
            if closed == kind {
                break;
            }
        }
    }
}

fn comment(rest: &str) -> Option<usize> {
    let end = match rest.as_bytes() {
        [b'/', b'*', ..] => rest.find("*/").map(|at| at + 2),
        [b'/', b'/', ..] | [b'#', b' ', ..] => rest.find('\n'),
        _ => return None,
    };
    Some(end.unwrap_or(rest.len()))
}

fn bare(rest: &str) -> usize {
    let skipped = if rest.starts_with("\\\"") { 2 } else { 1 };
    let ends = |c: char| c.is_whitespace() || "{}[],:=\"<`/\\".contains(c);
    rest.char_indices().skip(skipped).find(|(_, c)| ends(*c)).map_or(rest.len(), |(at, _)| at)
}

/// The length of the string that `rest` starts with, which may lack its closing quote.
fn quoted(rest: &str, quote: u8) -> usize {
    let end = closing_quote(rest, quote);
    if let Some(end) = end.filter(|end| ends_member(&rest[*end..])) {
        return end;
    }
    // That quote, if there is one, may belong to something else, so trust no more than the line.
    let doubtful = &rest[..end.unwrap_or(rest.len())];
    if end.is_none() && quote == b'"' {
        return doubtful.find("\n```").unwrap_or(doubtful.len());
    }
    doubtful.find('\n').unwrap_or(doubtful.len())
}

/// Whether `rest` starts with a single-quoted key or value, not with an apostrophe.
pub(crate) fn is_single_quoted(rest: &str) -> bool {
    closing_quote(rest, b'\'').is_some_and(|end| ends_member(&rest[end..]))
}

fn closing_quote(rest: &str, quote: u8) -> Option<usize> {
    let mut escaped = false;
    let closes = |byte: u8| {
        let closes = byte == quote && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    };
    rest.bytes().skip(1).position(closes).map(|at| at + 2)
}

fn ends_member(rest: &str) -> bool {
    rest.trim_start().chars().next().is_none_or(|next| ",:}]".contains(next))
}
