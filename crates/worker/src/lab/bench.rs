//! What the runs of an experiment have to work with.

use reflexion_browser::channel::{Inbox, Outbox};
use reflexion_browser::{PageClock, catalogue};
use reflexion_core::Clock;
use reflexion_core::connection::Connections;
use reflexion_core::protocol::Setting;
use reflexion_core::record::Event;
use reflexion_core::text::Message;
use reflexion_engine::compare::{self, Experiment, Gate, Lab};
use reflexion_engine::replies::Replies;
use reflexion_engine::trials::{Checker, Model, World};

use super::saved;
use super::shelf::Shelf;
use crate::world::{Remote, remotely};

/// Runs `experiment` until it is finished or its `gate` closes. Without `connections`, it makes no call.
pub async fn sit(
    experiment: &Experiment,
    shelf: Option<&Shelf>,
    gate: &Gate,
    connections: Option<Connections>,
    outbox: &Outbox,
    inbox: &mut Inbox,
) -> Result<(), Message> {
    connections.iter().try_for_each(|all| all.serve(&experiment.plan.served()))?;
    for arm in &experiment.plan.arms {
        catalogue::load_for_model(arm.recipe.language).await?;
    }
    let saved = match shelf {
        Some(_) => saved::for_plan(&experiment.plan).await,
        None => Replies::default(),
    };
    let may_call = connections.is_some();
    let setting = Setting { connections, ..Setting::default() };
    let work = async |remote: &Remote| {
        compare::run(experiment, &Bench { remote, shelf, saved, may_call }, gate).await
    };
    let ended = remotely(setting, outbox, inbox, work).await;
    ended.unwrap_or_else(|| Err(Message::new("worker.crashed")))
}

struct Bench<'a> {
    remote: &'a Remote,
    /// `None` to keep nothing.
    shelf: Option<&'a Shelf>,
    saved: Replies,
    may_call: bool,
}

impl Lab for Bench<'_> {
    fn model(&self) -> &impl Model {
        self.remote
    }

    fn checker(&self) -> &impl Checker {
        self.remote
    }

    fn clock(&self) -> &impl Clock {
        &PageClock
    }

    fn saved(&self) -> Option<&Replies> {
        Some(&self.saved)
    }

    fn may_call(&self) -> bool {
        self.may_call
    }

    async fn wikipedia(&self, url: &str) -> Result<String, Message> {
        self.remote.wikipedia(url).await
    }

    async fn load(&self, run: usize) -> Result<Vec<Event>, Message> {
        match self.shelf {
            Some(shelf) => shelf.load(run).await,
            None => Ok(Vec::new()),
        }
    }

    async fn save(&self, run: usize, events: &[Event]) {
        if let Some(shelf) = self.shelf {
            shelf.save(run, events.to_vec()).await;
        }
    }

    async fn save_spent(&self) {
        if let Some(shelf) = self.shelf {
            shelf.save_listing().await;
        }
    }
}
