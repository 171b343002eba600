//! JavaScript's syntax, with Python's additions, put into the engine's. The engine is not one for
//! JavaScript because those have no limit on their steps, and know no `(?i)` or `(?P<name>…)`.

use std::ops::Range;

const WORD: &str = "0-9A-Za-z_";
/// Thai, Han, kana and Hangul, in which a number or a Latin word is followed by no space.
const UNSPACED: &str = "\u{E01}-\u{E5B}\u{3005}-\u{D7A3}\u{F900}-\u{FAD9}\u{FF21}-\u{FFDC}";

#[derive(Default)]
pub struct Translation {
    pub pattern: String,
    /// Where each piece starts, in `pattern` and in the source.
    pieces: Vec<(usize, usize)>,
    /// How many character classes are open.
    depth: usize,
    /// The last piece of the class is one character, so a hyphen after it makes a range.
    may_range: bool,
    in_range: bool,
    is_verbose: bool,
}

impl Translation {
    pub fn of(source: &str) -> Self {
        let mut made = Self::default();
        let (body, flags) = body(source);
        let flags = flags.replace(|flag| !"ims".contains(flag), "");
        if !flags.is_empty() {
            made.pattern = format!("(?{flags})");
        }
        let mut at = body.start;
        while at < body.end {
            let rest = &source[at..body.end];
            let (length, other) =
                if made.depth > 0 { made.in_class(rest) } else { made.outside(rest) };
            made.pieces.push((made.pattern.len(), at));
            made.pattern += other.as_deref().unwrap_or(&rest[..length]);
            at += length;
        }
        made.pieces.push((made.pattern.len(), at));
        made
    }

    /// The byte of the source that became byte `at` of the pattern.
    pub fn source(&self, at: usize) -> usize {
        self.pieces.iter().rfind(|(start, _)| *start <= at).map_or(0, |(_, source)| *source)
    }

    /// The length of the next piece, and what to write for it if not itself.
    fn outside(&mut self, rest: &str) -> (usize, Option<String>) {
        let up_to = |end: char| rest.find(end).map_or(rest.len(), |at| at + 1);
        let boundary =
            || format!(r"\b|(?<=[{WORD}])(?=[{UNSPACED}])|(?<=[{UNSPACED}])(?=[{WORD}])");
        match rest.as_bytes() {
            [b'\\', b'b', b'{', ..] => (2, None),
            [b'\\', b'b', ..] => (2, Some(format!("(?:{})", boundary()))),
            [b'\\', b'B', ..] => (2, Some(format!("(?!{})", boundary()))),
            [b'\\', b'Z', ..] => (2, Some(r"\z".into())),
            [b'\\', b'd', ..] => (2, Some("[0-9]".into())),
            [b'\\', b'w', ..] => (2, Some(format!("[{WORD}]"))),
            [b'\\', ..] => escape(rest),
            [b'[', ..] => self.open_class(rest),
            [b'(', b'?', b'#', ..] => (up_to(')'), None),
            [b'(', b'?', flags @ ..] => {
                let flags =
                    &rest[2..2 + flags.iter().take_while(|it| it.is_ascii_lowercase()).count()];
                self.is_verbose |= flags.contains('x');
                // Python's flag for what \w and \d do here anyway.
                match rest.starts_with("(?a)") {
                    true => (4, Some(String::new())),
                    false => (2 + flags.len(), Some(format!("(?{}", flags.replace('a', "")))),
                }
            }
            [b'#', ..] if self.is_verbose => (up_to('\n'), None),
            _ => (first_length(rest), None),
        }
    }

    fn open_class(&mut self, rest: &str) -> (usize, Option<String>) {
        let length = 1 + usize::from(rest[1..].starts_with('^'));
        let after = rest[length..].strip_prefix(']');
        // JavaScript's [^] is any character and its [] none, but Python's [^]] is all but a bracket.
        if after.is_some_and(|after| {
            !after.find(['[', ']']).is_some_and(|at| after[at..].starts_with(']'))
        }) {
            let class = if length == 2 { r"[\s\S]" } else { r"[^\s\S]" };
            return (length + 1, Some(class.into()));
        }
        (self.depth, self.may_range, self.in_range) = (self.depth + 1, false, false);
        (length + usize::from(after.is_some()), None)
    }

    fn in_class(&mut self, rest: &str) -> (usize, Option<String>) {
        let is_set =
            |text: &str| matches!(text.as_bytes(), [b'\\', it, ..] if b"dDwWsSpP".contains(it));
        let may_range = !is_set(rest) && !std::mem::take(&mut self.in_range);
        let follows_character = std::mem::replace(&mut self.may_range, may_range);
        match rest.as_bytes() {
            [b']', ..] => {
                (self.depth, self.may_range) = (self.depth - 1, false);
                (1, None)
            }
            [b'&', b'&', b'[', ..] | [b'-', b'-', b'[', ..] => {
                let (length, class) = self.open_class(&rest[2..]);
                (2 + length, class.map(|class| format!("{}{class}", &rest[..2])))
            }
            [b'[', b':', name @ ..] => {
                let end = 2 + name.iter().take_while(|it| it.is_ascii_lowercase()).count();
                let is_posix = end > 2 && rest[end..].starts_with(":]");
                self.may_range &= !is_posix;
                if is_posix { (end + 2, None) } else { (1, Some(r"\[".into())) }
            }
            // Beside a set, as in [\w-.], a hyphen is itself.
            [b'-', next, ..] if follows_character && *next != b']' && !is_set(&rest[1..]) => {
                (self.may_range, self.in_range) = (false, true);
                (1, None)
            }
            [b'-' | b'[' | b'&' | b'~', ..] => (1, Some(format!("\\{}", &rest[..1]))),
            [b'\\', b'd', ..] => (2, Some("0-9".into())),
            [b'\\', b'w', ..] => (2, Some(WORD.into())),
            [b'\\', ..] => escape(rest),
            _ => (first_length(rest), None),
        }
    }
}

