//! The way through the gate to one server. Each has its own pace, rate limit and run of failures,
//! so a slow one holds back no other, and the replies of one hide no outage of another.

use std::cell::Cell;
use std::pin::pin;
use std::rc::Rc;

use futures::channel::oneshot;
use futures::future::select;

use super::gate::{Gate, Pause};
use reflexion_core::Clock;
use reflexion_core::experiment::{Pace, Spent};
use reflexion_core::text::Message;

/// So many failed requests in a row mean that the server or the key is at fault, not the cases.
pub(super) const FAILURES: u32 = 10;
/// After a rate limit or a timeout, one more request may go at once after each so many replies.
const CALM: u32 = 10;

pub(super) struct Traffic {
    /// Requests under way, and how many there may be.
    sending: Cell<u32>,
    width: Cell<u32>,
    /// Requests that have begun.
    sent: Cell<u32>,
    not_before: Cell<f64>,
    held_until: Cell<f64>,
    calm: Cell<u32>,
    failures: Cell<u32>,
    /// Resolves when the last in line has gone through.
    last_in_line: Cell<Option<oneshot::Receiver<()>>>,
    /// Dropped to have the first in line look again.
    news: Cell<Option<oneshot::Sender<()>>>,
}

#[derive(Clone)]
pub(crate) struct Lane<'a> {
    gate: &'a Gate,
    traffic: Rc<Traffic>,
}

/// Leave to make one request. Dropping it makes room for the next.
pub(crate) struct Pass<'a>(Lane<'a>);

impl Traffic {
    pub fn new(pace: Pace) -> Self {
        Self {
            sending: Cell::new(0),
            width: Cell::new(pace.concurrency),
            sent: Cell::new(0),
            not_before: Cell::new(f64::MIN),
            held_until: Cell::new(f64::MIN),
            calm: Cell::new(0),
            failures: Cell::new(0),
            last_in_line: Cell::new(None),
            news: Cell::new(None),
        }
    }

    pub fn sending(&self) -> u32 {
        self.sending.get()
    }

    pub fn held_for(&self, now: f64) -> Option<f64> {
        Some(self.held_until.get() - now).filter(|wait| *wait > 0.0)
    }

    pub fn stir(&self) {
        self.news.take();
    }
}

impl<'a> Lane<'a> {
    pub(super) fn new(gate: &'a Gate, traffic: Rc<Traffic>) -> Self {
        Self { gate, traffic }
    }

    /// Waits in line, first come first served. `None` once the gate is closed.
    pub async fn enter(&self, clock: &impl Clock) -> Option<Pass<'a>> {
        let (gate, traffic) = (self.gate, &self.traffic);
        let (_place, next) = oneshot::channel();
        if let Some(ahead) = traffic.last_in_line.replace(Some(next)) {
            _ = ahead.await;
        }
        loop {
            Pause::at_cap(gate.pace, gate.spent.get()).into_iter().for_each(|cap| gate.close(cap));
            if gate.pause().is_some() {
                return None;
            }
            let wait = traffic.not_before.get().max(traffic.held_until.get()) - clock.now();
            let (sender, news) = oneshot::channel();
            traffic.news.set(Some(sender));
            if wait > 0.0 {
                select(news, pin!(clock.sleep(wait.ceil() as u32))).await;
            } else if traffic.sending() >= traffic.width.get() || !gate.has_tokens_to_spare() {
                _ = news.await;
            } else {
                break;
            }
        }
        let gap = gate.pace.per_minute.map_or(0.0, |rate| 60_000.0 / f64::from(rate));
        traffic.not_before.set(clock.now() + gap);
        traffic.sending.update(|sending| sending + 1);
        traffic.sent.update(|sent| sent.saturating_add(1));
        gate.spent.update(|spent| Spent { calls: spent.calls.saturating_add(1), ..spent });
        Some(Pass(self.clone()))
    }

    /// Asked just before a request, it tells afterwards whether others were under way with it.
    pub fn company(&self) -> impl Fn() -> bool {
        let (others, sent) = (self.traffic.sending() > 1, self.traffic.sent.get());
        move || others || self.traffic.sent.get() > sent
    }

    /// A server that answers one at a time is silent to those that wait behind.
    pub fn go_singly(&self) {
        self.traffic.width.set(1);
        self.traffic.calm.set(0);
    }

    /// The server has asked one request to wait: all for it wait, and fewer go at once afterwards.
    pub fn hold(&self, now: f64, seconds: u32) {
        let traffic = &self.traffic;
        if traffic.held_for(now).is_none() {
            traffic.width.update(|width| width.div_ceil(2));
        }
        traffic.calm.set(0);
        traffic.held_until.update(|until| until.max(now + f64::from(seconds) * 1000.0));
    }

    pub fn replied(&self) {
        let traffic = &self.traffic;
        traffic.failures.set(0);
        traffic.calm.update(|calm| (calm + 1) % CALM);
        if traffic.calm.get() == 0 {
            traffic.width.update(|width| (width + 1).min(self.gate.pace.concurrency));
        }
    }

    /// Gives whether the request is to wait for a resume, and so is no error of its run.
    pub fn failed(&self, cause: &Message) -> bool {
        let is_quota = cause.says("client.no-credit") || cause.says("client.rate-limit");
        let (gate, failures) = (self.gate, &self.traffic.failures);
        failures.update(|failures| failures + 1);
        if is_timeout(cause) {
            self.go_singly();
        }
        if gate.attended && is_quota {
            gate.close(Pause::Quota(cause.clone()));
        } else if gate.attended && failures.get() >= FAILURES {
            gate.close(Pause::Failing(cause.clone()));
        }
        gate.attended && is_quota
    }
}

pub(crate) fn is_timeout(cause: &Message) -> bool {
    cause.says("client.silent")
}

impl Drop for Pass<'_> {
    fn drop(&mut self) {
        self.0.traffic.sending.update(|sending| sending - 1);
        // Near the cap on tokens, the other lanes wait for this request too.
        self.0.gate.stir();
    }
}
