//! One order to the engine's worker, and all that passes between the two until it is done.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::pin::pin;
use std::rc::Rc;

use futures::FutureExt;
use futures::future::{Either, LocalBoxFuture, Shared, select};
use reflexion_browser::channel::{Inbox, Outbox};
use reflexion_core::protocol::{Done, Order, Report};
use reflexion_core::text::Message;
use web_sys::Blob;

use super::jobs;
use super::thread::Thread;

type Starting = Shared<LocalBoxFuture<'static, Result<Rc<Thread>, Message>>>;

thread_local! {
    static ENGINE: RefCell<Option<Starting>> = RefCell::default();
}

/// One worker serves every run and every call, so that all share what it has learnt of a server.
pub async fn engine() -> Result<Rc<Thread>, Message> {
    let starting = ENGINE.with_borrow_mut(|slot| {
        let is_lost =
            |started: &Result<Rc<Thread>, _>| started.as_ref().ok().is_none_or(|t| t.has_crashed());
        slot.take_if(|starting| starting.peek().is_some_and(is_lost));
        let start =
            || Thread::start("worker").map(|thread| thread.map(Rc::new)).boxed_local().shared();
        slot.get_or_insert_with(start).clone()
    });
    starting.await
}

/// The result of an order that nobody follows.
pub async fn ask(order: Order) -> Result<Done, Message> {
    Conversation::open(&order).await?.result().await
}

/// An `Err` from any of its methods means that the worker is lost.
pub struct Conversation {
    thread: Rc<Thread>,
    pub outbox: Outbox,
    inbox: Inbox,
    /// What the worker said while the page was working on an answer.
    early: VecDeque<Report>,
}

impl Conversation {
    pub async fn open(order: &Order) -> Result<Self, Message> {
        let thread = engine().await?;
        let (outbox, inbox) = thread.connect();
        outbox.send(order);
        Ok(Self { thread, outbox, inbox, early: VecDeque::new() })
    }

    pub async fn next(&mut self) -> Result<Report, Message> {
        match self.early.pop_front() {
            Some(report) => Ok(report),
            None => self.hear().await,
        }
    }

    /// Does the least that lets the worker go on after `report`: above all, the checks it asks for.
    pub async fn serve(&mut self, report: Report) -> Result<(), Message> {
        match report {
            Report::Ask(job) => self.answer_with(jobs::submit(job).boxed_local()).await?,
            Report::Event(_) | Report::Improving(_) | Report::Listen | Report::Leave => {
                self.answer(Done::Fine);
            }
            Report::Progress(_) | Report::Done(_) => {}
        }
        Ok(())
    }

    /// Serves the worker until it is done.
    pub async fn result(&mut self) -> Result<Done, Message> {
        loop {
            match self.next().await? {
                Report::Done(done) => return Ok(done),
                report => self.serve(report).await?,
            }
        }
    }

    /// The file that follows the result.
    pub async fn attachment(&mut self) -> Option<Blob> {
        self.inbox.attachment().await
    }

    /// Answers the oldest report that waits for an answer.
    pub fn answer(&self, done: Done) {
        self.outbox.send(&Order::Answer(done));
    }

    /// The same with the result of `work`, which is dropped if the worker no longer wants it: code
    /// may run for long, and a person may never reply.
    pub async fn answer_with(&mut self, mut work: LocalBoxFuture<'_, Done>) -> Result<(), Message> {
        let done = loop {
            let report = match select(&mut work, pin!(self.hear())).await {
                Either::Left((done, _)) => break done,
                Either::Right((report, _)) => report?,
            };
            // The runs of an experiment ask side by side. A worker that moves on has been stopped.
            if matches!(report, Report::Ask(_) | Report::Progress(_)) {
                self.early.push_back(report);
            } else {
                self.early.push_front(report);
                break Done::Fine;
            }
        };
        self.answer(done);
        Ok(())
    }

    async fn hear(&mut self) -> Result<Report, Message> {
        let report = self.thread.unless_crashed(self.inbox.next()).await.flatten();
        report.ok_or_else(|| Message::new("worker.engine-crashed"))
    }
}
