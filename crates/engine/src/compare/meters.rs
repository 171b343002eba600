//! Measuring one run's time and one call's tokens, where the plain measure would mislead.

use std::cell::Cell;

use super::{Gate, Lab};
use reflexion_core::Clock;
use reflexion_core::record::{Progress, Reply, Request, estimate_tokens};

/// How often a sleeper looks whether a held stopwatch has gone on.
const HELD_MS: u32 = 100;

/// A clock that stands still while the server has a request wait. That is not the model's slowness,
/// and must not use up a time budget.
pub(super) struct Stopwatch<'a, L> {
    lab: &'a L,
    lost: Cell<f64>,
    held_at: Cell<Option<f64>>,
}

impl<'a, L: Lab> Stopwatch<'a, L> {
    pub fn new(lab: &'a L) -> Self {
        Self { lab, lost: Cell::new(0.0), held_at: Cell::new(None) }
    }

    pub fn hold(&self, held: bool) {
        if held != self.held_at.get().is_some() {
            let now = self.lab.clock().now();
            let since = self.held_at.replace(held.then_some(now));
            self.lost.update(|lost| lost + since.map_or(0.0, |since| now - since));
        }
    }

    pub(crate) fn rewind_to(&self, time: f64) {
        let since = self.now() - time;
        self.lost.update(|lost| lost + since);
    }
}

impl<L: Lab> Clock for Stopwatch<'_, L> {
    fn now(&self) -> f64 {
        self.held_at.get().unwrap_or_else(|| self.lab.clock().now()) - self.lost.get()
    }

    async fn sleep(&self, milliseconds: u32) {
        let end = self.now() + f64::from(milliseconds);
        while self.now() < end {
            let least = if self.held_at.get().is_some() { HELD_MS } else { 0 };
            self.lab.clock().sleep(((end - self.now()).ceil() as u32).max(least)).await;
        }
    }
}

/// Charges a call's tokens when dropped, so that one which is cut off in mid-stream counts too.
pub(super) struct Meter<'a> {
    gate: &'a Gate,
    sent: usize,
    received: Cell<usize>,
    counted: Option<u32>,
}

impl<'a> Meter<'a> {
    pub fn new(gate: &'a Gate, request: &Request) -> Self {
        Self { gate, sent: request.bytes(), received: Cell::new(0), counted: None }
    }

    pub fn hear(&self, news: &Progress) {
        if let Progress::Text(more) | Progress::Reasoning(more) = news {
            self.received.update(|bytes| bytes + more.len());
        }
    }

    pub(crate) fn has_heard(&self) -> bool {
        self.received.get() > 0
    }

    pub(crate) fn settle(mut self, reply: Option<&Reply>) {
        if let Some(reply) = reply {
            self.received.set(reply.text.len() + reply.reasoning.len());
            self.counted = reply.usage.map(|usage| usage.total);
        }
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        match (self.counted, self.received.get()) {
            (Some(tokens), _) => self.gate.charge(tokens.into(), false),
            (None, 0) => {}
            (None, received) => self.gate.charge(estimate_tokens(self.sent + received), true),
        }
    }
}
