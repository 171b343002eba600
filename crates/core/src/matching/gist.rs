//! What is left of a short answer without its case, articles and sentence punctuation. Signs and
//! symbols stay.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::words::stands_alone;
use crate::matching::likeness::Likeness;
use crate::matching::plain::{BOX, END_BOX, Plain};
use crate::text::Locale;

const OPERATORS: &str = "+*/^=<>|÷";
const BRACKETS: &str = "()[]{}";

/// Whether `answer` has `wanted` among other words.
pub(crate) fn is_among_words(answer: &str, wanted: &str, locale: Locale) -> bool {
    let wanted = Plain::of(wanted).chars;
    let style = Style::of(&wanted, locale);
    Gist::of(&Plain::of(answer).chars, style).has_more_than(&Gist::of(&wanted, style))
}

/// How to read both texts, which the expected one decides.
#[derive(Clone, Copy)]
pub struct Style {
    drops_articles: bool,
    /// Brackets count, and `a` is a variable.
    is_formula: bool,
    has_factorial: bool,
    /// A quote after a digit is feet or inches.
    has_feet: bool,
    locale: Locale,
}

impl Style {
    pub fn of(wanted: &[char], locale: Locale) -> Self {
        let wanted = &as_typed(&String::from_iter(wanted));
        let has_pair = |is: fn(char, char) -> bool| wanted.windows(2).any(|it| is(it[0], it[1]));
        let has_word = has_pair(|a, b| a.is_alphabetic() && b.is_alphabetic());
        let has = |any: &str| wanted.iter().any(|c| any.contains(*c));
        let has_factorial = !has_word && has_pair(|a, b| a.is_alphanumeric() && b == '!');
        let is_formula = has(OPERATORS)
            || has_pair(|a, b| a.is_ascii_alphanumeric() && "([".contains(b))
            || !has_word && (has(BRACKETS) && has(",") || wanted.iter().skip(1).any(|c| *c == '-'));
        let has_feet = matches!(wanted[..], ['0'..='9', .., '\'' | '"']);
        Self { drops_articles: true, is_formula, has_factorial, has_feet, locale }
    }

    pub(crate) fn with_articles(self) -> Self {
        Self { drops_articles: false, ..self }
    }
}

/// What stood before a character.
#[derive(Clone, Copy, PartialEq)]
enum Gap {
    None,
    /// One that may be written or not: U.S.A., well-known, x > 3.
    Optional,
    Space,
}

pub struct Gist {
    text: String,
    /// One for each byte of `text`.
    gaps: Vec<Gap>,
}

impl Gist {
    pub fn of(plain: &[char], style: Style) -> Self {
        let chars = undressed(plain);
        let mut gist = Self { text: String::new(), gaps: Vec::new() };
        let (mut at, mut spaced, mut joined, mut previous) = (0, false, false, ' ');
        while let Some(&c) = chars.get(at) {
            let article = article(&chars, at, style);
            if article > 0 || c.is_whitespace() || !counts(&chars, at, style) {
                let is_joiner = "-.'".contains(c) && !previous.is_numeric() || c == '-';
                joined |= is_joiner;
                spaced |= !is_thousands_mark(&chars, at, style.locale);
                at += article.max(1);
                continue;
            }
            let is_spelled =
                |c: char| is_letter(c) && !stands_alone(c) && !('가'..='힣').contains(&c);
            let gap = match (previous, c) {
                (a, b) if a.is_numeric() && b.is_numeric() && spaced => Gap::Space,
                (a, b) if a.is_numeric() && b.is_numeric() => Gap::None,
                (a, b) if joined || !is_spelled(a) || !is_spelled(b) => Gap::Optional,
                _ if spaced => Gap::Space,
                _ => Gap::None,
            };
            gist.text += &Likeness::LOOSE.form(c.encode_utf8(&mut [0; 4]));
            gist.gaps.push(gap);
            gist.gaps.resize(gist.text.len(), Gap::None);
            (at, spaced, joined, previous) = (at + 1, false, false, c);
        }
        gist
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub fn is(&self, other: &Self) -> bool {
        let agree = |(a, b): (&Gap, &Gap)| a == b || [a, b].contains(&&Gap::Optional);
        self.text == other.text && self.gaps.iter().zip(&other.gaps).all(agree)
    }

    /// Whether it has `part` as whole words, and other words too.
    pub(crate) fn has_more_than(&self, part: &Self) -> bool {
        let letters = |gist: &Self| gist.text.chars().filter(|c| c.is_alphabetic()).count();
        let is_edge = |at| self.gaps.get(at) != Some(&Gap::None);
        let mut places = self.text.match_indices(&part.text);
        !part.is_empty()
            && letters(self) > letters(part)
            && places.any(|(at, found)| is_edge(at) && is_edge(at + found.len()))
    }
}

/// Without a box, the dollars around a formula, or the mark of a heading, a quotation or a bullet.
fn undressed(plain: &[char]) -> Vec<char> {
    let shown = plain.iter().filter(|c| ![BOX, END_BOX].contains(c));
    // Half-width kana and ligatures are spelled out, but ² stays apart from 2.
    let spelled = shown.flat_map(|c| match c {
        '\u{FB00}'..='\u{FB06}' | '\u{FF61}'..='\u{FFEE}' | 'ĳ' | 'Ĳ' => c.nfkc().collect(),
        _ => vec![*c],
    });
    let text: String = spelled.nfc().collect();
    let mut text = text.trim();
    if let Some((mark, rest)) = text.split_once(' ')
        && (mark.chars().all(|c| c == '#')
            || "-*•".contains(mark) && rest.starts_with(char::is_alphabetic))
    {
        text = rest;
    }
    let formula = text.trim_end_matches('.');
    if formula.starts_with('$') && formula.ends_with('$') && formula.contains(|c| c != '$') {
        text = formula.trim_matches('$');
    }
    as_typed(text)
}

/// Formulas as a keyboard has them: `x²` and `x^{2}` are `x^2`, `H₂O` is `H2O`, and `≥` is `>=`.
fn as_typed(text: &str) -> Vec<char> {
    let is_raised = |c: char| "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻".contains(c);
    let (mut typed, mut previous, mut rest) = (Vec::new(), ' ', text);
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        match c {
            '≥' => typed.extend(['>', '=']),
            '≤' => typed.extend(['<', '=']),
            '≠' => typed.extend(['!', '=']),
            '×' => typed.push('*'),
            // Not the base of 101₂.
            '₀'..='₉' if !previous.is_ascii_digit() => typed.extend(c.nfkc()),
            _ if is_raised(c) => {
                typed.extend((!is_raised(previous)).then_some('^'));
                typed.extend(c.nfkc().map(|c| if c == '−' { '-' } else { c }));
            }
            '{' if previous == '^' => {
                let after = rest.trim_start_matches('-');
                let after = after.trim_start_matches(|c: char| c.is_ascii_digit());
                match after.strip_prefix('}') {
                    Some(later) => {
                        typed.extend(rest[..rest.len() - after.len()].chars());
                        rest = later;
                    }
                    None => typed.push(c),
                }
            }
            _ => typed.push(c),
        }
        previous = c;
    }
    typed
}

