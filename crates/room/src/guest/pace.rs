//! When a guest speaks next, and when it takes the host to be gone. Times are in milliseconds.

/// Before asking again for the first time. The wait then doubles.
const FIRST_RETRY: u64 = 1_500;
const LONGEST_RETRY: u64 = 6_000;
/// So long without a word from the host, and the guest asks whether it has missed any.
const IDLE: u64 = 15_000;
const IDLE_DURING_A_RUN: u64 = 4_000;
/// The least time between two requests for what was missed, which may be on its way.
const CATCH_UP: u64 = 300;
/// This many questions in a row without an answer make the host silent: after about ten seconds.
const UNANSWERED: u32 = 3;

#[derive(Default)]
pub(super) struct Pace {
    spoke: u64,
    heard: u64,
    /// How often the guest has spoken since it last heard the host.
    tries: u32,
    hurried: bool,
}

/// What a guest is waiting for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Need {
    Nothing,
    /// Its run is in line or under way.
    News,
    /// It knows of events or an activity that it does not have.
    Missed,
    Answer,
}

impl Pace {
    pub fn hurry(&mut self) {
        self.hurried = true;
    }

    pub fn spoke(&mut self, now: u64) {
        // Taps in quick succession are one try.
        if self.tries == 0 || now.abs_diff(self.spoke) >= FIRST_RETRY {
            self.tries = self.tries.saturating_add(1);
        }
        (self.spoke, self.hurried) = (now, false);
    }

    pub fn heard(&mut self, now: u64) {
        (self.heard, self.tries) = (now, 0);
    }

    /// Distances are absolute, so that a clock which is set back makes nothing wait for it.
    pub fn is_due(&self, need: Need, now: u64) -> bool {
        let (since_spoken, since_heard) = (now.abs_diff(self.spoke), now.abs_diff(self.heard));
        match need {
            _ if self.hurried => true,
            _ if self.tries > 0 => {
                since_spoken >= LONGEST_RETRY.min(FIRST_RETRY << (self.tries - 1).min(8))
            }
            Need::Answer => since_spoken >= FIRST_RETRY,
            Need::Missed => {
                since_spoken >= CATCH_UP && since_heard >= CATCH_UP || since_spoken >= FIRST_RETRY
            }
            Need::News => since_heard >= IDLE_DURING_A_RUN || since_spoken >= IDLE,
            Need::Nothing => since_spoken >= IDLE,
        }
    }

    pub fn is_silent(&self) -> bool {
        self.tries > UNANSWERED
    }
}
