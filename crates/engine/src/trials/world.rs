//! What the engine needs from outside. The browser gives the real ones; tests give scripted ones.
//!
//! Dropping any of these futures cancels its work.
#![allow(async_fn_in_trait, reason = "everything runs on one thread, so no future need be Send")]

use reflexion_core::Clock;
use reflexion_core::recipe::{Check, Language, Task, Vars};
use reflexion_core::record::{
    Advice, CallStatus, Event, Note, Passage, Path, Progress, Reply, Request, Verdict,
};
use reflexion_core::text::Message;

pub trait Model {
    /// Makes one chat request, with whatever transport retries that takes. Each request after the
    /// first is sent only once `leave` has resolved.
    async fn complete(
        &self,
        request: &Request,
        progress: &dyn Fn(Progress),
        leave: &impl AsyncFn(),
    ) -> Result<Reply, Message>;

    /// The address that `request` would go to. Empty if it has none.
    fn server(&self, _request: &Request) -> String {
        String::new()
    }

    /// Streamed text made fit to store. A server may echo a key, and a reply is clean already.
    fn without_secrets(&self, text: &str) -> String {
        text.to_owned()
    }
}

pub trait Checker {
    /// Why `check` cannot be run on any answer, if it cannot.
    async fn lint(&self, check: &Check) -> Option<Message>;

    /// `vars` are the case's, which a `python` or `javascript` check can read.
    async fn check(&self, answer: &str, check: &Check, vars: &Vars) -> Verdict;

    /// The tests in a model's reply that parse.
    async fn usable_tests(&self, reply: &str, language: Language) -> Result<Vec<String>, Message>;
}

pub trait Person {
    /// Waits for the answer to the question that the log ends on.
    async fn answer(&self) -> Advice;
}

/// Whoever watches the run and may stop it.
pub trait Watcher {
    /// The engine waits for this, so an event can be saved before the next effect begins.
    async fn event(&self, event: &Event);

    fn progress(&self, progress: &Progress);

    /// Resolves once the run is to stop, and at once from then on.
    async fn stopped(&self);
}

pub trait World {
    fn model(&self) -> &impl Model;
    /// The model for roles that name none. Empty if no model is connected.
    fn default_model(&self) -> &str;
    /// What a request says for a role that names the connection `named`, or none.
    fn connection(&self, named: Option<&str>) -> Option<String> {
        named.map(String::from)
    }
    fn checker(&self) -> &impl Checker;
    fn clock(&self) -> &impl Clock;
    fn watcher(&self) -> &impl Watcher;
    /// `None` where nobody is there to ask.
    fn person(&self) -> Option<&impl Person>;
    /// The lessons of earlier runs.
    fn notebook(&self) -> &[Note];

    /// Waits until `request` may be made, or gives its result as a run beside this one recorded it.
    async fn queue(&self, _path: &Path, _request: &Request) -> Option<CallStatus> {
        None
    }

    /// What a search for `words` at the step `path` found before, if that is to stand.
    fn searched(&self, _path: &Path, _words: &str) -> Option<Vec<Passage>> {
        None
    }

    /// The body of Wikipedia's reply to a GET of `url`.
    async fn wikipedia(&self, url: &str) -> Result<String, Message>;

    /// The task that a judge is shown, where the actor's has additions that must not move the bar.
    fn judged_task(&self) -> Option<&Task> {
        None
    }

    /// Whether the hidden checks also run on the answers that the loop went on to replace.
    fn grades_every_answer(&self) -> bool {
        false
    }
}
