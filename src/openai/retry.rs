//! How long to wait before asking again, and the waiting.

use crate::engine::Clock;

pub(super) const RETRIES: u32 = 3;
/// A longer wait is reported, as it would look like a hang.
pub(super) const MAX_WAIT_MS: f64 = 60_000.0;

/// About 0.5, 1 and 2 seconds. The jitter keeps parallel calls from coming back together.
pub(super) fn backoff_ms(retry: u32, random: f64) -> f64 {
    f64::from(250u32 << retry) * (0.75 + random / 2.0)
}

/// `Retry-After` may also be a date, which is no use without a calendar clock.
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

/// Waits, calling `tick` with each whole number of seconds left.
pub(super) async fn count_down(clock: &impl Clock, milliseconds: f64, tick: impl Fn(u32)) {
    let end = clock.now() + milliseconds;
    let mut left = (milliseconds.ceil() as u32).max(1);
    while left > 0 {
        tick(left.div_ceil(1000));
        let step = (left - 1) % 1000 + 1;
        clock.sleep(step).await;
        // A hidden tab's timers run late, so the clock has the last word.
        left = (left - step).min((end - clock.now()).ceil() as u32);
    }
}
