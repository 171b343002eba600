//! Typed messages over a `MessagePort`, as JSON text.

use futures::StreamExt;
use futures::channel::mpsc;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use web_sys::{MessageEvent, MessagePort};

use crate::recipe::json;

#[derive(Clone)]
pub struct Outbox(MessagePort);

/// Dropping it closes the port.
pub struct Inbox {
    port: MessagePort,
    texts: mpsc::UnboundedReceiver<String>,
    _listener: Closure<dyn Fn(MessageEvent)>,
}

pub fn open(port: MessagePort) -> (Outbox, Inbox) {
    let (sender, texts) = mpsc::unbounded();
    let listener = Closure::<dyn Fn(_)>::new(move |event: MessageEvent| {
        _ = sender.unbounded_send(event.data().as_string().unwrap_or_default());
    });
    port.set_onmessage(Some(listener.as_ref().unchecked_ref()));
    (Outbox(port.clone()), Inbox { port, texts, _listener: listener })
}

impl Outbox {
    pub fn send(&self, message: &impl Serialize) {
        _ = self.0.post_message(&json::write(message).into());
    }
}

impl Inbox {
    /// `None` if the other side does not speak this build's protocol.
    pub async fn next<T: DeserializeOwned>(&mut self) -> Option<T> {
        json::parse_stored(&self.texts.next().await?).ok()
    }
}

impl Drop for Inbox {
    fn drop(&mut self) {
        self.port.set_onmessage(None);
        self.port.close();
    }
}
