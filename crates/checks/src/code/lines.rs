//! What one line looks like. These are guesses; the sandbox's parsers have the last word.

use std::ops::Range;

use reflexion_core::recipe::Language;

const KEYWORDS: &str = "and as assert async await break case catch class const continue def default \
    del delete do elif else except export finally for from function global if import in \
    instanceof is lambda let match new nonlocal not or pass raise return switch throw try typeof \
    var void while with yield";

/// Each line of `text[range]` with its offset, without its line break.
pub fn of(text: &str, range: Range<usize>) -> impl Iterator<Item = (usize, &str)> {
    let mut next = range.start;
    text[range].split_inclusive('\n').map(move |line| {
        next += line.len();
        (next - line.len(), line.trim_end_matches(['\n', '\r']))
    })
}

pub fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

pub fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
}

pub(crate) fn is_comment(line: &str) -> bool {
    ["#", "//", "/*"].iter().any(|mark| line.trim_start().starts_with(mark))
}

fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_word_char(c)).filter(|word| !word.is_empty())
}

/// The word that `text` starts with, and the rest after any spaces.
pub(crate) fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_at(text.find(|c| !is_word_char(c)).unwrap_or(text.len()));
    (word, rest.trim_start())
}

pub fn is_keyword(word: &str) -> bool {
    KEYWORDS.split(' ').any(|keyword| keyword == word)
}

/// Whether a line outside any fence is a sentence, a heading, a list item or a tag.
pub fn is_prose(line: &str, language: Language) -> bool {
    let line = line.trim_end();
    let (word, rest) = first_word(line);
    let is_tag = |open, close| line.starts_with(open) && line.ends_with(close);
    if word.is_empty() {
        return ["- ", "* ", "**", ">", "---"].iter().any(|mark| line.starts_with(mark))
            || (language == Language::JavaScript && line.starts_with("# "))
            || line.starts_with("##")
            || is_tag('<', '>')
            || (line.starts_with('`') && line.ends_with(['.', ':']));
    }
    if is_keyword(word) {
        return line.ends_with('.') && !line.ends_with("...") && !line.contains(['=', '(', '#']);
    }
    let (next, _) = first_word(rest);
    let is_name = !word.starts_with(char::is_uppercase);
    let has_symbol = line.contains(['=', '(', '[', '{', ';']);
    let is_expression = is_name && is_keyword(next);
    (!next.is_empty() && !is_expression)
        || word.starts_with(|c: char| c.is_ascii_digit()) && rest.starts_with(". ")
        || rest.starts_with(['!', '\'', '’', '`']) && !rest.starts_with("!=")
        || line.ends_with(['.', ':', '。']) && !is_name
        || !has_symbol && !line.ends_with(',')
}

/// The function or class that a line defines, if it is not indented.
pub(crate) fn defined(line: &str, language: Language) -> Option<&str> {
    let (mut word, mut rest) = first_word(line);
    while ["export", "default", "async"].contains(&word) {
        (word, rest) = first_word(rest);
    }
    let (name, after) = first_word(rest.trim_start_matches(['*', ' ']));
    let is_function = |value: &str| {
        let value = value.strip_prefix('=').unwrap_or_default().trim_start();
        let (word, rest) = first_word(value);
        ["function", "async", "class", "lambda"].contains(&word)
            || rest.starts_with("=>")
            || value.starts_with('(') && (value.contains("=>") || value.ends_with('('))
    };
    let name = match (language, word) {
        (Language::Python, "def" | "class") if after.starts_with(['(', ':', '[']) => name,
        (Language::JavaScript, "function") if after.starts_with('(') => name,
        (Language::JavaScript, "class") if line.contains('{') => name,
        (Language::JavaScript, "const" | "let" | "var") if is_function(after) => name,
        _ if is_function(rest) => word,
        _ => return None,
    };
    (!name.is_empty()).then_some(name)
}

/// The names that a line imports or assigns, if it is not indented.
pub(crate) fn provided(line: &str) -> Vec<&str> {
    match first_word(line) {
        ("import" | "from", rest) => words(rest).filter(|word| !is_keyword(word)).collect(),
        ("const" | "let" | "var", rest) => words(rest.split('=').next().unwrap_or(rest)).collect(),
        (name, _) if name.is_empty() || is_keyword(name) => Vec::new(),
        // Also `STEP: int = 1`, `LOW, HIGH = 0, 9` and `MEMO[0] = 1`.
        (name, rest) => match rest.split_once('=') {
            Some((_, value)) if value.starts_with('=') => Vec::new(),
            Some((others, _)) if others.starts_with(',') => words(others).chain([name]).collect(),
            Some((between, _)) if between.is_empty() || between.starts_with([':', '[']) => {
                vec![name]
            }
            _ => Vec::new(),
        },
    }
}

/// The length of the mark that `text` starts with, if it is one that prompts put around code.
pub fn marker(text: &str) -> Option<usize> {
    const NAMES: &str = "answer begin code done end javascript js python solution start";
    let close = [('[', ']'), ('<', '>')].into_iter().find(|(open, _)| text.starts_with(*open))?.1;
    let (name, rest) = first_word(text[1..].strip_prefix('/').unwrap_or(&text[1..]));
    // `[start]` is a list.
    let is_mark = close == '>' || !name.contains(char::is_lowercase);
    let is_known = NAMES.split(' ').any(|it| it.eq_ignore_ascii_case(name));
    (is_mark && is_known && rest.starts_with(close)).then(|| text.len() - rest.len() + 1)
}

/// Follows strings and comments from line to line, since one may hold a fence, or sentences at the margin.
#[derive(Default)]
pub struct Strings {
    open: Option<&'static str>,
}

impl Strings {
    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// Reads a line up to any `fence` outside strings and comments, and gives the place of that.
    pub fn read(&mut self, line: &str, language: Language, fence: Option<&str>) -> Option<usize> {
        let (quotes, comment): (&[&'static str], _) = match language {
            Language::Python => (&["\"\"\"", "'''", "\"", "'"], "#"),
            Language::JavaScript => (&["\"", "'", "`", "/"], "//"),
        };
        let (bytes, mut at) = (line.as_bytes(), 0);
        while at < bytes.len() {
            let starts = |text: &str| bytes[at..].starts_with(text.as_bytes());
            at += match self.open {
                Some(quote) if quote != "*/" && starts("\\") => 2,
                Some(quote) if starts(quote) => self.open.take().map_or(1, str::len),
                Some(_) => 1,
                None if fence.is_some_and(starts) => return Some(at),
                None if starts(comment) => break,
                None if language == Language::JavaScript && starts("/*") => {
                    self.open.insert("*/").len()
                }
                None => {
                    self.open = quotes.iter().copied().find(|quote| starts(quote));
                    self.open.map_or(1, str::len)
                }
            };
        }
        self.open = self.open.filter(|quote| quote.len() > 1);
        None
    }
}
