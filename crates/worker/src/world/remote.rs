//! The world that a run has in the engine's worker.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::pin::pin;

use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::{Either, Shared, select};
use reflexion_browser::PageClock;
use reflexion_browser::channel::{Inbox, Outbox};
use reflexion_core::Clock;
use reflexion_core::connection::Connection;
use reflexion_core::protocol::{Done, Job, Order, Report, Setting};
use reflexion_core::recipe::{Check, Language, Vars};
use reflexion_core::record::{Advice, Event, Note, Progress, Reply, Request, Verdict};
use reflexion_core::text::Message;
use reflexion_engine::openai::{Client, Quirks, Router};
use reflexion_engine::trials::{Checker, Model, Person, Watcher, World};

use super::fetch::Fetch;
use super::wikipedia;

thread_local! {
    static QUIRKS: Quirks = Quirks::default();
}

/// Every client of this worker shares what has been learnt of servers.
pub fn client(connection: Connection) -> Client<Fetch, PageClock> {
    Client::new(connection, Fetch, PageClock, QUIRKS.with(Quirks::clone))
}

/// Does `work` in a world that passes the page's answers on to it.
pub async fn remotely<T>(
    Setting { connections, notebook, attended, metered }: Setting,
    outbox: &Outbox,
    inbox: &mut Inbox,
    work: impl AsyncFnOnce(&Remote) -> T,
) -> Option<T> {
    let (stop, stopped) = oneshot::channel::<()>();
    let world = Remote {
        router: connections
            .map(|all| QUIRKS.with(|quirks| Router::new(all, |_| Fetch, PageClock, quirks))),
        notebook,
        attended,
        metered,
        outbox: outbox.clone(),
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
    match select(pin!(work(&world)), pin!(take_orders)).await {
        Either::Left((result, _)) => Some(result),
        Either::Right(_) => None,
    }
}

/// The engine's world. The model is called from here; for the rest it asks the page.
pub struct Remote {
    router: Option<Router<Fetch, PageClock>>,
    notebook: Vec<Note>,
    attended: bool,
    metered: bool,
    outbox: Outbox,
    /// Who is to get each of the page's answers, in order.
    waiting: RefCell<VecDeque<oneshot::Sender<Done>>>,
    stopped: Shared<oneshot::Receiver<()>>,
}

impl Remote {
    pub async fn ask(&self, report: Report) -> Done {
        let (sender, answer) = oneshot::channel();
        self.waiting.borrow_mut().push_back(sender);
        self.outbox.send(&report);
        answer.await.unwrap_or_else(|_| Done::crashed())
    }
}

impl Checker for Remote {
    async fn lint(&self, check: &Check) -> Option<Message> {
        self.ask(Report::Ask(Job::Rehearse(check.clone()))).await.complaint()
    }

    async fn check(&self, answer: &str, check: &Check, vars: &Vars) -> Verdict {
        let job =
            Job::Check { answer: answer.to_owned(), check: check.clone(), vars: vars.clone() };
        self.ask(Report::Ask(job)).await.verdict()
    }

    async fn usable_tests(&self, reply: &str, language: Language) -> Result<Vec<String>, Message> {
        match self.ask(Report::Ask(Job::UsableTests { language, reply: reply.to_owned() })).await {
            Done::Listed(tests) => Ok(tests),
            other => Err(other.refusal()),
        }
    }
}

impl Model for Remote {
    async fn complete(
        &self,
        request: &Request,
        progress: &dyn Fn(Progress),
        leave: &impl AsyncFn(),
    ) -> Result<Reply, Message> {
        let router = self.router.as_ref().ok_or_else(|| Message::new("run.not-connected"))?;
        let meter = async || {
            if self.metered {
                self.ask(Report::Leave).await;
            }
        };
        let again = async || {
            leave().await;
            meter().await;
        };
        meter().await;
        router.complete(request, progress, &again).await
    }

    fn server(&self, request: &Request) -> String {
        self.router.as_ref().map(|router| router.server(request)).unwrap_or_default()
    }

    fn without_secrets(&self, text: &str) -> String {
        self.router.as_ref().map_or_else(|| text.to_owned(), |router| router.without_secrets(text))
    }
}

impl Person for Remote {
    async fn answer(&self) -> Advice {
        match self.ask(Report::Listen).await {
            Done::Said(advice) => advice,
            _ => Advice::default(),
        }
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
        self
    }

    fn default_model(&self) -> &str {
        self.router.as_ref().map_or("", |router| &router.connections().default.model)
    }

    fn connection(&self, named: Option<&str>) -> Option<String> {
        self.router.as_ref()?.connections().name_for(named)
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

    fn person(&self) -> Option<&impl Person> {
        self.attended.then_some(self)
    }

    fn notebook(&self) -> &[Note] {
        &self.notebook
    }

    async fn wikipedia(&self, url: &str) -> Result<String, Message> {
        wikipedia::get(url).await
    }
}
