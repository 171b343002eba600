//! What an experiment needs from outside.
#![allow(async_fn_in_trait, reason = "everything runs on one thread, so no future need be Send")]

use reflexion_core::Clock;
use reflexion_core::record::Event;
use reflexion_core::text::Message;

use crate::replies::Replies;
use crate::trials::{Checker, Model};

pub trait Lab {
    fn model(&self) -> &impl Model;
    fn checker(&self) -> &impl Checker;
    fn clock(&self) -> &impl Clock;
    async fn wikipedia(&self, url: &str) -> Result<String, Message>;
    /// The events of `run` as they were last saved.
    async fn load(&self, run: usize) -> Result<Vec<Event>, Message>;
    /// Saves what the experiment has spent, too.
    async fn save(&self, run: usize, events: &[Event]);
    async fn save_spent(&self);

    /// Replies to take in place of calls.
    fn saved(&self) -> Option<&Replies> {
        None
    }

    /// If not, a run that needs a call is left where it is, and the others go on.
    fn may_call(&self) -> bool {
        true
    }
}
