//! The one reader of numbers. A number is read whole, with its sign and its scale, or not at all.

mod amount;
mod context;
mod grammar;
mod joins;
mod marked;
mod term;

use std::ops::Range;

use super::plain::{BOX, END_BOX, Plain, is_currency};
use crate::text::Locale;
pub use amount::Amount;

/// The number that an answer gives.
pub struct Given {
    /// In bytes.
    pub span: Range<usize>,
    /// None for a range, a sum or anything else that is not one number.
    pub amount: Option<Amount>,
    /// The answer marks it as its result. Otherwise it is the last.
    pub is_marked: bool,
}

pub fn given(answer: &str, locale: Locale) -> Option<Given> {
    let text = Plain::of(answer);
    let (denied, numbers): (Vec<_>, Vec<_>) =
        context::numbers(&text, locale).into_iter().partition(|it| it.is_denied(&text));
    let (picked, is_marked) = marked::result(&text, &numbers);
    let (first, last) = (picked.first()?, picked.last()?);
    let is_marked = is_marked || denied.last().is_some_and(|it| it.span.start > last.span.start);
    let amount = if picked.len() == 1 { first.amount() } else { None };
    Some(Given { span: text.source(first.span.start..last.span.end), amount, is_marked })
}

/// The number that is all of `value`. A unit is refused, since nothing would check it.
pub fn alone(value: &str, locale: Locale) -> Option<Amount> {
    let text = Plain::of(value);
    let (span, amount) = leading(&text, locale)?;
    let is_dress = |c: &char| {
        c.is_whitespace()
            || is_currency(*c)
            || [BOX, END_BOX].contains(c)
            || "+%.°원円".contains(*c)
    };
    text.chars[..span.start].iter().chain(&text.chars[span.end..]).all(is_dress).then_some(amount)
}

/// The number that comes before any word of `text`, and its place among the characters.
pub fn leading(text: &Plain, locale: Locale) -> Option<(Range<usize>, Amount)> {
    let first = context::numbers(text, locale).into_iter().next()?;
    let opens = !text.chars[..first.span.start].iter().any(|c| c.is_alphanumeric());
    Some((first.span.clone(), first.amount().filter(|_| opens)?))
}
