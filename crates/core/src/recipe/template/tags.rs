//! Telling Jinja's tags from braces that are text: JSON, code, or a blank to be filled in by hand.
//! Jinja itself would take every `{{`, `{%` and `{#` for a tag.

use super::Part;
use super::words::{Kind, Word};

/// The statements that are carried out.
pub const STATEMENTS: [&str; 13] = [
    "if",
    "elif",
    "elseif",
    "else",
    "endif",
    "for",
    "endfor",
    "set",
    "endset",
    "filter",
    "endfilter",
    "raw",
    "endraw",
];
/// Jinja's others, which are refused and never sent as text.
const REFUSED: [&str; 9] =
    ["include", "import", "from", "extends", "block", "macro", "call", "with", "autoescape"];

/// The filters that make sense without an argument.
const BARE_FILTERS: &str = "abs bool capitalize count d default dictsort dump e escape first float \
    indent int items join last length lines list load lower max min pprint reverse round safe sort \
    split string sum title tojson trim truncate unique upper urlencode wordcount";

pub(super) fn is_known(keyword: &str) -> bool {
    STATEMENTS.contains(&keyword) || REFUSED.contains(&keyword)
}

/// The first word of the statement that `text` starts with.
pub fn keyword(text: &str) -> &str {
    let inner = text[2..].strip_prefix(['-', '+']).unwrap_or(&text[2..]).trim_start();
    &inner[..inner.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(inner.len())]
}

/// `text` up to its `{% endraw %}`.
pub(super) fn raw(text: &str) -> &str {
    let mut openings = text.match_indices("{%").map(|(at, _)| at);
    &text[..openings.find(|at| keyword(&text[*at..]) == "endraw").unwrap_or(text.len())]
}

/// Finds the tags of one template, from its start to its end.
pub(super) struct Tags<'a> {
    template: &'a str,
    /// The next `%}` and `#}`, so that openings without one do not each search to the end.
    closings: [Option<usize>; 2],
}

impl<'a> Tags<'a> {
    pub fn of(template: &'a str) -> Self {
        Self { template, closings: [Some(0); 2] }
    }

    /// The tag that the brace at `open` begins, if it begins one.
    pub fn at(&mut self, open: usize) -> Option<Part<'a>> {
        let rest = &self.template[open..];
        let is_braceless = |tag: &str| tag[1..].find(['{', '}']) == Some(tag.len() - 2);
        match rest.as_bytes().get(1)? {
            b'{' => Some(Part::Expression(&rest[..expression_length(rest)?])),
            b'%' => {
                let (word, tag) = (keyword(rest), self.closed(open, 0)?);
                let is_word = word.starts_with(char::is_alphabetic);
                (is_known(word) || is_word && is_braceless(tag)).then_some(Part::Statement(tag))
            }
            b'#' => {
                let tag = self.closed(open, 1)?;
                let is_spaced = tag[2..].starts_with(|c: char| c.is_whitespace() || c == '-');
                let is_tight = || tag[2..].starts_with(char::is_alphanumeric) && is_braceless(tag);
                (is_spaced || is_tight()).then_some(Part::Comment(tag))
            }
            _ => None,
        }
    }

    fn closed(&mut self, open: usize, which: usize) -> Option<&'a str> {
        let (closing, from) = (&mut self.closings[which], open + 2);
        if closing.is_some_and(|at| at < from) {
            *closing = self.template[from..].find(["%}", "#}"][which]).map(|at| from + at);
        }
        Some(&self.template[open..(*closing)? + 2])
    }
}

/// Of the `{{ … }}` that `text` starts with, if that is meant as Jinja. It need not be valid.
fn expression_length(text: &str) -> Option<usize> {
    let first = Word::next(text, 2 + usize::from(text[2..].starts_with(['-', '+'])))?;
    if !first.is_value() && !["(", "[", "-", "not"].contains(&first.text) {
        return None;
    }
    if is_blank_to_fill(&text[2..]) {
        return None;
    }
    // Whatever follows a name and a bar is a filter, and a slip in it must be named.
    let misspelt = || {
        Word::next(text, first.end()).filter(|it| first.kind == Kind::Name && it.text == "|")?;
        let inner = &text[2..];
        Some(inner[..inner.find("{{").unwrap_or(inner.len())].find("}}")? + 4)
    };
    well_formed_length(text, first).or_else(misspelt)
}

/// Whether `inner` starts with the rest of `{{yes/no}}`, `{{good|bad}}`, `{{a+b}}` or `{{ 1-5 }}`.
fn is_blank_to_fill(inner: &str) -> bool {
    let (is_spaced, inner) = (inner.starts_with(' '), inner.trim_start_matches(' '));
    let length = inner.find(|c: char| !c.is_alphanumeric() && !"_/|+-".contains(c));
    let (blank, rest) = inner.split_at(length.unwrap_or(inner.len()));
    let is_filter = |word: &str| {
        let is_near = |filter: &str| filter.len() > 4 && strsim::osa_distance(word, filter) < 2;
        BARE_FILTERS.split(' ').any(|filter| filter == word || is_near(filter))
    };
    let is_filtered = blank.contains('|') && blank.split('|').skip(1).all(is_filter);
    let is_word = |it: &str| it.starts_with(char::is_alphabetic);
    let are_words = !is_filtered && blank.split(['/', '|', '+']).all(is_word);
    let are_numbers = blank.split(['-', '/', '|']).all(|it| it.parse::<u64>().is_ok());
    rest.trim_start_matches(' ').starts_with("}}") && (are_numbers || are_words && !is_spaced)
}

fn well_formed_length(text: &str, first: Word) -> Option<usize> {
    let (mut word, mut before) = (first, [None::<Word>; 2]);
    // `{{1-5}}` and `{{"yes"}}` are more often text than sums.
    let (mut depth, mut is_meant) = (0, text[2..].starts_with(' ') && first.kind == Kind::Text);
    loop {
        let rest = &text[word.at..];
        if let Some(closing) = ["}}", "-}}"].iter().find(|it| depth == 0 && rest.starts_with(**it))
        {
            let is_spaced_sum = text[2..].starts_with(' ') && before[1].is_some();
            return (is_meant || is_spaced_sum).then_some(word.at + closing.len());
        }
        depth += word.nesting();
        let follows_test = before[1].is_some_and(|it| ["is", "not"].contains(&it.text));
        let is_prose = word.is_value() && before[0].is_some_and(Word::ends_value) && !follows_test;
        let is_data = depth < 0 || depth == 0 && [",", ":", "="].contains(&word.text);
        if is_prose || is_data || word.kind == Kind::Stray || rest.starts_with("{{") {
            return None;
        }
        is_meant |= word.kind == Kind::Name || ["*", "~"].contains(&word.text);
        before = [Some(word), before[0]];
        word = Word::next(text, word.end())?;
    }
}