/// An escape that means the same in a class and outside one.
fn escape(rest: &str) -> (usize, Option<String>) {
    let character = |code: u32| Some(format!("\\x{{{code:X}}}"));
    let unit = |at: usize| u16::from_str_radix(rest.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    if let Some(pair) = unit(0).zip(unit(6))
        && let Some(Ok(c)) = char::decode_utf16([pair.0, pair.1]).next()
        && c.len_utf16() == 2
    {
        return (12, character(c.into()));
    }
    match rest.as_bytes() {
        [_, b'D', ..] => (2, Some("[^0-9]".into())),
        [_, b'W', ..] => (2, Some(format!("[^{WORD}]"))),
        [_, b'<' | b'>', ..] => (2, Some(rest[1..2].into())),
        [_, b'c', letter, ..] if letter.is_ascii_alphabetic() => {
            (3, character(u32::from(letter % 32)))
        }
        [_, b'0', digits @ ..] => {
            let octal = digits.iter().take(2).take_while(|it| (b'0'..=b'7').contains(it)).count();
            (2 + octal, u32::from_str_radix(&rest[1..2 + octal], 8).ok().and_then(character))
        }
        [_, b'p' | b'P' | b'u' | b'x', b'{', ..] => (rest.find('}').map_or(3, |at| at + 1), None),
        _ => (1 + first_length(&rest[1..]), None),
    }
}

fn first_length(text: &str) -> usize {
    text.chars().next().map_or(0, char::len_utf8)
}

/// Where the pattern is, and its flags: it may have been copied as `/…/i`, `r"…"` or `re.compile(…)`.
fn body(source: &str) -> (Range<usize>, String) {
    if let Some(found) = compiled(source) {
        return found;
    }
    let is_raw = |quote| {
        let inside =
            source.strip_prefix('r').and_then(|it| it.strip_prefix(quote)?.strip_suffix(quote));
        inside.is_some_and(|inside| !inside.is_empty())
    };
    match between_slashes(source) {
        Some((body, flags)) if path_or_literal(source).is_none() => {
            (1..1 + body.len(), flags.into())
        }
        _ if is_raw('"') || is_raw('\'') => (2..source.len() - 1, String::new()),
        _ => (0..source.len(), String::new()),
    }
}

/// The same of Python's `re.compile(r"…", re.I | re.M)`.
fn compiled(source: &str) -> Option<(Range<usize>, String)> {
    const CALL: &str = "re.compile(r";
    let arguments = source.strip_prefix(CALL)?.trim_end().strip_suffix(')')?;
    let quote = arguments.chars().next().filter(|c| "\"'".contains(*c))?;
    let (body, flags) = arguments[1..].rsplit_once(quote)?;
    let flags = flags.split([',', '|', ' ']).filter(|it| !it.is_empty()).map(|flag| {
        match flag.trim_start_matches("flags=") {
            "re.I" | "re.IGNORECASE" => Some('i'),
            "re.M" | "re.MULTILINE" => Some('m'),
            "re.S" | "re.DOTALL" => Some('s'),
            _ => None,
        }
    });
    let start = CALL.len() + 1;
    Some((start..start + body.len(), flags.collect::<Option<_>>()?))
}

/// What is between the slashes of `/usr/`, which has no flag and nothing special to tell by.
pub(crate) fn path_or_literal(source: &str) -> Option<&str> {
    let (body, flags) = between_slashes(source)?;
    (flags.is_empty() && !body.contains(|c| "\\^$[(|+*?".contains(c))).then_some(body)
}

/// The pattern and the flags of what JavaScript would take for a literal.
fn between_slashes(source: &str) -> Option<(&str, &str)> {
    let inside = source.strip_prefix('/')?;
    let (mut is_escaped, mut in_class) = (false, false);
    let (end, _) = inside.char_indices().find(|(_, c)| {
        let is_plain = !is_escaped;
        is_escaped = is_plain && *c == '\\';
        in_class = if is_plain && "[]".contains(*c) { *c == '[' } else { in_class };
        is_plain && !in_class && *c == '/'
    })?;
    let flags = inside[end + 1..].trim_end();
    let is_flag = |flag| "gimsuv".contains(flag) && flags.matches(flag).count() == 1;
    (end > 0 && flags.chars().all(is_flag)).then_some((&inside[..end], flags))
}
