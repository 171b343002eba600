//! One instance of a worker binary, seen from the page.

use std::pin::pin;

use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::{Either, Shared, select};
use js_sys::Array;
use reflexion_browser::channel::{self, Inbox, Outbox};
use reflexion_browser::{site, within};
use reflexion_core::text::{Locale, Message};
use wasm_bindgen::prelude::*;
use web_sys::{MessageChannel, MessageEvent, Worker, WorkerOptions, WorkerType};

/// For the download, on poor Wi-Fi.
const START_MS: u32 = 120_000;

/// Dropping it ends the worker, whatever that is doing.
pub struct Thread {
    worker: Worker,
    crashed: Shared<oneshot::Receiver<()>>,
    _on_error: Closure<dyn FnMut(web_sys::Event)>,
}

impl Thread {
    /// Resolves once the worker is loaded and listening.
    pub async fn start(binary: &str) -> Result<Self, Message> {
        let unavailable = || Message::new("worker.unavailable");
        let thread = Self::spawn(binary).ok_or_else(unavailable)?;
        let ready =
            js_sys::Promise::new(&mut |resolve, _| thread.worker.set_onmessage(Some(&resolve)));
        let ready = wasm_bindgen_futures::JsFuture::from(ready);
        let ready = within(START_MS, thread.unless_crashed(ready)).await.flatten();
        let event = ready.and_then(Result::ok).ok_or_else(unavailable)?;
        let said = event.unchecked_into::<MessageEvent>().data();
        if said == "outdated" { Err(Message::new("offline.outdated")) } else { Ok(thread) }
    }

    fn spawn(binary: &str) -> Option<Self> {
        let build = site::build()?;
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        options.set_name(binary);
        let worker = Worker::new_with_options(&format!("worker-boot.js?{build}"), &options).ok()?;

        let (crash, crashed) = oneshot::channel();
        let (mut crash, broken) = (Some(crash), worker.clone());
        let on_error = Closure::<dyn FnMut(_)>::new(move |event: web_sys::Event| {
            // It is reported as the work's result, and need not also be an error of the page.
            event.prevent_default();
            // Its other work would go on out of sight, and spend tokens.
            broken.terminate();
            crash.take();
        });
        worker.set_onerror(Some(on_error.as_ref().unchecked_ref()));
        Some(Self { worker, crashed: crashed.shared(), _on_error: on_error })
    }

    /// Opens a conversation of its own with the worker, and tells that the interface's language.
    pub fn connect(&self) -> (Outbox, Inbox) {
        let pair = MessageChannel::new().expect("a page can make a channel");
        let language = Locale::spoken().tag().into();
        _ = self.worker.post_message_with_transfer(&language, &Array::of1(&pair.port2()));
        channel::open(pair.port1())
    }

    pub fn has_crashed(&self) -> bool {
        self.crashed.clone().now_or_never().is_some()
    }

    pub async fn unless_crashed<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        match select(pin!(work), self.crashed.clone()).await {
            Either::Left((result, _)) => Some(result),
            Either::Right(_) => None,
        }
    }
}

impl Drop for Thread {
    fn drop(&mut self) {
        self.worker.set_onerror(None);
        self.worker.terminate();
    }
}
