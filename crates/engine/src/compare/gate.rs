//! The one way to the server. It keeps an experiment to its pace and its caps, and can be closed.

use std::cell::{Cell, RefCell};
use std::pin::pin;
use std::rc::Rc;

use futures::channel::oneshot;
use futures::future::select;

use reflexion_core::Clock;
use reflexion_core::experiment::{Pace, Spent};
use reflexion_core::text::Message;

/// So many failed requests in a row mean that the server or the key is at fault, not the cases.
const FAILURES: u32 = 10;
/// After a rate limit or a timeout, one more request may go at once after each so many replies.
const CALM: u32 = 10;

/// Why an experiment does not go on.
#[derive(Clone, Debug, PartialEq)]
pub enum Pause {
    Asked,
    CallCap(u32),
    TokenCap(u32),
    /// Credit or a rate limit is used up.
    Quota(Message),
    Failing(Message),
}

pub struct Gate {
    pace: Pace,
    spent: Rc<Cell<Spent>>,
    /// Someone is there to resume it, so a server that keeps refusing can close it.
    attended: bool,
    closed: RefCell<Option<Pause>>,
    /// Requests under way, and how many there may be.
    sending: Cell<u32>,
    width: Cell<u32>,
    not_before: Cell<f64>,
    held_until: Cell<f64>,
    calm: Cell<u32>,
    failures: Cell<u32>,
    /// The most tokens that one call has taken.
    largest: Cell<Option<u64>>,
    /// Resolves when the last in line has gone through.
    last_in_line: Cell<Option<oneshot::Receiver<()>>>,
    /// Dropped to have the first in line look again.
    news: Cell<Option<oneshot::Sender<()>>>,
}

/// Leave to make one request. Dropping it makes room for the next.
pub(super) struct Pass<'a>(&'a Gate);

impl Gate {
    pub fn new(pace: Pace, spent: Rc<Cell<Spent>>, attended: bool) -> Self {
        Self {
            pace,
            spent,
            attended,
            closed: RefCell::new(None),
            sending: Cell::new(0),
            width: Cell::new(pace.concurrency),
            not_before: Cell::new(f64::MIN),
            held_until: Cell::new(f64::MIN),
            calm: Cell::new(0),
            failures: Cell::new(0),
            largest: Cell::new(None),
            last_in_line: Cell::new(None),
            news: Cell::new(None),
        }
    }

    pub fn concurrency(&self) -> u32 {
        self.pace.concurrency
    }

    pub(super) fn caps_calls(&self) -> bool {
        self.pace.calls.is_some()
    }

    /// Requests under way go on to their end, since they are paid for. The first reason stands.
    pub fn close(&self, why: Pause) {
        self.closed.borrow_mut().get_or_insert(why);
        self.news.take();
    }

    pub fn pause(&self) -> Option<Pause> {
        self.closed.borrow().clone()
    }

    /// Milliseconds until a rate limit lets requests go again.
    pub fn held_for(&self, now: f64) -> Option<f64> {
        Some(self.held_until.get() - now).filter(|wait| *wait > 0.0)
    }

