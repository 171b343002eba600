//! `final-number`.

use std::ops::Range;

use crate::checks::decimal::Decimal;
use crate::checks::report::{EXCERPT, marked, quote};
use crate::record::Finding;
use crate::text::{Message, excerpt};

const CURRENCIES: &str = "$€£¥₩₹";

pub fn ends_on(answer: &str, wanted: &str, negated: bool) -> Result<Vec<Finding>, Message> {
    let is_trim = |c: char| c.is_whitespace() || CURRENCIES.contains(c) || "+%.".contains(c);
    let stands_alone = |(span, _): &(Range<usize>, Decimal)| {
        wanted[..span.start].chars().chain(wanted[span.end..].chars()).all(is_trim)
    };
    let Some((_, expected)) = last_number(wanted).filter(stands_alone) else {
        return Err(Message::new("check.number.value").with("value", quote(wanted)));
    };
    let found = last_number(answer);
    if found.as_ref().is_some_and(|(_, number)| *number == expected) != negated {
        return Ok(Vec::new());
    }
    let wanted = excerpt(wanted.trim(), EXCERPT);
    let Some((span, _)) = found else {
        return Ok(vec![Finding::new(Message::new("check.number.none").with("wanted", wanted))]);
    };
    let message = match negated {
        true => Message::new("check.not.number"),
        false => Message::new("check.number").with("wanted", wanted),
    };
    Ok(vec![marked(message.with("found", excerpt(&answer[span.clone()], EXCERPT)), span)])
}

fn last_number(text: &str) -> Option<(Range<usize>, Decimal)> {
    let chars: Vec<char> = text.chars().map(plain).collect();
    let (mut at, mut last) = (0, None);
    while at < chars.len() {
        match number_end(&chars, at) {
            Some(end) => (last, at) = (Some(at..end), end),
            None => at += 1,
        }
    }
    let Range { start, end } = last?;
    let start = minus_before(&chars[..start]).unwrap_or(start);
    let number =
        chars[start..end].iter().filter(|c| !"{,}\\!".contains(**c) && !CURRENCIES.contains(**c));
    let byte = |index| text.chars().take(index).map(char::len_utf8).sum();
    Some((byte(start)..byte(end), Decimal::read(&number.collect::<String>())))
}

/// Full-width digits and typographic minus signs as ASCII.
fn plain(c: char) -> char {
    match c {
        '０'..='９' => char::from_digit(c as u32 - '０' as u32, 10).unwrap_or(c),
        '−' | '–' | '－' => '-',
        '．' => '.',
        _ => c,
    }
}

/// The end of the unsigned number that starts at `start`, if one does.
fn number_end(chars: &[char], start: usize) -> Option<usize> {
    let is = |at: usize, any: &str| chars.get(at).is_some_and(|c| any.contains(*c));
    let digits = |at: usize| chars.iter().skip(at).take_while(|c| c.is_ascii_digit()).count();
    let whole = digits(start);
    let mut end = start + whole;
    if whole == 0 {
        // The dot in "done.5" or "so...5" is no decimal point.
        let ends_text = |c: &char| c.is_ascii_alphanumeric() || *c == '.';
        if chars[start] != '.' || chars[..start].last().is_some_and(ends_text) {
            return None;
        }
    }
    // LaTeX writes the comma as `{,}`, or follows it with `\!`.
    let comma = |at: usize| {
        let is_there =
            |form: &&str| chars.iter().skip(at).take(form.len()).copied().eq(form.chars());
        ["{,}", ",\\!", "\\,", ","].into_iter().find(is_there).map(str::len)
    };
    while let Some(width) =
        comma(end).filter(|width| (1..=3).contains(&whole) && digits(end + width) == 3)
    {
        end += width + 3;
    }
    if is(end, ".") && digits(end + 1) > 0 {
        end += 1 + digits(end + 1);
    }
    let power = end + 1 + usize::from(is(end + 1, "+-"));
    if end > start && is(end, "eE") && digits(power) > 0 {
        end = power + digits(power);
    }
    (end > start).then_some(end)
}

/// Where the number's own minus sign is. The dash in `3-5` or `COVID-19` is none.
fn minus_before(before: &[char]) -> Option<usize> {
    let before = match before {
        [rest @ .., last] if CURRENCIES.contains(*last) => rest,
        _ => before,
    };
    match before {
        [.., joined, '-'] if joined.is_ascii_alphanumeric() || ")%-".contains(*joined) => None,
        [rest @ .., '-'] => Some(rest.len()),
        _ => None,
    }
}
