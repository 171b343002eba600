//! The real engine and the real checks, held at each event and each request as the page holds them.

use std::cell::{Cell, RefCell};
use std::future::{pending, poll_fn};
use std::rc::Rc;
use std::task::Poll;

use futures::FutureExt;
use futures::future::LocalBoxFuture;

use crate::host::Report;
use crate::real_checks::RealChecks;
use reflexion_core::Clock;
use reflexion_core::record::{Advice, Event, Note, Progress, Record, Reply, Request, Usage, Wait};
use reflexion_core::text::Message;
use reflexion_engine::trials::{self, Checker, Model, Person, Watcher, World};

pub const TOKENS: u32 = 10;
/// How many requests a call makes before it gives up on a server's error.
pub const TRIES: usize = 4;

pub type Answer = Box<dyn Fn(&str) -> Result<String, Message>>;

pub struct Server {
    pub answer: RefCell<Answer>,
    /// The text of each request.
    pub requests: RefCell<Vec<String>>,
    /// It takes requests and streams a little, but ends no reply.
    pub is_slow: Cell<bool>,
}

pub struct Link {
    server: Rc<Server>,
    advice: Advice,
    pub said: RefCell<Vec<Report>>,
    pub may_go_on: Cell<bool>,
    pub is_stopped: Cell<bool>,
}

pub struct Engine {
    pub link: Rc<Link>,
    work: LocalBoxFuture<'static, ()>,
}

impl Engine {
    pub fn start(run: Record, advice: Advice, server: Rc<Server>) -> Self {
        let (said, may_go_on, is_stopped) = Default::default();
        let link = Rc::new(Link { server, advice, said, may_go_on, is_stopped });
        let world = link.clone();
        Self { link, work: async move { drop(trials::run(run, &*world).await) }.boxed_local() }
    }

    /// Works until it has to wait. Gives whether it has more to do.
    pub fn work(&mut self) -> bool {
        (&mut self.work).now_or_never().is_none()
    }
}

async fn until(is_so: impl Fn() -> bool) {
    poll_fn(|_| if is_so() { Poll::Ready(()) } else { Poll::Pending }).await;
}

impl Link {
    async fn ask(&self, report: Report) {
        self.said.borrow_mut().push(report);
        until(|| self.may_go_on.take()).await;
    }
}

impl Model for Link {
    async fn complete(
        &self,
        request: &Request,
        progress: &dyn Fn(Progress),
        _: &impl AsyncFn(),
    ) -> Result<Reply, Message> {
        let text = Vec::from_iter(request.messages.iter().map(|it| &*it.content)).join("\n");
        let mut tries = 0;
        loop {
            self.ask(Report::Leave).await;
            self.server.requests.borrow_mut().push(text.clone());
            tries += 1;
            if self.server.is_slow.get() {
                progress(Progress::Text("Let me".into()));
                until(|| !self.server.is_slow.get()).await;
            }
            match self.server.answer.borrow()(&text) {
                Err(cause) if cause.says("client.server-error") && tries < TRIES => {
                    progress(Progress::Waiting(Wait { seconds: 1, retry: 1, retries: 3, cause }));
                }
                answer => {
                    let usage = Some(Usage { total: TOKENS, ..Usage::default() });
                    return answer.map(|text| Reply { text, usage, ..Reply::default() });
                }
            }
        }
    }
}

impl Person for Link {
    async fn answer(&self) -> Advice {
        self.advice.clone()
    }
}

impl Clock for Link {
    fn now(&self) -> f64 {
        0.0
    }

    async fn sleep(&self, _: u32) {
        pending().await
    }
}

impl Watcher for Link {
    async fn event(&self, event: &Event) {
        self.ask(Report::Event(event.clone())).await;
    }

    fn progress(&self, progress: &Progress) {
        self.said.borrow_mut().push(Report::Progress(progress.clone()));
    }

    async fn stopped(&self) {
        until(|| self.is_stopped.get()).await;
    }
}

impl World for Link {
    fn model(&self) -> &impl Model {
        self
    }
    fn default_model(&self) -> &str {
        "base"
    }
    fn checker(&self) -> &impl Checker {
        &RealChecks
    }
    fn clock(&self) -> &impl Clock {
        self
    }
    fn watcher(&self) -> &impl Watcher {
        self
    }
    fn person(&self) -> Option<&impl Person> {
        Some(self)
    }
    fn notebook(&self) -> &[Note] {
        &[]
    }
    async fn wikipedia(&self, _: &str) -> Result<String, Message> {
        Err(Message::new("no network"))
    }
}