    /// Waits in line, first come first served. `None` once the gate is closed.
    pub(super) async fn enter(&self, clock: &impl Clock) -> Option<Pass<'_>> {
        let (_place, next) = oneshot::channel();
        if let Some(ahead) = self.last_in_line.replace(Some(next)) {
            _ = ahead.await;
        }
        loop {
            Pause::at_cap(self.pace, self.spent.get()).into_iter().for_each(|cap| self.close(cap));
            if self.closed.borrow().is_some() {
                return None;
            }
            let wait = self.not_before.get().max(self.held_until.get()) - clock.now();
            let (sender, news) = oneshot::channel();
            self.news.set(Some(sender));
            if wait > 0.0 {
                select(news, pin!(clock.sleep(wait.ceil() as u32))).await;
            } else if self.sending.get() >= self.width.get() || !self.has_tokens_to_spare() {
                _ = news.await;
            } else {
                break;
            }
        }
        let gap = self.pace.per_minute.map_or(0.0, |rate| 60_000.0 / f64::from(rate));
        self.not_before.set(clock.now() + gap);
        self.sending.update(|sending| sending + 1);
        self.spent.update(|spent| Spent { calls: spent.calls.saturating_add(1), ..spent });
        Some(Pass(self))
    }

    /// Asked just before a request, it tells afterwards whether others were under way with it.
    pub(super) fn company(&self) -> impl Fn() -> bool {
        let (others, calls) = (self.sending.get() > 1, self.spent.get().calls);
        move || others || self.spent.get().calls > calls
    }

    /// A server that answers one at a time is silent to those that wait behind.
    pub(super) fn go_singly(&self) {
        self.width.set(1);
        self.calm.set(0);
    }

    /// What a call takes is known only afterwards, so near the cap they go one at a time.
    fn has_tokens_to_spare(&self) -> bool {
        let (Some(cap), sending @ 1..) = (self.pace.tokens, self.sending.get()) else {
            return true;
        };
        let reserved = self.largest.get().map(|largest| largest * u64::from(sending));
        reserved.is_some_and(|reserved| self.spent.get().tokens + reserved < cap.into())
    }

    /// The server has asked one request to wait: all wait, and fewer go at once afterwards.
    pub(super) fn hold(&self, now: f64, seconds: u32) {
        if self.held_for(now).is_none() {
            self.width.update(|width| width.div_ceil(2));
        }
        self.calm.set(0);
        self.held_until.update(|until| until.max(now + f64::from(seconds) * 1000.0));
    }

    pub(super) fn charge(&self, tokens: u64, estimated: bool) {
        self.spent.update(|spent| Spent {
            tokens: spent.tokens.saturating_add(tokens),
            estimated: spent.estimated || estimated,
            ..spent
        });
        self.largest.update(|largest| largest.max(Some(tokens)));
    }

    pub(super) fn replied(&self) {
        self.failures.set(0);
        self.calm.update(|calm| (calm + 1) % CALM);
        if self.calm.get() == 0 {
            self.width.update(|width| (width + 1).min(self.pace.concurrency));
        }
    }

    /// Gives whether the request is to wait for a resume, and so is no error of its run.
    pub(super) fn failed(&self, cause: &Message) -> bool {
        let is_quota = cause.says("client.no-credit") || cause.says("client.rate-limit");
        self.failures.update(|failures| failures + 1);
        if is_timeout(cause) {
            self.go_singly();
        }
        if self.attended && is_quota {
            self.close(Pause::Quota(cause.clone()));
        } else if self.attended && self.failures.get() >= FAILURES {
            self.close(Pause::Failing(cause.clone()));
        }
        self.attended && is_quota
    }
}

pub(super) fn is_timeout(cause: &Message) -> bool {
    cause.says("client.silent")
}

impl Drop for Pass<'_> {
    fn drop(&mut self) {
        self.0.sending.update(|sending| sending - 1);
        self.0.news.take();
    }
}

impl Pause {
    /// The cap of `pace` that `spent` has reached.
    pub fn at_cap(pace: Pace, Spent { calls, tokens, .. }: Spent) -> Option<Self> {
        let on_calls = pace.calls.filter(|cap| calls >= *cap).map(Pause::CallCap);
        on_calls.or(pace.tokens.filter(|cap| tokens >= (*cap).into()).map(Pause::TokenCap))
    }

    pub fn message(&self) -> Message {
        let because =
            |code, cause: &Message| Message::new(code).with_message("cause", cause.clone());
        match self {
            Pause::Asked => Message::new("results.paused"),
            Pause::CallCap(cap) => Message::new("pause.calls").with("count", cap),
            Pause::TokenCap(cap) => Message::new("pause.tokens").with("count", cap),
            Pause::Quota(cause) => because("pause.quota", cause),
            Pause::Failing(cause) => because("pause.failing", cause).with("count", FAILURES),
        }
    }
}
