//! The page's side of the engine's worker, for the views and for `window.reflexion` alike.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::pin::pin;
use std::rc::Rc;

use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::{Either, LocalBoxFuture, Shared, select};
use web_sys::Blob;

use super::thread::Thread;
use super::{jobs, notebook, sandbox};
use reflexion_browser::channel::{Inbox, Outbox};
use reflexion_core::connection::{Connection, Diagnosis};
use reflexion_core::protocol::{Done, Order, Report, Setting};
use reflexion_core::recipe::{Check, Recipe, json};
use reflexion_core::record::{Advice, Progress, Record, Verdict};
use reflexion_core::text::Message;

/// Follows a run.
pub trait Audience {
    /// `record` has one more event. The engine waits for this.
    fn grown<'a>(&'a self, record: &'a Record) -> LocalBoxFuture<'a, ()>;
    fn progress(&self, progress: &Progress);
    /// The person's answer to the question that the record ends on. Dropping it withdraws the question.
    fn listen(&self) -> LocalBoxFuture<'_, Advice>;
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
        let start =
            || Thread::start("worker").map(|thread| thread.map(Rc::new)).boxed_local().shared();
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

/// An `llm-rubric` check of `answer`, with the task and the judge of a resolved `recipe`.
pub async fn judge(
    recipe: Recipe,
    answer: String,
    check: Check,
    connection: Connection,
) -> Verdict {
    let setting = Setting { connection: Some(connection), ..Setting::default() };
    let order = Order::Judge(Box::new(recipe), answer, check, setting);
    ask(order).await.unwrap_or_else(Done::Refused).verdict()
}

async fn ask(order: Order) -> Result<Done, Message> {
    Ok(converse(order, None).await?.0)
}

/// Sends `order` and its `file`, and does the worker's checks until it is done.
pub(super) async fn converse(order: Order, file: Option<&Blob>) -> Result<(Done, Inbox), Message> {
    let thread = engine().await?;
    let (outbox, mut inbox) = thread.connect();
    outbox.send(&order);
    file.inspect(|file| outbox.attach(file));
    let mut early = VecDeque::new();
    loop {
        let report = match early.pop_front() {
            Some(report) => report,
            None => thread.unless_crashed(inbox.next()).await.flatten(),
        };
        match report {
            Some(Report::Done(done)) => return Ok((done, inbox)),
            Some(Report::Progress(_)) => {}
            Some(Report::Ask(job)) => {
                // Code may run for long, and a worker that has been stopped no longer wants it to.
                let mut work = pin!(jobs::submit(job));
                loop {
                    match select(work.as_mut(), pin!(inbox.next())).await {
                        Either::Left((done, _)) => break outbox.send(&Order::Answer(done)),
                        Either::Right((last @ Some(Report::Done(_)), _)) => {
                            break early.push_front(last);
                        }
                        Either::Right((report, _)) => early.push_back(report),
                    }
                }
            }
            Some(_) => outbox.send(&Order::Answer(Done::Fine)),
            None => return Err(Message::new("worker.engine-crashed")),
        }
    }
}

/// Runs `record` to its end, which comes early if something is sent on `stop`.
/// An `Err` means that the engine itself was lost; the events so far stand.
pub async fn run(
    record: Record,
    connection: Option<Connection>,
    audience: Option<&dyn Audience>,
    stop: oneshot::Receiver<()>,
) -> Result<Record, Message> {
    let recipe = &record.header.recipe;
    // The download goes on while the model writes.
    let languages = recipe.checks_of(0).filter_map(|check| check.kind.language());
    languages.chain(recipe.self_tests).for_each(sandbox::warm);
    let notebook = if recipe.uses_notebook() { notebook::notes().await } else { Vec::new() };
    let setting = Setting { connection, notebook, attended: audience.is_some() };

    let thread = engine().await?;
    let (outbox, inbox) = thread.connect();
    outbox.send(&Order::Run(json::write(&record), setting));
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
    let mut early = None;
    while !record.is_finished() {
        let report = match early.take() {
            Some(report) => report,
            None => inbox.next().await,
        };
        let work = match report.unwrap_or_else(|| Report::Done(Done::crashed())) {
            Report::Progress(progress) => {
                audience.inspect(|audience| audience.progress(&progress));
                continue;
            }
            Report::Event(event) => {
                record.events.push(event);
                notebook::learn_from(&record).await;
                if let Some(audience) = audience {
                    audience.grown(&record).await;
                }
                outbox.send(&Order::Answer(Done::Fine));
                continue;
            }
            Report::Ask(job) => jobs::submit(job).boxed_local(),
            Report::Listen => match audience {
                Some(audience) => audience.listen().map(Done::Said).boxed_local(),
                None => return Err(Message::new("run.no-person")),
            },
            Report::Done(done) => return Err(done.refusal()),
        };
        // An engine that speaks while it waits has been stopped, and no longer wants the result.
        let done = match select(work, pin!(inbox.next())).await {
            Either::Left((done, _)) => done,
            Either::Right((report, _)) => {
                early = Some(report);
                Done::Fine
            }
        };
        outbox.send(&Order::Answer(done));
    }
    Ok(record)
}
