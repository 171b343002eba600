//! The numbers of a text, and what their surroundings make of them: a sign, a part of a name or a
//! unit, or a piece of something larger.

use std::ops::Range;

use super::amount::Amount;
use super::grammar::Grammar;
use super::joins::{OPERATORS, currency_before, gap, is_alternative, joins};
use super::term::Term;
use crate::matching::plain::{BOX, Plain, THIN};
use crate::text::Locale;

/// Letters that are seldom a unit.
const VARIABLES: [&str; 7] = ["x", "y", "z", "n", "a", "b", "e"];
const FUNCTIONS: [&str; 11] =
    ["sqrt", "sin", "cos", "tan", "log", "ln", "exp", "overline", "bar", "dot", "binom"];
const MINUS_WORDS: [&str; 5] = ["minus", "negative", "마이너스", "영하", "マイナス"];
const PERCENT: [&str; 6] = ["%", "percent", "per cent", "procent", "퍼센트", "パーセント"];
/// What stands before a number that is not the result, or in Korean and Japanese after it.
const DENIALS: [&str; 7] =
    [" not", "n't", "instead of", "rather than", " niet", " geen", "in plaats van"];
const LATER_DENIALS: [&str; 7] =
    ["이 아니", "가 아니", "이 아닙", "가 아닙", "ではな", "ではありません", "じゃな"];
/// What follows the 2 of "to 2 decimal places".
const PRECISIONS: [&str; 7] = ["decima", "significant", "sig fig", "d.p", "dp", "s.f", "sf"];

pub struct Number {
    /// Among the characters of the plain text.
    pub span: Range<usize>,
    /// More than one if it is put in two ways: "3/4 or 0.75". Each says whether it is a percentage.
    readings: Vec<(Term, bool)>,
}

impl Number {
    pub fn amount(&self) -> Option<Amount> {
        let mut amounts = (self.readings.iter())
            .map(|(term, percent)| Some(Amount { value: term.value()?, percent: *percent }));
        let first = amounts.next()??;
        amounts.all(|other| other.is_some_and(|other| other.is(&first))).then_some(first)
    }

    /// As the 41 of "42, not 41".
    pub(crate) fn is_denied(&self, text: &Plain) -> bool {
        let start = currency_before(text, self.span.start).unwrap_or(self.span.start);
        let lead = text.before_spaces(start);
        let precedes = |words: &&str| match lead.checked_sub(words.len()) {
            Some(at) => text.after(at, words).is_some(),
            None => text.after(0, words.trim_start()) == Some(lead),
        };
        DENIALS.iter().any(precedes)
            || LATER_DENIALS.iter().any(|words| text.after(self.span.end, words).is_some())
    }
}

#[derive(PartialEq)]
enum Standing {
    Free,
    /// A piece of an expression.
    Bound,
    /// A piece of a name or a unit, and so no number.
    Label,
}

pub fn numbers(text: &Plain, locale: Locale) -> Vec<Number> {
    let grammar = Grammar { text, locale };
    let mut found: Vec<Number> = Vec::new();
    let mut at = 0;
    while at < text.chars.len() {
        let may_start =
            text.at(at).is_ascii_digit() || text.at(at) == '.' || !text.at(at).is_ascii();
        let priced = if may_start { currency_before(text, at) } else { None };
        let Some((term, end)) = may_start.then(|| grammar.number(at, priced.is_some())).flatten()
        else {
            at += 1;
            continue;
        };
        let unsigned = priced.unwrap_or(at);
        let minus = minus_before(text, unsigned, locale);
        let standing = standing(text, minus.unwrap_or(unsigned), minus.is_some(), end);
        let span = minus.unwrap_or(at)..end;
        at = end;
        let term = match standing {
            Standing::Label => continue,
            Standing::Bound => Term::Unclear,
            Standing::Free if minus.is_some() => term.negative(),
            Standing::Free => term,
        };
        let is_percent = PERCENT.iter().any(|it| text.after(text.after_spaces(end), it).is_some());
        let gap = found.last().and_then(|last| gap(text, last.span.end..span.start));
        match (found.last_mut(), gap) {
            (Some(last), Some(gap)) if is_alternative(&gap, locale) && last.readings.len() == 1 => {
                last.span.end = end;
                last.readings.push((term, is_percent));
            }
            (Some(last), Some(gap)) if joins(text, &gap, &last.span, &span, minus.is_some()) => {
                last.span.end = end;
                last.readings = vec![(Term::Unclear, false)];
            }
            _ => found.push(Number { span, readings: vec![(term, is_percent)] }),
        }
    }
    found
}

