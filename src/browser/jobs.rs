//! The queue of checks and YAML jobs: one at a time, each with a deadline that starts when it does.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::pin::pin;

use futures::channel::oneshot;
use futures::future::{Either, select};
use serde_json::Value;

use super::sandbox;
use super::thread::Thread;
use reflexion_browser::page::PageClock;
use reflexion_core::Clock;
use reflexion_core::protocol::{Done, Job, Order, Report};
use reflexion_core::recipe::{Check, Document, Vars};
use reflexion_core::record::Verdict;
use reflexion_core::text::Message;

#[derive(Default)]
struct Queue {
    jobs: VecDeque<(Job, oneshot::Sender<Done>)>,
    idle: Option<Thread>,
    draining: bool,
}

thread_local! {
    static QUEUE: RefCell<Queue> = RefCell::default();
}

/// Why `check` cannot be run on any answer, if it cannot.
pub async fn lint(check: Check) -> Option<Message> {
    submit(Job::Lint(check)).await.complaint()
}

pub async fn check(answer: String, check: Check, vars: Vars) -> Verdict {
    submit(Job::Check { answer, check, vars }).await.verdict()
}

/// Reads YAML or JSON.
pub async fn read_yaml(text: String) -> Result<Document, Message> {
    match submit(Job::ReadYaml(text)).await {
        Done::YamlRead(document) => Ok(document),
        other => Err(other.refusal()),
    }
}

/// It keeps the comments and the layout of `source`, an earlier YAML of the same recipe.
pub async fn write_yaml(value: Value, source: Option<&str>) -> Result<String, Message> {
    // A source that is too much for the worker must not keep the recipe from being exported.
    if let Some(source) = source
        && let Done::YamlWritten(text) =
            submit(Job::RewriteYaml(source.to_owned(), value.clone())).await
    {
        return Ok(text);
    }
    match submit(Job::WriteYaml(value)).await {
        Done::YamlWritten(text) => Ok(text),
        other => Err(other.refusal()),
    }
}

/// Whether `message` is about the worker, and not about what it was given.
pub fn is_unavailable(message: &Message) -> bool {
    matches!(&*message.code, "worker.unavailable" | "offline.outdated")
}

/// Code runs between two turns in the queue, so that other jobs do not wait for it. Dropping the
/// future cancels the job.
pub(super) async fn submit(job: Job) -> Done {
    match enqueue(job).await {
        Done::Deferred(errand) => match sandbox::run(errand.language, &errand.order).await {
            Ok(report) => enqueue(Job::Conclude { memo: errand.memo, report }).await,
            Err(cause) => Done::Refused(cause),
        },
        done => done,
    }
}

async fn enqueue(job: Job) -> Done {
    let (sender, receiver) = oneshot::channel();
    QUEUE.with_borrow_mut(|queue| {
        queue.jobs.push_back((job, sender));
        if !std::mem::replace(&mut queue.draining, true) {
            wasm_bindgen_futures::spawn_local(drain());
        }
    });
    receiver.await.unwrap_or_else(|_| Done::crashed())
}

async fn drain() {
    let mut thread = QUEUE.with_borrow_mut(|queue| queue.idle.take());
    while let Some((job, asker)) = QUEUE.with_borrow_mut(|queue| queue.jobs.pop_front()) {
        if !asker.is_canceled() {
            _ = asker.send(perform(&mut thread, job).await.unwrap_or_else(Done::Refused));
        }
    }
    QUEUE.with_borrow_mut(|queue| (queue.idle, queue.draining) = (thread, false));
}

/// A thread that is late or crashes is dropped, which ends it; the next job starts another.
async fn perform(slot: &mut Option<Thread>, job: Job) -> Result<Done, Message> {
    let thread = match slot.take() {
        Some(thread) => thread,
        None => Thread::start("worker").await?,
    };
    let (seconds, (outbox, mut inbox)) = (job.deadline_seconds(), thread.connect());
    outbox.send(&Order::Job(job));
    let done = match select(
        pin!(thread.unless_crashed(inbox.next())),
        pin!(PageClock.sleep(seconds * 1000)),
    )
    .await
    {
        Either::Left((Some(Some(Report::Done(done))), _)) => done,
        Either::Left(_) => return Err(Message::new("worker.crashed")),
        Either::Right(_) => return Err(Message::new("worker.timeout").with("seconds", seconds)),
    };
    *slot = Some(thread);
    Ok(done)
}
