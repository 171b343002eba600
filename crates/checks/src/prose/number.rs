//! `final-number`.

use crate::numbers::{self, Amount, Given};
use crate::report::{EXCERPT, marked, quote};
use reflexion_core::record::Finding;
use reflexion_core::text::{Locale, Message, excerpt};

pub fn expected(wanted: &str, locale: Locale) -> Result<Amount, Message> {
    numbers::alone(wanted, locale).ok_or_else(|| {
        let message = match numbers::alone(wanted, Locale::Dutch) {
            Some(_) => Message::new("check.number.comma"),
            None => Message::new("check.number.value"),
        };
        message.with("value", quote(wanted))
    })
}

pub fn gives(
    answer: &str,
    wanted: &str,
    locale: Locale,
    negated: bool,
) -> Result<Vec<Finding>, Message> {
    let expected = expected(wanted, locale)?;
    let wanted = excerpt(wanted.trim(), EXCERPT);
    let Some(Given { span, amount, is_marked }) = numbers::given(answer, locale) else {
        // Its digits may all be in names, or before a final answer that has none.
        let none = match answer.contains(char::is_numeric) {
            true => Message::new("check.number.absent"),
            false => Message::new("check.number.none").with("wanted", wanted),
        };
        return Ok(Vec::from_iter((!negated).then(|| Finding::new(none))));
    };
    let message = match (amount, negated, is_marked) {
        // It could be the number, so it fails under `not-` too.
        (None, ..) => Message::new("check.number.unclear"),
        (Some(amount), ..) if amount.is(&expected) != negated => return Ok(Vec::new()),
        (_, true, true) => Message::new("check.not.number.marked"),
        (_, true, false) => Message::new("check.not.number"),
        (_, false, true) => Message::new("check.number.marked").with("wanted", wanted),
        (_, false, false) => Message::new("check.number").with("wanted", wanted),
    };
    let found = excerpt(&answer[span.clone()], EXCERPT).replace('\n', " ");
    Ok(vec![marked(message.with("found", found), span)])
}
