//! Reading files of cases, in a worker binary of its own: its parsers and tables of encodings are
//! large, and most visits need none of them.

use std::cell::RefCell;

use reflexion_browser::within;
use reflexion_core::cases::{Choices, Reading};
use reflexion_core::text::Message;
use web_sys::Blob;

use super::thread::Thread;

const DEADLINE_SECONDS: u32 = 120;
/// A worker never gives memory back, so one that has read a larger file is ended.
const SMALL_BYTES: f64 = 2e6;

thread_local! {
    static IDLE: RefCell<Option<Thread>> = RefCell::default();
}

pub async fn read(file: &Blob, name: &str, choices: &Choices) -> Result<Reading, Message> {
    let thread = match IDLE.take() {
        Some(thread) => thread,
        None => Thread::start("importer").await?,
    };
    let (outbox, mut inbox) = thread.connect();
    outbox.send(&(name, choices));
    outbox.attach(file);
    let reading = within(DEADLINE_SECONDS * 1000, thread.unless_crashed(inbox.next())).await;
    let Some(Some(Some(reading))) = reading else {
        return Err(Message::new("cases-in.gave-up").with("seconds", DEADLINE_SECONDS));
    };
    IDLE.set(Some(thread).filter(|_| file.size() < SMALL_BYTES));
    reading
}
