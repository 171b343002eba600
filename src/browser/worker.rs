//! The page's side of the worker: one job at a time, each with a deadline that starts when it does.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::pin::pin;

use futures::StreamExt;
use futures::channel::{mpsc, oneshot};
use futures::future::{Either, select};
use serde_json::Value;
use wasm_bindgen::prelude::*;
use web_sys::{MessageEvent, WorkerOptions, WorkerType};

use super::page::{PageClock, window};
use crate::engine::{Checker, Clock};
use crate::files::yaml;
use crate::jobs::{Done, Job};
use crate::recipe::{Check, json};
use crate::record::Verdict;
use crate::text::Message;

/// For the download, on poor Wi-Fi.
const START_SECONDS: u32 = 120;

#[derive(Default)]
struct Queue {
    jobs: VecDeque<(Job, oneshot::Sender<Done>)>,
    idle: Option<Thread>,
    draining: bool,
}

thread_local! {
    static QUEUE: RefCell<Queue> = RefCell::default();
}

pub struct WorkerChecker;

impl Checker for WorkerChecker {
    async fn lint(&self, check: &Check) -> Option<Message> {
        match submit(Job::Lint(check.clone())).await {
            Done::Linted => None,
            other => Some(refusal(other)),
        }
    }

    async fn check(&self, answer: &str, check: &Check) -> Verdict {
        match submit(Job::Check { answer: answer.to_owned(), check: check.clone() }).await {
            Done::Checked(verdict) => verdict,
            other => Verdict::error(refusal(other)),
        }
    }
}

/// Reads YAML or JSON.
pub async fn read_yaml(text: String) -> Result<yaml::Document, Message> {
    match submit(Job::ReadYaml(text)).await {
        Done::YamlRead(document) => Ok(document),
        other => Err(refusal(other)),
    }
}

pub async fn write_yaml(value: Value) -> Result<String, Message> {
    match submit(Job::WriteYaml(value)).await {
        Done::YamlWritten(text) => Ok(text),
        other => Err(refusal(other)),
    }
}

/// Whether `message` is about the worker, and not about what it was given.
pub fn is_unavailable(message: &Message) -> bool {
    message.code == "worker.unavailable"
}

fn refusal(done: Done) -> Message {
    match done {
        Done::Refused(message) => message,
        _ => Message::new("worker.crashed"),
    }
}

async fn submit(job: Job) -> Done {
    let (sender, receiver) = oneshot::channel();
    QUEUE.with_borrow_mut(|queue| {
        queue.jobs.push_back((job, sender));
        if !std::mem::replace(&mut queue.draining, true) {
            wasm_bindgen_futures::spawn_local(drain());
        }
    });
    receiver.await.unwrap_or_else(|_| Done::Refused(Message::new("worker.crashed")))
}

async fn drain() {
    let mut thread = QUEUE.with_borrow_mut(|queue| queue.idle.take());
    while let Some((job, asker)) = QUEUE.with_borrow_mut(|queue| queue.jobs.pop_front()) {
        if !asker.is_canceled() {
            let done = perform(&mut thread, &job).await.unwrap_or_else(Done::Refused);
            _ = asker.send(done);
        }
    }
    QUEUE.with_borrow_mut(|queue| (queue.idle, queue.draining) = (thread, false));
}

/// A thread that fails is dropped, which ends it; the next job starts another.
async fn perform(slot: &mut Option<Thread>, job: &Job) -> Result<Done, Message> {
    let mut thread = match slot.take() {
        Some(thread) => thread,
        None => Thread::start().await.ok_or_else(|| Message::new("worker.unavailable"))?,
    };
    _ = thread.worker.post_message(&json::write(job).into());
    let reply = thread.next_message(job.deadline_seconds()).await?;
    *slot = Some(thread);
    json::parse_stored(&reply)
}

struct Thread {
    worker: web_sys::Worker,
    /// `None` stands for an error event.
    messages: mpsc::UnboundedReceiver<Option<String>>,
    _listener: Closure<dyn Fn(web_sys::Event)>,
}

impl Thread {
    async fn start() -> Option<Self> {
        let script = window().document()?.query_selector("script[data-wasm]").ok()??;
        let url = format!("worker-boot.js?{}", script.get_attribute("data-wasm")?.replace('/', ""));
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let worker = web_sys::Worker::new_with_options(&url, &options).ok()?;

        let (sender, messages) = mpsc::unbounded();
        let listener = Closure::<dyn Fn(_)>::new(move |event: web_sys::Event| {
            // An error is reported as the job's result, and need not also be the page's.
            event.prevent_default();
            _ = sender
                .unbounded_send(event.dyn_ref::<MessageEvent>().and_then(|m| m.data().as_string()));
        });
        worker.set_onmessage(Some(listener.as_ref().unchecked_ref()));
        worker.set_onerror(Some(listener.as_ref().unchecked_ref()));
        let mut thread = Self { worker, messages, _listener: listener };
        thread.next_message(START_SECONDS).await.ok().map(|_| thread)
    }

    async fn next_message(&mut self, seconds: u32) -> Result<String, Message> {
        match select(self.messages.next(), pin!(PageClock.sleep(seconds * 1000))).await {
            Either::Left((message, _)) => {
                message.flatten().ok_or_else(|| Message::new("worker.crashed"))
            }
            Either::Right(_) => Err(Message::new("worker.timeout").with("seconds", seconds)),
        }
    }
}

impl Drop for Thread {
    fn drop(&mut self) {
        self.worker.set_onmessage(None);
        self.worker.set_onerror(None);
        self.worker.terminate();
    }
}
