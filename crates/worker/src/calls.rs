//! A worker's end of its conversations with the page.

use reflexion_browser::channel::{self, Inbox, Outbox};
use reflexion_core::text::Locale;
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

pub fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

/// Each message from the page brings the port of one conversation, and names the interface's language.
pub fn take_calls<F: Future<Output = ()> + 'static>(converse: fn(Outbox, Inbox) -> F) {
    let on_message = Closure::<dyn Fn(MessageEvent)>::new(move |event: MessageEvent| {
        Locale::of(&event.data().as_string().unwrap_or_default()).unwrap_or_default().set_readers();
        let (outbox, inbox) = channel::open(event.ports().get(0).unchecked_into());
        wasm_bindgen_futures::spawn_local(converse(outbox, inbox));
    });
    scope().set_onmessage(Some(on_message.into_js_value().unchecked_ref()));
    _ = scope().post_message(&"ready".into());
}
