//! The one way to the servers, with a lane for each. It keeps an experiment to its caps, and can be closed.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use super::lane::{FAILURES, Lane, Traffic};
use reflexion_core::experiment::{Pace, Spent};
use reflexion_core::record::Request;
use reflexion_core::text::Message;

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
    pub(super) pace: Pace,
    pub(super) spent: Rc<Cell<Spent>>,
    /// Someone is there to resume it, so a server that keeps refusing can close it.
    pub(super) attended: bool,
    closed: RefCell<Option<Pause>>,
    /// By the name of their connection.
    traffic: RefCell<BTreeMap<Option<String>, Rc<Traffic>>>,
    /// The most tokens that one call has taken.
    largest: Cell<Option<u64>>,
}

impl Gate {
    pub fn new(pace: Pace, spent: Rc<Cell<Spent>>, attended: bool) -> Self {
        Self {
            pace,
            spent,
            attended,
            closed: RefCell::new(None),
            traffic: RefCell::default(),
            largest: Cell::new(None),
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
        self.stir();
    }

    /// Has the first in every line look again.
    pub(super) fn stir(&self) {
        self.traffic.borrow().values().for_each(|traffic| traffic.stir());
    }

    /// The way to the server of `request`.
    pub(crate) fn lane(&self, request: &Request) -> Lane<'_> {
        let mut all = self.traffic.borrow_mut();
        let traffic = all.entry(request.connection.clone());
        Lane::new(self, traffic.or_insert_with(|| Rc::new(Traffic::new(self.pace))).clone())
    }

    pub fn pause(&self) -> Option<Pause> {
        self.closed.borrow().clone()
    }

    /// Milliseconds until a rate limit lets requests go again.
    pub fn held_for(&self, now: f64) -> Option<f64> {
        self.traffic.borrow().values().filter_map(|traffic| traffic.held_for(now)).reduce(f64::max)
    }

    /// What a call takes is known only afterwards, so near the cap they go one at a time.
    pub(super) fn has_tokens_to_spare(&self) -> bool {
        let sending: u32 = self.traffic.borrow().values().map(|traffic| traffic.sending()).sum();
        let (Some(cap), 1..) = (self.pace.tokens, sending) else {
            return true;
        };
        let reserved = self.largest.get().map(|largest| largest * u64::from(sending));
        reserved.is_some_and(|reserved| self.spent.get().tokens + reserved < cap.into())
    }

    pub(super) fn charge(&self, tokens: u64, estimated: bool) {
        self.spent.update(|spent| Spent {
            tokens: spent.tokens.saturating_add(tokens),
            estimated: spent.estimated || estimated,
            ..spent
        });
        self.largest.update(|largest| largest.max(Some(tokens)));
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
            Pause::Failing(cause) => match cause.args.get("name") {
                Some(name) if cause.code == "client.on-connection" => {
                    because("pause.failing-on", cause).with("count", FAILURES).with("name", name)
                }
                _ => because("pause.failing", cause).with("count", FAILURES),
            },
        }
    }
}
