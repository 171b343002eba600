//! How far an unsigned number reaches, and what it is made of.

use unicode_normalization::UnicodeNormalization;

use super::term::Term;
use crate::matching::plain::{FRACTION, Plain, THIN};
use crate::text::Locale;

/// A term, and the place after it.
type Read = Option<(Term, usize)>;

const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
/// Each with its power of ten.
const SCALE_WORDS: [(&str, i32); 15] = [
    ("hundred", 2),
    ("thousand", 3),
    ("lakh", 5),
    ("million", 6),
    ("crore", 7),
    ("billion", 9),
    ("bn", 9),
    ("trillion", 12),
    ("honderd", 2),
    ("duizend", 3),
    ("miljoen", 6),
    ("mln", 6),
    ("miljard", 9),
    ("mld", 9),
    ("biljoen", 12),
];
const SCALE_SIGNS: [(&str, i32); 6] =
    [("십十", 1), ("백百", 2), ("천千", 3), ("만万萬", 4), ("억億", 8), ("조兆", 12)];
/// Words that only begin like a scale: "8조각" is eight pieces.
const NO_SCALES: [&str; 9] =
    ["조각", "조건", "조항", "조합", "만큼", "만두", "만에", "백신", "百分"];
/// As many as 1조 2천3백4십5억 6천7백8십9만 1천2백3십 has.
const MAX_SCALES: usize = 16;

pub struct Grammar<'a> {
    pub text: &'a Plain,
    pub locale: Locale,
}

