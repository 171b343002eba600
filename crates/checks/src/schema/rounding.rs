//! The validator sees a very long number only as the nearest float. A verdict stands if the floats
//! on either side of it would get the same one.

use std::ops::Range;

use jsonschema::Validator;

use super::decimal::Decimal;
use super::wording::shown;
use crate::json::tree::Tree;
use reflexion_core::recipe::json;
use reflexion_core::text::Message;

/// From here up every float is whole, so its neighbours say nothing about fractions or divisors.
const ALL_WHOLE: f64 = (1u64 << 52) as f64;

/// An error if rounding may have decided that `source` `fits` or does not.
pub(crate) fn confirm(
    validator: &Validator,
    has_multiples: bool,
    source: &str,
    fits: bool,
) -> Result<(), Message> {
    let Some(tree) = Tree::new(source, 0) else { return Ok(()) };
    let rounded: Vec<(Range<usize>, f64)> =
        tree.numbers().filter_map(|span| Some((span.clone(), rounded(&source[span])?))).collect();
    let Some(first) = rounded.first() else { return Ok(()) };

    let same_verdict = |neighbour: fn(f64) -> f64| {
        let (mut nudged, mut copied) = (String::new(), 0);
        for (span, float) in &rounded {
            nudged += &format!("{}{:e}", &source[copied..span.start], neighbour(*float));
            copied = span.end;
        }
        nudged += &source[copied..];
        json::parse(&nudged).is_ok_and(|value| validator.is_valid(&value) == fits)
    };
    let beyond_neighbours = |(span, float): &&(Range<usize>, f64)| {
        fits && float.abs() >= ALL_WHOLE
            && (has_multiples || !Decimal::read(&source[span.clone()]).is_whole())
    };
    let (span, _) = match rounded.iter().find(beyond_neighbours) {
        Some(doubtful) => doubtful,
        None if same_verdict(f64::next_up) && same_verdict(f64::next_down) => return Ok(()),
        None => first,
    };
    Err(Message::new("check.schema.rounding").with("found", shown(&source[span.clone()])))
}

/// The float that `number` is read as, if that loses digits.
fn rounded(number: &str) -> Option<f64> {
    let is_short = number.len() <= f64::DIGITS as usize && !number.contains(['e', 'E']);
    if is_short || number.parse::<i64>().is_ok() || number.parse::<u64>().is_ok() {
        return None;
    }
    let float: f64 = number.parse().ok()?;
    (Decimal::read(number) != Decimal::read(&format!("{float:e}"))).then_some(float)
}
