//! How long to wait before asking again, and the waiting.

use super::complaint::Complaint;
use super::waits::MAX_WAIT_MS;
use reflexion_core::Clock;
use reflexion_core::connection::DiagnosisKind;

const RETRIES: u32 = 3;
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
