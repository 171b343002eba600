//! Typed messages over a `MessagePort`, as JSON text. A file follows its message as it is.

use futures::StreamExt;
use futures::channel::mpsc;
use reflexion_core::recipe::json;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, MessageEvent, MessagePort};

/// The sending half of a port.
#[derive(Clone)]
pub struct Outbox(MessagePort);

/// The receiving half. Dropping it closes the port.
pub struct Inbox {
    port: MessagePort,
    arrivals: mpsc::UnboundedReceiver<JsValue>,
    _listener: Closure<dyn Fn(MessageEvent)>,
}

/// Starts listening on `port`.
pub fn open(port: MessagePort) -> (Outbox, Inbox) {
    let (sender, arrivals) = mpsc::unbounded();
    let listener = Closure::<dyn Fn(_)>::new(move |event: MessageEvent| {
        _ = sender.unbounded_send(event.data());
    });
    port.set_onmessage(Some(listener.as_ref().unchecked_ref()));
    (Outbox(port.clone()), Inbox { port, arrivals, _listener: listener })
}

impl Outbox {
    pub fn send(&self, message: &impl Serialize) {
        _ = self.0.post_message(&json::write(message).into());
    }

    /// Sends the file that belongs to the last message.
    pub fn attach(&self, file: &Blob) {
        _ = self.0.post_message(file);
    }
}

impl Inbox {
    /// `None` if the other side does not speak this build's protocol.
    pub async fn next<T: DeserializeOwned>(&mut self) -> Option<T> {
        json::parse_stored(&self.arrivals.next().await?.as_string()?).ok()
    }

    /// The file that follows the last message.
    pub async fn attachment(&mut self) -> Option<Blob> {
        self.arrivals.next().await?.dyn_into().ok()
    }
}

impl Drop for Inbox {
    fn drop(&mut self) {
        self.port.set_onmessage(None);
        self.port.close();
    }
}