/// Where the minus sign of the number at `at` is. A hyphen or a bullet is none.
fn minus_before(text: &Plain, at: usize, locale: Locale) -> Option<usize> {
    let end = text.before_spaces(at);
    if text.before(end) != '-' {
        let dutch = (locale == Locale::Dutch).then_some(&"min");
        let start = MINUS_WORDS.iter().chain(dutch).find_map(|word| {
            end.checked_sub(word.chars().count()).filter(|start| text.after(*start, word).is_some())
        });
        return start.filter(|start| !text.before(*start).is_ascii_alphabetic());
    }
    let is_sign = if end == at || text.at(end) == THIN {
        let joined = text.before(end - 1);
        !joined.is_ascii_alphanumeric() && !")}%-".contains(joined)
    } else {
        let earlier = text.before(text.before_spaces(end - 1));
        earlier == BOX || "=≈({$".contains(earlier)
    };
    is_sign.then_some(end - 1)
}

fn standing(text: &Plain, start: usize, is_signed: bool, end: usize) -> Standing {
    let is_variable =
        |end| text.before(end).is_lowercase() && VARIABLES.contains(&&*text.word_before(end));
    let is_operand = |end| is_variable(end) || ")}π".contains(text.before(end));
    let label_unless = |is_bound| if is_bound { Standing::Bound } else { Standing::Label };

    // The 2 of m/s^2, s^{-2} or CO_2.
    let outside = start - usize::from("{(".contains(text.before(start)));
    let script = outside - usize::from(text.before(outside) == '-');
    if "^_".contains(text.before(script)) && text.before(script - 1).is_alphanumeric() {
        let base = script - 1;
        return label_unless(match text.before(script) {
            '^' => is_operand(base) || text.before(base).is_numeric(),
            _ => text.word_before(base) == "log",
        });
    }
    let lead = text.before_spaces(outside);
    let (previous, word) = (text.before(lead), text.word_before(lead));
    let is_called = lead == outside && outside < start || text.before(lead - word.len()) == '\\';
    let is_root = word == "of" && text.word_before(text.before_spaces(lead - 2)) == "root";
    // A > is more often the end of an arrow or a tag, or a quotation's mark.
    let is_limit =
        "<≤≥".contains(previous) || previous == '>' && is_operand(text.before_spaces(lead - 1));
    if is_root || is_limit || "√∛±".contains(previous) || FUNCTIONS.contains(&&*word) && is_called
    {
        return Standing::Bound;
    }
    // The digits of CO2, COVID-19 or L/100 km.
    let hyphen = usize::from(!is_signed && "-/".contains(text.before(start)));
    if text.before(start - hyphen).is_ascii_alphabetic() {
        // Not those of 2h30.
        let is_time = "hm".contains(text.before(start)) && text.before(start - 1).is_ascii_digit();
        return label_unless(is_time || is_variable(start - hyphen));
    }
    let is_precision = ["to", "op"].contains(&&*word)
        && PRECISIONS.iter().any(|it| text.after(text.after_spaces(end), it).is_some());
    if is_precision || ["per", "nearest"].contains(&&*word) {
        return Standing::Label;
    }
    let follows_operand = match is_signed {
        true => is_operand(lead) && word != "a",
        false => OPERATORS.contains(previous) && is_operand(text.before_spaces(lead - 1)),
    };

    let is_unknown = |at| "xy".contains(text.at(at)) && !text.at(at + 1).is_alphabetic();
    let is_symbol = |at| "π√∛".contains(text.at(at));
    let next = text.after_spaces(end);
    let operand = text.after_spaces(next + 1);
    let goes_on = is_symbol(next)
        || is_unknown(end)
        || OPERATORS.contains(text.at(next)) && (is_unknown(operand) || is_symbol(operand))
        || ["squared", "cubed", "factorial"].iter().any(|word| text.after(next, word).is_some())
        || text.after(end, ".\\").is_some();
    if follows_operand || goes_on { Standing::Bound } else { Standing::Free }
}