impl Grammar<'_> {
    /// The number that starts at `at`, with its scale: `1.2 million`, `1억 2천5백만`.
    pub fn number(&self, at: usize, is_money: bool) -> Read {
        let (first, mut end) = self.unscaled(at)?;
        if let Some(lettered) = self.lettered(&first, end, is_money) {
            return Some(lettered);
        }
        let (mut parts, mut open) = (Vec::<(i32, Term)>::new(), Some(first));
        for _ in 0..MAX_SCALES {
            let Some((power, after)) = self.scale(end) else { break };
            while let Some((_, smaller)) = parts.pop_if(|(earlier, _)| *earlier < power) {
                open = Some(open.into_iter().fold(smaller, Term::plus));
            }
            parts.push((power, open.take().unwrap_or(Term::Unclear).times_ten_to(Some(power))));
            end = after;
            if let Some((rest, after)) = self.smaller_part(end, power) {
                (open, end) = (Some(rest), after);
            }
        }
        Some((parts.into_iter().map(|(_, part)| part).chain(open).reduce(Term::plus)?, end))
    }

    /// `5k` or `$1.2M`. With no currency a capital could also be kelvins, moles or bytes.
    fn lettered(&self, term: &Term, at: usize, is_money: bool) -> Read {
        let power = match self.text.at(at) {
            _ if self.text.at(at + 1).is_ascii_alphanumeric() => return None,
            'k' => Some(3),
            'K' if is_money => Some(3),
            'm' | 'M' if is_money => Some(6),
            'b' | 'B' if is_money => Some(9),
            'K' | 'M' | 'B' => None,
            _ => return None,
        };
        Some((term.clone().times_ten_to(power), at + 1))
    }

    fn scale(&self, from: usize) -> Option<(i32, usize)> {
        let text = self.text;
        let at = text.after_spaces(from);
        if let Some((_, power)) = SCALE_SIGNS.iter().find(|(signs, _)| signs.contains(text.at(at)))
        {
            let next = text.at(at + 1);
            let starts_word = at > from && next.is_alphabetic() && !"원円만万".contains(next);
            let is_other = starts_word || NO_SCALES.iter().any(|it| text.after(at, it).is_some());
            return (!is_other).then_some((*power, at + 1));
        }
        let at = at + usize::from(at == from && text.at(at) == '-');
        SCALE_WORDS.iter().find_map(|(word, power)| {
            let end = text.after(at, word)?;
            let end = end + usize::from(text.at(end) == 's');
            (!text.at(end).is_ascii_alphabetic()).then_some((*power, end))
        })
    }

    /// The 5000 of `3만 5000`. After a word it needs a scale of its own: `2 million 500 thousand`.
    fn smaller_part(&self, from: usize, power: i32) -> Read {
        let (term, end) = self.digits(self.text.after_spaces(from))?;
        let own = self.scale(end).map(|(own, _)| own);
        let fits = term.integer()?.len() + own.unwrap_or(0) as usize <= power as usize;
        (fits && (own.is_some() || !self.text.before(from).is_ascii())).then_some((term, end))
    }

    fn unscaled(&self, at: usize) -> Read {
        if let Some(fraction) = self.stacked(at) {
            return Some(fraction);
        }
        let text = self.text;
        let (term, end) = self.digits(at)?;
        if let Some((power, end)) = self.exponent(end) {
            return Some((term.raised(power), end));
        }
        if let Some((power, end)) = self.scientific(end) {
            return Some((term.times_ten_to(power), end));
        }
        if let Some((divisor, end)) = self.divisor(end) {
            return Some((term.over(divisor), end));
        }
        // Korean and Japanese name the denominator first.
        if let Some(next) = text.after(end, "분의").or_else(|| text.after(end, "分の"))
            && let Some((numerator, end)) = self.digits(text.after_spaces(next))
        {
            return Some((numerator.over(term), end));
        }
        match self.remainder(end).filter(|_| term.integer().is_some()) {
            Some((fraction, end)) => Some((term.plus(fraction), end)),
            None => Some((term, end)),
        }
    }

    /// The fraction of a mixed number.
    fn remainder(&self, from: usize) -> Read {
        let text = self.text;
        let at = text.after_spaces(from);
        if let Some(end) = text.after(at, "and a half").or_else(|| text.after(at, "en een half")) {
            return Some((Term::whole("1").over(Term::whole("2")), end));
        }
        let at = text.after(at, "and ").or_else(|| text.after(at, "と")).unwrap_or(at);
        self.stacked(at).or_else(|| {
            let (above, end) = self.digits(at)?;
            let (below, end) = self.divisor(end)?;
            let is_proper =
                above.integer()?.parse::<u64>().ok()? < below.integer()?.parse().ok()?;
            is_proper.then(|| (above.over(below), end))
        })
    }

    fn divisor(&self, from: usize) -> Read {
        let text = self.text;
        self.digits(text.after_spaces(text.after(text.after_spaces(from), "/")?))
    }

    /// `½` or `\frac{1}{2}`.
    fn stacked(&self, at: usize) -> Read {
        match self.text.at(at) {
            FRACTION => {
                let Some((above, next)) = self.argument(at + 1) else {
                    return Some((Term::Unclear, at + 1));
                };
                let (below, end) = self.argument(next).unwrap_or((Term::Unclear, next));
                Some((above.over(below), end))
            }
            sign @ ('¼'..='¾' | '⅐'..='⅞') => {
                let spelled: String = sign.nfkd().collect();
                let (above, below) = spelled.split_once('⁄')?;
                Some((Term::whole(above).over(Term::whole(below)), at + 1))
            }
            _ => None,
        }
    }

    /// One digit, or a group in braces.
    fn argument(&self, from: usize) -> Read {
        let text = self.text;
        let at = text.after_spaces(from);
        if text.at(at).is_ascii_digit() {
            return Some((Term::whole(&text.string(at..at + 1)), at + 1));
        }
        let close = text.closer(at)?;
        let start = text.after_spaces(at + 1);
        let is_negative = text.at(start) == '-';
        let inside = self.digits(start + usize::from(is_negative));
        let term = match inside.filter(|(_, end)| text.after_spaces(*end) == close) {
            Some((term, _)) if is_negative => term.negative(),
            Some((term, _)) => term,
            None => Term::Unclear,
        };
        Some((term, close + 1))
    }

    /// `e3` or `× 10^3`.
    fn scientific(&self, from: usize) -> Option<(Option<i32>, usize)> {
        let text = self.text;
        if "eE".contains(text.at(from)) {
            return self.integer(from + 1);
        }
        let at = text.after_spaces(from);
        let ten = text.after(text.after_spaces(at + 1), "10")?;
        self.exponent(ten).filter(|_| "×x*·".contains(text.at(at)))
    }

    /// `^5`, `^{-5}`, `**5` or `⁵`. The power is None unless it is an integer.
    fn exponent(&self, from: usize) -> Option<(Option<i32>, usize)> {
        let text = self.text;
        let raised = text.run(from, |c| c == '⁻' || SUPERSCRIPTS.contains(c));
        if raised > from {
            let spelled: String = text.string(from..raised).nfkd().collect();
            return Some((spelled.replace('−', "-").parse().ok(), raised));
        }
        let at = text.after_spaces(from);
        let Some(at) = text.after(at, "^") else {
            return self.integer(text.after_spaces(text.after(at, "**")?));
        };
        let at = text.after_spaces(at);
        let is_bracketed = "{(".contains(text.at(at));
        let inside = at + usize::from(is_bracketed);
        if ["st", "nd", "rd", "th"].iter().any(|ordinal| text.after(inside, ordinal).is_some()) {
            return None;
        }
        Some(match self.integer(inside) {
            Some(power) if !is_bracketed => power,
            Some((power, end)) if "})".contains(text.at(end)) => (power, end + 1),
            _ => (None, text.closer(at).map_or(at, |close| close + 1)),
        })
    }

    fn integer(&self, from: usize) -> Option<(Option<i32>, usize)> {
        let sign = self.text.at(from);
        let (term, end) = self.digits(from + usize::from("+-".contains(sign)))?;
        let size = term.integer().and_then(|digits| digits.parse::<i32>().ok());
        Some((size.map(|size| if sign == '-' { -size } else { size }), end))
    }

    /// Groups of digits with all that stands between them, so that no part is left over.
    fn digits(&self, start: usize) -> Read {
        let text = self.text;
        let group_end = |at| text.run(at, |c| c.is_ascii_digit());
        let mut end = group_end(start);
        // The dot in "done.5" or "so...5" is no decimal point.
        let ends_text = |c: char| c.is_ascii_alphanumeric() || c == '.';
        if end == start && (text.at(start) != '.' || ends_text(text.before(start))) {
            return None;
        }
        let point = if self.locale == Locale::Dutch { ',' } else { '.' };
        let (mut groups, mut marks) = (vec![text.string(start..end)], Vec::new());
        loop {
            let (mark, next) = (text.at(end), group_end(end + 1));
            let is_thousands = next - end == 4 && groups[0].len() <= 3;
            let continues = match mark {
                '.' | ',' => true,
                '\'' | '_' => is_thousands,
                ' ' => is_thousands && marks.last().is_none_or(|last| *last == ' '),
                THIN => text.at(next) != '/',
                _ => false,
            };
            if next == end + 1 || !continues {
                break;
            }
            let group = text.string(end + 1..next);
            match groups.last_mut() {
                // Decimals may be spaced too: 3.141 592.
                Some(last) if mark == THIN && marks.last() == Some(&point) => {
                    last.push_str(&group);
                }
                _ => {
                    groups.push(group);
                    marks.push(if mark == THIN { ' ' } else { mark });
                }
            }
            end = next;
        }
        (end > start).then(|| (self.grouped(&groups, &marks), end))
    }

    /// Only a lone comma or point depends on the language: `1,250`, `1.250`, `2,5`.
    fn grouped(&self, groups: &[String], marks: &[char]) -> Term {
        let is_dutch = self.locale == Locale::Dutch;
        let has_decimals = match marks {
            [','] => is_dutch,
            ['.'] => !(is_dutch && are_thousands(groups, marks)),
            [earlier @ .., last @ ('.' | ',')] => !earlier.contains(last),
            _ => false,
        };
        let whole = groups.len() - usize::from(has_decimals);
        if whole > 1 && !are_thousands(&groups[..whole], &marks[..whole - 1]) {
            return Term::Unclear;
        }
        Term::Digits(groups.concat(), groups.get(whole).map_or(0, String::len))
    }
}

/// In threes, or as India writes 12,34,567.
fn are_thousands(groups: &[String], marks: &[char]) -> bool {
    let [first, middle @ .., last] = groups else { return false };
    let all = |size| middle.iter().all(|group| group.len() == size);
    (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && last.len() == 3
        && marks.iter().all(|mark| [marks[0], ' '].contains(mark))
        && (all(3) || marks[0] == ',' && first.len() < 3 && all(2))
}
