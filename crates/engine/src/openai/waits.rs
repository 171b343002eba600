//! Reading how long a server asks us to wait, in milliseconds.

/// A longer wait is reported, as it would look like a hang.
pub(super) const MAX_WAIT_MS: f64 = 60_000.0;

/// The wait until a limit is reset at `moment`, both by the calendar. The device's clock may be off,
/// so a moment in the past says nothing, and a limit by the minute takes no longer than that.
pub(super) fn until(moment: f64, now: f64, is_by_the_minute: bool) -> Option<f64> {
    let wait = Some(moment - now).filter(|wait| *wait > 0.0)?;
    Some(if is_by_the_minute || wait < 2.0 * MAX_WAIT_MS { wait.min(MAX_WAIT_MS) } else { wait })
}

/// `Retry-After` may also be a date, which no known server of models sends.
pub(super) fn from_headers(milliseconds: Option<&str>, seconds: Option<&str>) -> Option<f64> {
    let number = |header: Option<&str>| match leading_number(header?.trim())? {
        (number, "") => Some(number),
        _ => None,
    };
    number(milliseconds).or_else(|| Some(number(seconds)? * 1000.0))
}

/// The wait in a sentence such as "Please try again in 1m2.5s".
pub(super) fn stated_in(message: &str) -> Option<f64> {
    let message = message.to_ascii_lowercase();
    let phrases = ["try again in ", "try again after ", "retry in ", "retry after "];
    phrases.iter().find_map(|phrase| duration(message.split_once(phrase)?.1))
}

/// Milliseconds in a leading `20s`, `250ms`, `1h2m3.5s` or `6 seconds`.
pub(super) fn duration(mut text: &str) -> Option<f64> {
    let mut total = None;
    while let Some((number, rest)) = leading_number(text.trim_start()) {
        let rest = rest.trim_start();
        text = rest.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let unit = match &rest[..rest.len() - text.len()] {
            "ms" | "milliseconds" => 1.0,
            "s" | "sec" | "second" | "seconds" => 1e3,
            "m" | "min" | "minute" | "minutes" => 60e3,
            "h" | "hour" | "hours" => 3600e3,
            _ => break,
        };
        *total.get_or_insert(0.0) += number * unit;
    }
    total
}

fn leading_number(text: &str) -> Option<(f64, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    Some((text[..text.len() - rest.len()].parse().ok()?, rest))
}
