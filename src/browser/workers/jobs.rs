//! The queue of checks and YAML jobs: one at a time, each with a deadline that starts when it does.

use futures::StreamExt;
use futures::channel::{mpsc, oneshot};
use reflexion_browser::within;
use reflexion_core::protocol::{Done, Job, Order, Report};
use reflexion_core::recipe::{Check, Document, Vars};
use reflexion_core::record::Verdict;
use reflexion_core::text::Message;
use serde_json::Value;

use super::sandbox;
use super::thread::Thread;
use crate::later::later;

/// A job, and who waits for it.
type Entry = (Job, oneshot::Sender<Done>);

/// A worker that is not optimised is about this many times as slow.
const SLACK: u32 = if cfg!(release) { 1 } else { 10 };

thread_local! {
    static QUEUE: mpsc::UnboundedSender<Entry> = {
        let (queue, entries) = mpsc::unbounded();
        wasm_bindgen_futures::spawn_local(work_through(entries));
        queue
    };
}

/// Why `check` cannot be run on any answer, if it cannot.
pub async fn lint(check: Check) -> Option<Message> {
    submit(Job::Lint(check)).await.complaint()
}

pub async fn check(answer: String, check: Check, vars: Vars) -> Verdict {
    submit(Job::Check { answer, check, vars }).await.verdict()
}

/// What a template with tags comes to.
pub async fn fill(template: String, vars: Vars) -> Result<String, Message> {
    match submit(Job::Fill(template, vars)).await {
        Done::Text(text) => Ok(text),
        other => Err(other.refusal()),
    }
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
    matches!(&*message.code, "worker.unavailable" | "later.unreachable" | "offline.outdated")
}

/// Code runs between two turns in the queue, so that other jobs do not wait for it. Dropping the
/// future cancels the job.
pub async fn submit(job: Job) -> Done {
    later!(async carry_out(job: Job) -> Done).await.unwrap_or_else(Done::Refused)
}

async fn carry_out(job: Job) -> Done {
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
    QUEUE.with(|queue| _ = queue.unbounded_send((job, sender)));
    receiver.await.unwrap_or_else(|_| Done::crashed())
}

async fn work_through(mut entries: mpsc::UnboundedReceiver<Entry>) {
    let mut thread = None;
    while let Some((job, asker)) = entries.next().await {
        if !asker.is_canceled() {
            _ = asker.send(perform(&mut thread, job).await.unwrap_or_else(Done::Refused));
        }
    }
}

/// A thread that is late or crashes is dropped, which ends it; the next job starts another.
async fn perform(slot: &mut Option<Thread>, job: Job) -> Result<Done, Message> {
    let thread = match slot.take() {
        Some(thread) => thread,
        None => Thread::start("worker").await?,
    };
    let (seconds, (outbox, mut inbox)) = (job.deadline_seconds() * SLACK, thread.connect());
    outbox.send(&Order::Job(job));
    let done = match within(seconds * 1000, thread.unless_crashed(inbox.next())).await {
        Some(Some(Some(Report::Done(done)))) => done,
        Some(_) => return Err(Message::new("worker.crashed")),
        None => return Err(Message::new("worker.timeout").with("seconds", seconds)),
    };
    *slot = Some(thread);
    Ok(done)
}
