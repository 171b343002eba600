//! What makes one range, ratio, measure or calculation of two numbers.

use std::ops::Range;

use crate::matching::plain::{BOX, END_BOX, Plain, THIN, is_currency};
use crate::text::Locale;

pub(crate) const OPERATORS: &str = "+-×÷*/^±·";
const CURRENCY_CODES: [&str; 8] = ["usd", "eur", "gbp", "jpy", "krw", "inr", "rs", "rp"];
const WORDS: [&str; 12] = [
    "through",
    "of",
    "out of",
    "x",
    "plus",
    "times",
    "divided by",
    "over",
    "tot",
    "à",
    "keer",
    "van de",
];
/// These may follow the first number's unit.
const ENDS: [&str; 6] = ["~", "〜", "에서", "부터", "から", "ないし"];
const ALTERNATIVES: [&str; 5] = ["or", "또는", "혹은", "または", "か"];
/// After one of these, "from 15 to 18" ends on its result.
const CHANGES: &str =
    "increas decreas reduc rise rose risen grew grow drop fell fall went chang round";
/// The larger units of a measure such as "2 hours 30 minutes", and how its smaller ones begin.
const MEASURES: [(&str, &str); 8] = [
    ("year years jaar 년 年", "month maand 개월 월 か月 ヶ月 月"),
    ("day days dagen 일 日", "hour uur 시간 時間"),
    ("h hr hrs hour hours uur 시간 시 時間 時", "min 분 分"),
    ("min minute minutes minuten 분 分", "sec 초 秒"),
    ("ft foot feet '", "in"),
    ("lb pound pounds", "oz ounce pence"),
    ("dollar dollars euro euros", "cent"),
    ("월 月", "일 日"),
];
/// More characters than this between two numbers never join them.
const MAX_GAP: usize = 24;

/// What stands between two numbers on one line, without what only dresses them.
pub fn gap(text: &Plain, between: Range<usize>) -> Option<String> {
    let chars = text.chars.get(between).filter(|it| it.len() <= MAX_GAP && !it.contains(&'\n'))?;
    let is_dress = |c: char| is_currency(c) || [BOX, END_BOX].contains(&c) || "%°(){}".contains(c);
    let bare: String = chars.iter().filter(|c| !is_dress(**c)).collect();
    Some(bare.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase())
}

pub(crate) fn is_alternative(gap: &str, locale: Locale) -> bool {
    let gap = gap.trim_start_matches([',', ' ']);
    ALTERNATIVES.contains(&gap) || locale == Locale::Dutch && gap == "of"
}

/// `is_signed` is about the second number.
pub fn joins(
    text: &Plain,
    gap: &str,
    first: &Range<usize>,
    second: &Range<usize>,
    is_signed: bool,
) -> bool {
    let between = &text.chars[first.end..second.start];
    let next = text.after_spaces(second.end);
    let is_followed_by = |word: &str| text.after(next, word).is_some();
    match gap {
        // The base of a logarithm.
        "" if text.before(first.start) == '_' => true,
        "" => !between.iter().any(|c| c.is_whitespace()) || is_signed && !between.contains(&'('),
        // Not the colon of "Day 3: 42".
        ":" => between.len() == 1 || between[0] != ':',
        // A point or an interval.
        "," => "([".contains(text.before(first.start)) && ",)]".contains(text.at(next)),
        "to" => {
            let lead =
                text.string(first.start.saturating_sub(2 * MAX_GAP)..first.start).to_lowercase();
            let is_change = |word: &str| CHANGES.split(' ').any(|stem| word.starts_with(stem));
            !lead.split_whitespace().any(is_change)
        }
        "and" | "en" => {
            let start = currency_before(text, first.start).unwrap_or(first.start);
            ["between", "tussen"].contains(&&*text.word_before(text.before_spaces(start)))
        }
        _ if WORDS.contains(&gap) || ALTERNATIVES.contains(&gap) => true,
        // "3 kg - 5 kg" is a range, but "7 days - 84" is not.
        _ if gap.ends_with('-') || gap.ends_with(" to") => {
            let unit = gap.strip_suffix(" to").unwrap_or(gap).trim_end_matches(['-', ' ']);
            unit.is_empty() || is_followed_by(unit)
        }
        _ => {
            let are_words =
                |words: &str| words.chars().all(|c| c.is_alphabetic() || " /".contains(c));
            let ends = ENDS
                .iter()
                .find_map(|end| gap.strip_suffix(end))
                .filter(|it| !it.trim().contains(' '));
            let unit = gap.strip_suffix(" and").or_else(|| gap.strip_suffix(" en")).unwrap_or(gap);
            let is_measure = |(larger, smaller): &(&str, &str)| {
                larger.split(' ').any(|it| it == unit)
                    && (smaller.split(' ').any(is_followed_by) || ["h", "'"].contains(&gap))
            };
            ends.or_else(|| gap.strip_suffix(|c| OPERATORS.contains(c))).is_some_and(are_words)
                || MEASURES.iter().any(is_measure)
        }
    }
}

/// Where the currency of the number at `at` starts.
pub(crate) fn currency_before(text: &Plain, at: usize) -> Option<usize> {
    let end = at - usize::from([' ', THIN].contains(&text.before(at)));
    if is_currency(text.before(end)) {
        let country = text.word_before(end - 1);
        return Some(end - 1 - if country.len() <= 2 { country.len() } else { 0 });
    }
    let code = text.word_before(end);
    CURRENCY_CODES.contains(&&*code).then(|| end - code.len())
}
