//! The page's side of the engine's worker, for the views and for `window.reflexion` alike.

use std::cell::RefCell;
use std::pin::pin;
use std::rc::Rc;

use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::{LocalBoxFuture, Shared, select};

use super::channel::{Inbox, Outbox};
use super::jobs;
use super::thread::Thread;
use crate::openai::{Connection, Diagnosis};
use crate::protocol::{Done, Order, Report};
use crate::recipe::json;
use crate::record::{Progress, Record};
use crate::text::Message;

/// Follows a run.
pub trait Audience {
    /// `record` has one more event. The engine waits for this.
    fn grown<'a>(&'a self, record: &'a Record) -> LocalBoxFuture<'a, ()>;
    fn progress(&self, progress: &Progress);
}

type Starting = Shared<LocalBoxFuture<'static, Result<Rc<Thread>, Message>>>;

thread_local! {
    static ENGINE: RefCell<Option<Starting>> = RefCell::default();
}

/// One worker serves every run and every call, so that all share what it has learnt of a server.
async fn engine() -> Result<Rc<Thread>, Message> {
    let starting = ENGINE.with_borrow_mut(|slot| {
        let is_lost =
            |started: &Result<Rc<Thread>, _>| started.as_ref().ok().is_none_or(|t| t.has_crashed());
        slot.take_if(|starting| starting.peek().is_some_and(is_lost));
        let start = || Thread::start().map(|thread| thread.map(Rc::new)).boxed_local().shared();
        slot.get_or_insert_with(start).clone()
    });
    starting.await
}

/// Starts the download, for when the engine is about to be wanted.
pub fn warm_up() {
    wasm_bindgen_futures::spawn_local(engine().map(drop));
}

pub async fn list_models(connection: Connection) -> Result<Vec<String>, Message> {
    match ask(Order::ListModels(connection)).await? {
        Done::Listed(models) => Ok(models),
        other => Err(other.refusal()),
    }
}

pub async fn test_connection(connection: Connection) -> Result<Diagnosis, Message> {
    match ask(Order::TestConnection(connection)).await? {
        Done::Tested(diagnosis) => Ok(diagnosis),
        other => Err(other.refusal()),
    }
}

async fn ask(order: Order) -> Result<Done, Message> {
    let thread = engine().await?;
    let (outbox, mut inbox) = thread.connect();
    outbox.send(&order);
    match thread.unless_crashed(inbox.next()).await {
        Some(Some(Report::Done(done))) => Ok(done),
        _ => Err(Message::new("worker.engine-crashed")),
    }
}

/// Runs `record` to its end, which comes early if something is sent on `stop`.
/// An `Err` means that the engine itself was lost; the events so far stand.
pub async fn run(
    record: Record,
    connection: Connection,
    audience: Option<&dyn Audience>,
    stop: oneshot::Receiver<()>,
) -> Result<Record, Message> {
    let thread = engine().await?;
    let (outbox, inbox) = thread.connect();
    outbox.send(&Order::Run(json::write(&record), connection));
    let pass_on_stop = async {
        if stop.await.is_ok() {
            outbox.send(&Order::Stop);
        }
        std::future::pending().await
    };
    let served = thread.unless_crashed(serve(record, &outbox, inbox, audience));
    let (ended, _) = select(pin!(served), pin!(pass_on_stop)).await.factor_first();
    ended.unwrap_or_else(|| Err(Message::new("worker.engine-crashed")))
}

async fn serve(
    mut record: Record,
    outbox: &Outbox,
    mut inbox: Inbox,
    audience: Option<&dyn Audience>,
) -> Result<Record, Message> {
    while !record.is_finished() {
        match inbox.next().await.unwrap_or_else(|| Report::Done(Done::crashed())) {
            Report::Progress(progress) => {
                _ = audience.inspect(|audience| audience.progress(&progress))
            }
            Report::Ask(job) => outbox.send(&Order::Answer(jobs::submit(job).await)),
            Report::Event(event) => {
                record.events.push(event);
                if let Some(audience) = audience {
                    audience.grown(&record).await;
                }
                outbox.send(&Order::Answer(Done::Fine));
            }
            Report::Done(done) => return Err(done.refusal()),
        }
    }
    Ok(record)
}
