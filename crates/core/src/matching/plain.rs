//! An answer without the Markdown, LaTeX and typography that only dress it.

use std::collections::HashMap;
use std::ops::Range;

use super::likeness::{is_invisible, plain_form};

/// Stand-ins for `\frac`, and for `\boxed{` and its closing brace.
pub(crate) const FRACTION: char = '\u{FDD0}';
pub(crate) const BOX: char = '\u{FDD1}';
pub(crate) const END_BOX: char = '\u{FDD2}';
/// Any space that keeps its neighbours together, as in 12 500.
pub(crate) const THIN: char = '\u{202F}';

/// Commands whose argument is all that they show.
const STYLES: [&str; 10] = [
    "text",
    "textbf",
    "textit",
    "textrm",
    "mathrm",
    "mathbf",
    "mathit",
    "mbox",
    "boldsymbol",
    "num",
];
/// The digit 0 of Arabic, Persian, Devanagari, Bengali and Thai.
const ZEROS: [u32; 5] = [0x660, 0x6F0, 0x966, 0x9E6, 0xE50];

/// Every place is an index into `chars`.
#[derive(Default)]
pub struct Plain {
    pub chars: Vec<char>,
    pub bold: Vec<Range<usize>>,
    /// The bytes that each character came from.
    sources: Vec<Range<usize>>,
    closers: HashMap<usize, usize>,
}

enum Brace {
    Shown(usize),
    Style,
}

impl Plain {
    pub fn of(text: &str) -> Self {
        let mut plain = Self::default();
        let mut marks = emphasis(text).into_iter().flatten().enumerate().peekable();
        let (mut at, mut braces, mut opened) = (0, Vec::new(), 0);
        while at < text.len() {
            let Some((index, mark)) = marks.next_if(|(_, mark)| mark.start <= at) else {
                at += plain.take(&text[at..], at, &mut braces);
                continue;
            };
            if index % 2 == 1 && mark.len() > 1 {
                plain.bold.push(opened..plain.chars.len());
            }
            (opened, at) = (plain.chars.len(), at.max(mark.end));
        }
        plain
    }

    /// Adds what `rest` starts with, and gives its length.
    fn take(&mut self, rest: &str, at: usize, braces: &mut Vec<Brace>) -> usize {
        let first = rest.chars().next().unwrap_or_default();
        let here = self.chars.len();
        let degrees = || ["^\\circ", "^{\\circ}"].into_iter().find(|it| rest.starts_with(it));
        let (shown, length) = match first {
            '\\' => command(rest, here, braces),
            '{' if rest.starts_with("{,}") => (Some(','), 3),
            '{' => {
                braces.push(Brace::Shown(here));
                (Some('{'), 1)
            }
            '}' => match braces.pop() {
                Some(Brace::Style) => {
                    (rest[1..].starts_with(|c: char| c.is_ascii_digit()).then_some(' '), 1)
                }
                Some(Brace::Shown(open)) => {
                    self.closers.insert(open, here);
                    (Some(if self.chars[open] == BOX { END_BOX } else { '}' }), 1)
                }
                None => (Some('}'), 1),
            },
            '^' => degrees().map_or((Some('^'), 1), |written| (Some('°'), written.len())),
            // Unlike a hyphen, a real minus is a sign even with a space after it.
            '−' => (Some('-'), rest.len() - rest['−'.len_utf8()..].trim_start_matches(' ').len()),
            _ => (narrow(first), first.len_utf8()),
        };
        if let Some(shown) = shown {
            self.chars.push(shown);
            self.sources.push(at..at + length);
        }
        length
    }

    /// The bytes that `span`, which is not empty, came from.
    pub fn source(&self, span: Range<usize>) -> Range<usize> {
        self.sources[span.start].start..self.sources[span.end - 1].end
    }

    pub fn string(&self, span: Range<usize>) -> String {
        self.chars[span].iter().collect()
    }

    /// NUL beyond the text.
    pub fn at(&self, at: usize) -> char {
        self.chars.get(at).copied().unwrap_or_default()
    }

    pub fn before(&self, at: usize) -> char {
        self.at(at.wrapping_sub(1))
    }

    /// The end of `word`, if it starts at `at` in any case.
    pub fn after(&self, at: usize, word: &str) -> Option<usize> {
        word.chars().try_fold(at, |at, c| self.at(at).eq_ignore_ascii_case(&c).then_some(at + 1))
    }

    /// The end of the characters from `at` on that `fits` takes.
    pub fn run(&self, at: usize, fits: impl Fn(char) -> bool) -> usize {
        at + self.chars.get(at..).unwrap_or_default().iter().take_while(|c| fits(**c)).count()
    }

    pub(crate) fn line_end(&self, at: usize) -> usize {
        self.run(at, |c| c != '\n')
    }

    pub(crate) fn after_spaces(&self, at: usize) -> usize {
        self.run(at, |c| c == ' ' || c == THIN)
    }

    pub(crate) fn before_spaces(&self, at: usize) -> usize {
        at - self.chars[..at].iter().rev().take_while(|c| [' ', THIN].contains(c)).count()
    }

    /// The ASCII letters that end at `at`, in lower case; of a long word only the last ones.
    pub(crate) fn word_before(&self, at: usize) -> String {
        let letters = self.chars[..at].iter().rev().take_while(|c| c.is_ascii_alphabetic());
        self.string(at - letters.take(16).count()..at).to_ascii_lowercase()
    }

