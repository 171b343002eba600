//! Reading the files that people bring, in a worker binary of its own: its parsers and tables of
//! encodings are large, and most visits need none of them.

use std::cell::RefCell;

use reflexion_browser::{blobs, within};
use reflexion_core::brought::Brought;
use reflexion_core::cases::{Choices, Reading};
use reflexion_core::code::{Code, Format};
use reflexion_core::connection::Preset;
use reflexion_core::file::Request;
use reflexion_core::paper::Log;
use reflexion_core::text::Message;
use serde::de::DeserializeOwned;
use serde_json::Value;
use web_sys::{Blob, File};

use super::thread::Thread;
use crate::browser::page;
use crate::browser::storage::connections;

const DEADLINE_SECONDS: u32 = 120;
/// A worker never gives memory back, so one that has read a larger file is ended.
const SMALL_BYTES: f64 = 2e6;

thread_local! {
    static IDLE: RefCell<Option<Thread>> = RefCell::default();
}

/// A file of cases.
pub async fn read(file: &Blob, name: &str, choices: &Choices) -> Result<Reading, Message> {
    let choices = Box::new(Choices { country: page::country(), ..choices.clone() });
    let too_much = Message::new("cases-in.gave-up").with("seconds", DEADLINE_SECONDS);
    ask(Request::Cases { name: name.to_owned(), choices }, &[file]).await?.ok_or(too_much)?
}

/// The text of a recipe, a run, a hand-in or a document.
pub async fn text(file: &Blob) -> Result<String, Message> {
    ask(Request::Text, &[file]).await?.ok_or_else(|| Message::new("import.unreadable"))?
}

/// A log of the paper's authors.
pub async fn log(file: &Blob) -> Result<Log, Message> {
    ask(Request::Log, &[file]).await?.ok_or_else(|| Message::new("import.unreadable"))?
}

/// A recipe of what the first of `files` holds, which may refer to the others.
pub async fn recipe(files: &[File]) -> Result<Brought, Message> {
    let request = Request::Recipe { names: files.iter().map(File::name).collect() };
    let blobs: Vec<&Blob> = files.iter().map(|file| &**file).collect();
    ask(request, &blobs).await?.ok_or_else(|| Message::new("import.unreadable"))?
}

/// A recipe as code, for `model` or else the one that is connected. Of the connection, only the name
/// of its model goes into that.
pub async fn code(
    document: &Value,
    model: Option<String>,
    format: Format,
) -> Result<Code, Message> {
    let served = connections::load().filter(|it| it.preset() != Preset::InPage);
    let request = Request::Code { format, model: model.or(served.map(|it| it.model)) };
    let recipe = blobs::blob(&document.to_string());
    ask(request, &[&recipe]).await?.ok_or_else(|| Message::new("worker.crashed"))?
}

/// `None` if the worker crashed or was too late.
async fn ask<T: DeserializeOwned>(request: Request, files: &[&Blob]) -> Result<Option<T>, Message> {
    let thread = match IDLE.take() {
        Some(thread) => thread,
        None => Thread::start("importer").await?,
    };
    let (outbox, mut inbox) = thread.connect();
    outbox.send(&request);
    files.iter().for_each(|file| outbox.attach(file));
    let answer = within(DEADLINE_SECONDS * 1000, thread.unless_crashed(inbox.next())).await;
    let answer = answer.flatten().flatten();
    let bytes: f64 = files.iter().map(|file| file.size()).sum();
    IDLE.set(Some(thread).filter(|_| answer.is_some() && bytes < SMALL_BYTES));
    Ok(answer)
}
