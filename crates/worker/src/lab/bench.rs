//! What the runs of an experiment have to work with.

use reflexion_browser::channel::{Inbox, Outbox};
use reflexion_browser::{PageClock, catalogue};
use reflexion_core::Clock;
use reflexion_core::connection::Connections;
use reflexion_core::protocol::Setting;
use reflexion_core::record::Event;
use reflexion_core::text::Message;
use reflexion_engine::compare::{self, Experiment, Gate, Lab};
use reflexion_engine::trials::{Checker, Model, World};

use super::shelf::Shelf;
use crate::world::{Remote, remotely};

/// Runs `experiment` until it is finished or its `gate` closes.
pub async fn sit(
    experiment: &Experiment,
    shelf: Option<&Shelf>,
    gate: &Gate,
    connections: Connections,
    outbox: &Outbox,
    inbox: &mut Inbox,
) -> Result<(), Message> {
    connections.serve(&experiment.plan.served())?;
    for arm in &experiment.plan.arms {
        catalogue::load_for_model(arm.recipe.language).await?;
    }
    let setting = Setting { connections: Some(connections), ..Setting::default() };
    let work =
        async |remote: &Remote| compare::run(experiment, &Bench { remote, shelf }, gate).await;
    let ended = remotely(setting, outbox, inbox, work).await;
    ended.unwrap_or_else(|| Err(Message::new("worker.crashed")))
}

struct Bench<'a> {
    remote: &'a Remote,
    /// `None` to keep nothing.
    shelf: Option<&'a Shelf>,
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
