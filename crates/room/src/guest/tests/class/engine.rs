//! The real engine on one of the host's jobs, a step at a time, with a model that keeps a ledger.

use std::cell::{Cell, RefCell};
use std::future::{pending, poll_fn};
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use super::KEY;
use crate::host::{Order, Report};
use crate::real_checks::RealChecks;
use reflexion_core::Clock;
use reflexion_core::record::{Event, Note, Progress, Record, Reply, Request};
use reflexion_core::text::Message;
use reflexion_engine::trials::scripted::Scripted;
use reflexion_engine::trials::{self, Checker, Model, Person, Watcher, World};

/// A request, by the entry that it is for and the step of its run.
pub type Call = (String, String);
pub type Ledger = Rc<RefCell<Vec<Call>>>;

pub struct Job {
    world: Rc<Remote>,
    work: Option<Pin<Box<dyn Future<Output = Record>>>>,
}

struct Remote {
    /// The prompt, which is the entry.
    entry: String,
    /// The step of the latest event.
    step: RefCell<String>,
    ledger: Ledger,
    /// A request that is paid for, and whose reply the host has not yet saved.
    at_risk: Cell<bool>,
    report: RefCell<Option<Report>>,
    is_answered: Cell<bool>,
    /// For the clock and Stop.
    rest: Scripted,
}

impl Job {
    pub fn new(record: Record, ledger: Ledger) -> Self {
        let entry = record.header.recipe.prompt.clone();
        let step = record.events.last().map(|last| last.path.to_string()).unwrap_or_default();
        let (at_risk, report, is_answered, rest) = Default::default();
        let world = Rc::new(Remote {
            entry,
            step: step.into(),
            ledger,
            at_risk,
            report,
            is_answered,
            rest,
        });
        let own = world.clone();
        Self { world, work: Some(Box::pin(async move { trials::run(record, &*own).await })) }
    }

    /// Works up to the next report, unless it is waiting for an order.
    pub fn step(&mut self) -> Option<Report> {
        let context = &mut Context::from_waker(Waker::noop());
        self.work.take_if(|work| work.as_mut().poll(context).is_ready());
        self.world.report.take()
    }

    pub fn obey(&self, order: Order) {
        self.world.rest.stop.set(order == Order::Stop);
        self.world.is_answered.set(true);
        self.world.at_risk.set(false);
    }

    pub fn is_done(&self) -> bool {
        self.work.is_none()
    }

    /// The request whose reply is lost if the job ends here.
    pub fn at_risk(&self) -> Option<Call> {
        self.world.at_risk.get().then(|| self.world.call())
    }
}

impl Remote {
    fn call(&self) -> Call {
        (self.entry.clone(), self.step.borrow().clone())
    }

    async fn ask(&self, report: Report) {
        self.report.replace(Some(report));
        poll_fn(|_| if self.is_answered.take() { Poll::Ready(()) } else { Poll::Pending }).await;
    }

    async fn reported(&self) {
        poll_fn(|_| if self.report.borrow().is_none() { Poll::Ready(()) } else { Poll::Pending })
            .await;
    }
}

impl Model for Remote {
    /// It fails the first trial. Then it passes, and solves the task if the entry says please.
    async fn complete(
        &self,
        _: &Request,
        progress: &dyn Fn(Progress),
        _: &impl AsyncFn(),
    ) -> Result<Reply, Message> {
        self.ask(Report::Leave).await;
        if self.rest.stop.get() {
            return pending().await;
        }
        self.ledger.borrow_mut().push(self.call());
        self.at_risk.set(true);
        for more in ["Well, ", &KEY[..9], &KEY[9..], " then."] {
            progress(Progress::Text(more.into()));
            self.reported().await;
        }
        let text = match self.step.borrow().starts_with("trial/1") {
            true => "No.",
            false if self.entry.contains("please") => "Yes, gladly.",
            false => "Yes.",
        };
        Ok(Reply { text: text.into(), ..Reply::default() })
    }
}

impl Watcher for Remote {
    async fn event(&self, event: &Event) {
        self.step.replace(event.path.to_string());
        self.ask(Report::Event(event.clone())).await;
    }

    fn progress(&self, progress: &Progress) {
        self.report.replace(Some(Report::Progress(progress.clone())));
    }

    async fn stopped(&self) {
        self.rest.stopped().await;
    }
}

impl World for Remote {
    fn model(&self) -> &impl Model {
        self
    }
    fn default_model(&self) -> &str {
        "small"
    }
    fn checker(&self) -> &impl Checker {
        &RealChecks
    }
    fn clock(&self) -> &impl Clock {
        &self.rest
    }
    fn watcher(&self) -> &impl Watcher {
        self
    }
    fn person(&self) -> Option<&impl Person> {
        None::<&Scripted>
    }
    fn notebook(&self) -> &[Note] {
        &[]
    }
    async fn wikipedia(&self, url: &str) -> Result<String, Message> {
        self.rest.wikipedia(url).await
    }
}