    /// Where the brace or the box that opens at `at` closes.
    pub fn closer(&self, at: usize) -> Option<usize> {
        self.closers.get(&at).copied()
    }
}

/// What the LaTeX command that `rest` starts with shows, and its length.
fn command(rest: &str, here: usize, braces: &mut Vec<Brace>) -> (Option<char>, usize) {
    let letters = rest[1..].bytes().take_while(u8::is_ascii_alphabetic).count();
    let (name, has_argument) = (&rest[1..=letters], rest[1 + letters..].starts_with('{'));
    let shown = match name {
        "" => {
            return match rest[1..].chars().next() {
                Some('!' | '(' | ')' | '[' | ']') => (None, 2),
                Some(',' | ';' | ':') => (Some(THIN), 2),
                Some(c @ (' ' | '$' | '%' | '#' | '&' | '_' | '{' | '}')) => (Some(c), 2),
                _ => (Some('\\'), 1),
            };
        }
        "boxed" | "fbox" if has_argument => {
            braces.push(Brace::Shown(here));
            return (Some(BOX), letters + 2);
        }
        _ if has_argument && STYLES.contains(&name) => {
            braces.push(Brace::Style);
            return (None, letters + 2);
        }
        "left" | "right" | "displaystyle" => return (None, letters + 1),
        "frac" | "dfrac" | "tfrac" => FRACTION,
        "times" | "cdot" => '×',
        "div" => '÷',
        "pm" => '±',
        "pi" => 'π',
        "sqrt" => '√',
        "approx" => '≈',
        "sim" => '~',
        "le" | "leq" => '≤',
        "ge" | "geq" => '≥',
        "ne" | "neq" => '≠',
        "euro" => '€',
        "quad" | "qquad" => ' ',
        _ => return (Some('\\'), 1),
    };
    (Some(shown), letters + 1)
}

fn narrow(c: char) -> Option<char> {
    let code = u32::from(c);
    let digit = || ZEROS.iter().find_map(|zero| char::from_digit(code.checked_sub(*zero)?, 10));
    match c {
        _ if c.is_ascii() => Some(c),
        _ if is_invisible(c) => None,
        FRACTION | BOX | END_BOX | '\u{3000}' => Some(' '),
        '！'..='～' => char::from_u32(code - 0xFEE0),
        '⁄' => Some('/'),
        _ if plain_form(c) == ' ' => Some(THIN),
        _ => digit().or(Some(plain_form(c))),
    }
}

pub(crate) fn is_currency(c: char) -> bool {
    matches!(c, '$' | '¢'..='¥' | '\u{20A0}'..='\u{20C0}' | '￠' | '￡' | '￥' | '￦')
}

/// The opening and closing marks of each stretch of emphasis or inline code, in bytes.
fn emphasis(text: &str) -> Vec<[Range<usize>; 2]> {
    let (mut pairs, mut open, mut from) = (Vec::new(), None::<Range<usize>>, 0);
    while let Some(start) = text[from..].find(['*', '_', '`', '\n']).map(|at| from + at) {
        let mark = char::from(text.as_bytes()[start]);
        from = text.len() - text[start..].trim_start_matches(mark).len();
        let before = text[..start].chars().next_back().unwrap_or(' ');
        let after = text[from..].chars().next().unwrap_or(' ');
        let may_open =
            !after.is_whitespace() && !before.is_ascii_alphanumeric() && !")]}\\".contains(before);
        let may_close = !before.is_whitespace() && !after.is_ascii_alphanumeric();
        open = match open {
            _ if mark == '\n' => None,
            Some(opening) if may_close && text[opening.clone()] == text[start..from] => {
                // Python's __init__ is a name.
                let is_name = &text[start..from] == "__"
                    && text[opening.end..start].bytes().all(|it| it.is_ascii_lowercase());
                pairs.extend((!is_name).then_some([opening, start..from]));
                None
            }
            None if may_open => Some(start..from),
            unchanged => unchanged,
        };
    }
    pairs
}

/// `answer` without the emphasis or inline code marks around all of it.
pub fn unemphasised(answer: &str) -> &str {
    let mut bare = answer;
    // Bold code is the most that is nested.
    for _ in 0..2 {
        match &emphasis(bare)[..] {
            [[open, close]]
                if open.start == 0
                    && ["", ".", "。"].contains(&&bare[close.end..])
                    && !bare.starts_with("```") =>
            {
                bare = &bare[open.end..close.start];
            }
            _ => break,
        }
    }
    bare
}

/// `answer` without the LaTeX around all of it: `$\boxed{42}$` is 42.
pub fn unboxed(answer: &str) -> &str {
    const AROUND: [(&str, &str); 6] = [
        ("$$", "$$"),
        ("$", "$"),
        ("\\[", "\\]"),
        ("\\(", "\\)"),
        ("\\boxed{", "}"),
        ("\\text{", "}"),
    ];
    AROUND.iter().fold(answer, |text, (open, close)| {
        let inside =
            text.strip_prefix(open).and_then(|rest| rest.trim_end_matches('.').strip_suffix(close));
        // In `$a$ or $b$` the first mark closes early.
        let closes_early = |inside: &&str| {
            let opened = if *close == "}" { inside.find('{') } else { None };
            inside.find(close).is_some_and(|at| opened.is_none_or(|opened| at < opened))
        };
        inside
            .filter(|inside| !closes_early(inside) && !inside.contains(open))
            .map_or(text, str::trim)
    })
}
