//! What runs inside a worker: it takes orders, and gives the engine its world.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::pin::pin;

use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::{Shared, select};
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

use super::channel::{self, Inbox, Outbox};
use super::fetch::Fetch;
use super::page::PageClock;
use crate::engine::{self, Checker, Clock, Model, Watcher, World};
use crate::openai::{Client, Connection, Quirks};
use crate::protocol::{Done, Job, Order, Report};
use crate::recipe::{Check, Vars};
use crate::record::{Event, Progress, Record, Verdict};
use crate::text::Message;

thread_local! {
    static QUIRKS: Quirks = Quirks::default();
}

pub(super) fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

/// Each message from the page brings the port of one conversation.
pub fn listen() {
    let on_message = Closure::<dyn Fn(MessageEvent)>::new(|event: MessageEvent| {
        let (outbox, inbox) = channel::open(event.ports().get(0).unchecked_into());
        wasm_bindgen_futures::spawn_local(converse(outbox, inbox));
    });
    scope().set_onmessage(Some(on_message.into_js_value().unchecked_ref()));
    _ = scope().post_message(&"ready".into());
}

async fn converse(outbox: Outbox, mut inbox: Inbox) {
    let done = match inbox.next().await {
        Some(Order::Job(job)) => job.perform(),
        Some(Order::ListModels(to)) => {
            client(to).models().await.map_or_else(Done::Refused, Done::Listed)
        }
        Some(Order::TestConnection(to)) => Done::Tested(client(to).test().await),
        Some(Order::Run(record, to)) => match Record::read(&record) {
            Ok(record) => return run(record, to, outbox, inbox).await,
            Err(cause) => Done::Refused(cause),
        },
        Some(Order::Answer(_) | Order::Stop) | None => Done::crashed(),
    };
    outbox.send(&Report::Done(done));
}

fn client(connection: Connection) -> Client<Fetch, PageClock> {
    Client::new(connection, Fetch, PageClock, QUIRKS.with(Quirks::clone))
}

async fn run(record: Record, connection: Connection, outbox: Outbox, mut inbox: Inbox) {
    let (stop, stopped) = oneshot::channel::<()>();
    let world = Remote {
        client: client(connection),
        outbox,
        waiting: RefCell::default(),
        stopped: stopped.shared(),
    };
    let take_orders = async {
        let mut stop = Some(stop);
        while let Some(order) = inbox.next().await {
            match order {
                Order::Answer(done) => {
                    _ = world.waiting.borrow_mut().pop_front().map(|asker| asker.send(done))
                }
                _ => drop(stop.take()),
            }
        }
    };
    select(pin!(engine::run(record, &world)), pin!(take_orders)).await;
}

/// The engine's world. The model is called from here; for the rest it asks the page.
struct Remote {
    client: Client<Fetch, PageClock>,
    outbox: Outbox,
    /// Who is to get each of the page's answers, in order.
    waiting: RefCell<VecDeque<oneshot::Sender<Done>>>,
    stopped: Shared<oneshot::Receiver<()>>,
}

impl Remote {
    async fn ask(&self, report: Report) -> Done {
        let (sender, answer) = oneshot::channel();
        self.waiting.borrow_mut().push_back(sender);
        self.outbox.send(&report);
        answer.await.unwrap_or_else(|_| Done::crashed())
    }
}

impl Checker for Remote {
    async fn lint(&self, check: &Check) -> Option<Message> {
        self.ask(Report::Ask(Job::Lint(check.clone()))).await.complaint()
    }

    async fn check(&self, answer: &str, check: &Check, vars: &Vars) -> Verdict {
        let job =
            Job::Check { answer: answer.to_owned(), check: check.clone(), vars: vars.clone() };
        self.ask(Report::Ask(job)).await.verdict()
    }
}

impl Watcher for Remote {
    async fn event(&self, event: &Event) {
        self.ask(Report::Event(event.clone())).await;
    }

    fn progress(&self, progress: &Progress) {
        self.outbox.send(&Report::Progress(progress.clone()));
    }

    async fn stopped(&self) {
        _ = self.stopped.clone().await;
    }
}

impl World for Remote {
    fn model(&self) -> &impl Model {
        &self.client
    }

    fn default_model(&self) -> &str {
        &self.client.connection().model
    }

    fn checker(&self) -> &impl Checker {
        self
    }

    fn clock(&self) -> &impl Clock {
        &PageClock
    }

    fn watcher(&self) -> &impl Watcher {
        self
    }
}
