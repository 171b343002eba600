//! Runs the engine in the page, for the views and for `window.reflexion` alike.

use std::future::pending;

use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::{LocalBoxFuture, Shared};

use super::fetch::Fetch;
use super::page::PageClock;
use super::worker::WorkerChecker;
use crate::engine::{self, Checker, Clock, Model, Watcher, World};
use crate::openai::{Client, Connection, Quirks};
use crate::record::{Event, Progress, Record};

thread_local! {
    static QUIRKS: Quirks = Quirks::default();
}

/// Every client shares what the others have learnt of a server's refusals.
pub fn client(connection: Connection) -> Client<Fetch, PageClock> {
    Client::new(connection, Fetch, PageClock, QUIRKS.with(Quirks::clone))
}

/// Follows a run. It is a trait object so that the page holds one copy of the engine.
pub trait Audience {
    fn event<'a>(&'a self, event: &'a Event) -> LocalBoxFuture<'a, ()>;
    fn progress(&self, progress: &Progress);
}

/// Runs `record` to its end, or until something is sent on `stop`.
pub async fn run(
    record: Record,
    connection: Connection,
    audience: Option<&dyn Audience>,
    stop: oneshot::Receiver<()>,
) -> Record {
    let model = connection.model.clone();
    let world = Page { client: client(connection), model, audience, stop: stop.shared() };
    engine::run(record, &world).await
}

struct Page<'a> {
    client: Client<Fetch, PageClock>,
    model: String,
    audience: Option<&'a dyn Audience>,
    stop: Shared<oneshot::Receiver<()>>,
}

impl Watcher for Page<'_> {
    async fn event(&self, event: &Event) {
        if let Some(audience) = self.audience {
            audience.event(event).await;
        }
    }

    fn progress(&self, progress: &Progress) {
        self.audience.inspect(|audience| audience.progress(progress));
    }

    async fn stopped(&self) {
        if self.stop.clone().await.is_err() {
            pending().await
        }
    }
}

impl World for Page<'_> {
    fn model(&self) -> &impl Model {
        &self.client
    }

    fn default_model(&self) -> &str {
        &self.model
    }

    fn checker(&self) -> &impl Checker {
        &WorkerChecker
    }

    fn clock(&self) -> &impl Clock {
        &PageClock
    }

    fn watcher(&self) -> &impl Watcher {
        self
    }
}