/// The length of the article at `at`, or 0. The A of "Plan A", "A, B" or "vitamin A pills" is none.
fn article(chars: &[char], at: usize, style: Style) -> usize {
    let get = |at: usize| chars.get(at).copied().unwrap_or_default();
    let before = get(at.wrapping_sub(1));
    if !style.drops_articles || before.is_alphanumeric() || "-'".contains(before) && at > 1 {
        return 0;
    }
    let word = chars[at..].iter().take(4).take_while(|c| c.is_alphanumeric());
    let word = word.collect::<String>().to_ascii_lowercase();
    let next = at + word.len() + 1;
    let is_article = match &*word {
        "a" => {
            let opens = at < 3 && !chars[..at].iter().any(|c| c.is_alphanumeric());
            let is_noun = get(next).is_alphanumeric() && get(next + 1).is_alphanumeric();
            let rest = String::from_iter(chars.iter().skip(next).take(4)).to_ascii_lowercase();
            let is_option = rest == "and " || rest.starts_with("or ");
            is_noun && !is_option && !style.is_formula && (opens || get(at) == 'a')
        }
        "an" | "the" => true,
        "de" | "het" | "een" => style.locale == Locale::Dutch,
        _ => false,
    };
    if is_article && get(next - 1) == ' ' && next < chars.len() { word.len() } else { 0 }
}

/// Whether the character at `at` carries meaning.
fn counts(chars: &[char], at: usize, style: Style) -> bool {
    let get = |at: usize| chars.get(at).copied().unwrap_or(' ');
    let (before, after) = (get(at.wrapping_sub(1)), get(at + 1));
    let is_in_number = before.is_numeric() && after.is_numeric();
    match get(at) {
        '.' if is_thousands_mark(chars, at, style.locale) => false,
        // As in .5 or .NET.
        '.' => {
            is_in_number
                || before == ' ' && after.is_alphanumeric()
                || after.is_numeric() && "$-(".contains(before)
        }
        ':' | '—' | '·' | '〜' => is_in_number,
        '!' => style.has_factorial || after == '=' || before == ' ' && after.is_alphabetic(),
        '\'' | '"' if style.has_feet && before.is_numeric() => true,
        '\'' => after == '(' && before.is_alphabetic(),
        '-' => style.is_formula || is_minus(chars, at),
        c if BRACKETS.contains(c) => style.is_formula,
        c if c.is_ascii() => !",;?\"`".contains(c),
        c => !is_punctuation(c),
    }
}

/// A minus, the dash of a range, or the end of "B-". Not a hyphen, or a dash between words.
fn is_minus(chars: &[char], at: usize) -> bool {
    let get = |at: usize| chars.get(at).copied().unwrap_or(' ');
    let reach = 1 + usize::from(get(at.wrapping_sub(1)) == ' ' && get(at + 1) == ' ');
    let (before, after) = (get(at.wrapping_sub(reach)), get(at + reach));
    let is_lone = |letter: char, beyond: char| letter.is_ascii_lowercase() && !is_letter(beyond);
    let is_term = |c: char, beyond| c.is_numeric() || is_lone(c, get(beyond));
    !is_letter(before) && !before.is_numeric()
        || !after.is_alphanumeric()
        || after.is_numeric() && stands_alone(before)
        || is_term(before, at.wrapping_sub(reach + 1)) && is_term(after, at + reach + 1)
}

fn is_thousands_mark(chars: &[char], at: usize, locale: Locale) -> bool {
    let is_digit = |at: usize| chars.get(at).is_some_and(char::is_ascii_digit);
    chars[at] == if locale == Locale::Dutch { '.' } else { ',' }
        && is_digit(at.wrapping_sub(1))
        && (1..=4).all(|step| is_digit(at + step) == (step < 4))
}

fn is_letter(c: char) -> bool {
    c.is_alphabetic() || is_combining_mark(c)
}

/// Listed, because "not a letter" would take in combining marks and emoji, which carry meaning.
pub(crate) fn is_punctuation(c: char) -> bool {
    c.is_ascii_punctuation()
        || matches!(c, '\u{2010}'..='\u{2027}' | '\u{3008}'..='\u{3011}')
        || (!c.is_ascii() && "¡¿«»‹›·،؛؟।、。・〜！（），．：；？".contains(c))
}
