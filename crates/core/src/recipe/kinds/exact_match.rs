//! `exact-match`: the short answer and nothing else.

use std::ops::Range;

use super::kind::{Key, Kind, Knows, Takes, WRONG_ANSWER, Written};
use super::values;
use crate::matching::Finding;
use crate::matching::gist::{Gist, Style, is_among_words};
use crate::matching::likeness::{Likeness, unseen_difference, with_unseen};
use crate::matching::numbers::{self, Amount};
use crate::matching::plain::{FRACTION, Plain, is_currency};
use crate::matching::report::{MAX_FINDINGS, marked, quote, quote_wanted};
use crate::text::{self, Locale, Message, trimmed};

pub struct ExactMatch;

impl Kind for ExactMatch {
    /// The ways to say the one answer.
    type Wanted = Vec<String>;

    fn takes(&self) -> Takes {
        Takes::Data
    }

    fn keys(&self) -> &'static [Key] {
        &[Key::Language]
    }

    fn read(&self, Written { value, language, .. }: Written) -> Result<Vec<String>, Message> {
        let listed = value.as_array().filter(|all| !all.is_empty());
        let all = listed.map_or(std::slice::from_ref(value), Vec::as_slice);
        all.iter().map(|one| values::short(one, language)).collect()
    }

    fn summary(&self, accepted: Vec<String>) -> Vec<String> {
        let texts: Vec<_> = accepted.iter().map(|text| values::quoted(text)).collect();
        vec![values::series(text::one_of(&texts))]
    }

    fn findings(
        &self,
        answer: &str,
        accepted: Vec<String>,
        check: Written,
    ) -> Result<Vec<Finding>, Message> {
        Ok(compare(answer, &accepted, check.language, check.negated))
    }

    fn withheld(&self, answer: &str, check: Written, _: &[Finding]) -> Option<Message> {
        let has = |text: &String| is_among_words(answer, text, check.language);
        (!check.negated && self.read(check).ok()?.iter().any(has))
            .then(|| Message::new("check.short-answer"))
    }

    fn knows(&self) -> Knows {
        Knows::Answer
    }

    fn topic(&self) -> Option<&'static str> {
        Some(WRONG_ANSWER)
    }
}

fn compare(answer: &str, accepted: &[String], locale: Locale, negated: bool) -> Vec<Finding> {
    let given = Short::of(answer, locale);
    let same = accepted.iter().find(|wanted| given.is(&Short::of(wanted, locale)));
    let message = match (same, negated) {
        (Some(same), true) => {
            Message::new("check.not.exact-match").with("wanted", quote_wanted(same))
        }
        (None, false) => {
            let all: Vec<_> =
                accepted.iter().take(MAX_FINDINGS).map(|it| quote_wanted(it)).collect();
            Message::new("check.exact-match").with_arg("wanted", text::one_of(&all))
        }
        _ => return Vec::new(),
    };
    let unseen =
        accepted.first().filter(|_| !negated).and_then(|it| unseen_difference(answer.trim(), it));
    let message = with_unseen(message.with("found", quote(answer.trim())), unseen);
    vec![marked(message, trimmed(answer, 0..answer.len()))]
}

struct Short<'a> {
    written: &'a str,
    text: Plain,
    /// A number later in a text is part of a name, and Python 3.10 is not Python 3.1.
    number: Option<(Range<usize>, Amount)>,
    locale: Locale,
}

impl<'a> Short<'a> {
    fn of(written: &'a str, locale: Locale) -> Self {
        let text = Plain::of(written);
        // With a zero in front it is a code, such as 007.
        let is_code = |at| text.at(at) == '0' && text.at(at + 1).is_ascii_digit();
        let number = numbers::leading(&text, locale).filter(|(span, _)| !is_code(span.start));
        Self { written, text, number, locale }
    }

    fn is(&self, wanted: &Self) -> bool {
        let (ours, theirs) = match (&self.number, &wanted.number) {
            (Some((here, ours)), Some((there, theirs))) => {
                // 2/4 is no answer where 1/2 is asked for.
                let terms = self.fraction(here).zip(wanted.fraction(there));
                if !ours.is_figure(theirs) || terms.is_some_and(|(ours, theirs)| ours != theirs) {
                    return false;
                }
                (self.around(here), wanted.around(there))
            }
            _ => (self.text.chars.clone(), wanted.text.chars.clone()),
        };
        let style = Style::of(&theirs, self.locale);
        if Gist::of(&theirs, style).is_empty() {
            // All of "?" is punctuation.
            let form = |short: &Self| Likeness::LOOSE.form(short.written.trim());
            return form(self) == form(wanted);
        }
        // What is an article in one may be a letter in the other: "hepatitis a virus".
        [style, style.with_articles()]
            .into_iter()
            .any(|style| Gist::of(&ours, style).is(&Gist::of(&theirs, style)))
    }

    /// The digits of the number at `span`, if it is written as a fraction.
    fn fraction(&self, span: &Range<usize>) -> Option<String> {
        let chars = &self.text.chars[span.clone()];
        let digits = chars.iter().filter(|c| c.is_ascii_digit()).collect();
        chars.iter().any(|c| ['/', FRACTION].contains(c)).then_some(digits)
    }

    /// The text with a 0 for the number at `span`.
    fn around(&self, span: &Range<usize>) -> Vec<char> {
        let chars = &self.text.chars;
        let currency = chars[span.clone()].iter().filter(|c| is_currency(**c));
        let unsigned = chars[..span.start].strip_suffix(&['+']).unwrap_or(&chars[..span.start]);
        let before = unsigned.iter().chain(currency);
        before.chain(&['0']).chain(&chars[span.end..]).copied().collect()
    }
}
