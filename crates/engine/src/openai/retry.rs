//! How long to wait before asking again, and the waiting.

use super::complaint::Complaint;
use reflexion_core::Clock;
use reflexion_core::connection::DiagnosisKind;

const RETRIES: u32 = 3;
/// A longer wait is reported, as it would look like a hang.
pub(super) const MAX_WAIT_MS: f64 = 60_000.0;
/// Most rate limits are by the minute, so the last three of these add up to one.
const RATE_LIMIT_SECONDS: [f64; 6] = [1.0, 2.0, 4.0, 10.0, 20.0, 30.0];

/// The retries of one call.
#[derive(Default)]
pub(super) struct Patience {
    pub retry: u32,
    waited_ms: f64,
}

impl Patience {
    /// How long to wait after `complaint`, and how many retries there can be; `None` to give up.
    pub fn next(&mut self, complaint: &Complaint, random: f64) -> Option<(f64, u32)> {
        self.retry += 1;
        let is_limited = complaint.kind() == DiagnosisKind::RateLimit;
        // The jitter keeps parallel calls from coming back together.
        let wait = match (is_limited, complaint.wait_ms) {
            (_, Some(stated)) if self.retry <= RETRIES => stated,
            (true, stated) if self.retry <= RETRIES || self.waited_ms < MAX_WAIT_MS => {
                let seconds = RATE_LIMIT_SECONDS.get(self.retry as usize - 1)?;
                (seconds * (1000.0 + random * 200.0)).max(stated.unwrap_or(0.0))
            }
            (false, None) if self.retry <= RETRIES => {
                f64::from(250u32 << self.retry) * (0.75 + random / 2.0)
            }
            _ => return None,
        };
        self.waited_ms += wait;
        let retries = if is_limited { RATE_LIMIT_SECONDS.len() as u32 } else { RETRIES };
        (complaint.passes() && wait <= MAX_WAIT_MS).then_some((wait, retries))
    }
}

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
