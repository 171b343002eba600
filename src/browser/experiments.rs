//! The page's side of experiments, which live in the engine's worker.

use futures::channel::oneshot;
use futures::future::{Either, select};
use js_sys::{Function, JSON, Promise};
use serde::de::DeserializeOwned;
use serde_json::Value;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

use super::{notebook, page, runner};
use crate::compare::Design;
use crate::compare::view::{Export, Lens, Outline};
use crate::protocol::{Command, Done, Order, Proposal};
use crate::recipe::json;
use crate::text::Message;

pub async fn propose(document: Value, design: Design, model: String) -> Box<Proposal> {
    let notebook = notebook::notes().await;
    Box::new(Proposal {
        identity: (page::new_id(), page::timestamp()),
        document,
        design,
        model,
        notebook,
    })
}

pub async fn tell(command: Command) -> Result<Value, Message> {
    given(runner::converse(Order::Compare(command), None).await?.0)
}

pub async fn ask<T: DeserializeOwned>(command: Command) -> Result<T, Message> {
    json::convert(tell(command).await?)
}

pub async fn import(file: &Blob) -> Result<Outline, Message> {
    let order = Order::Compare(Command::Import(page::new_id()));
    json::convert(given(runner::converse(order, Some(file)).await?.0)?)
}

pub async fn export(id: String, lens: Lens, kind: Export) -> Result<Blob, Message> {
    let order = Order::Compare(Command::Export(id, lens, kind));
    let (done, mut inbox) = runner::converse(order, None).await?;
    given(done)?;
    inbox.attachment().await.ok_or_else(|| Message::new("worker.crashed"))
}

fn given(done: Done) -> Result<Value, Message> {
    match done {
        Done::Gave(value) => Ok(value),
        other => Err(other.refusal()),
    }
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = ["navigator", "locks"], js_name = request)]
    fn request_lock(name: &str, options: &JsValue, granted: &JsValue) -> Result<Promise, JsValue>;
}

/// Held while an experiment runs. It keeps a second tab from paying for the same calls, and the
/// browser from freezing this one while it is hidden.
pub struct Lock(Function);

impl Lock {
    /// Where the browser has no locks, as on a plain-http page, it is given all the same.
    pub async fn take(id: &str) -> Result<Self, Message> {
        let mut lock = None;
        let held = Promise::new(&mut |release, _| lock = Some(Self(release)));
        let (sender, is_ours) = oneshot::channel();
        let granted = Closure::once_into_js(move |lock: JsValue| {
            _ = sender.send(!lock.is_null());
            held
        });
        let options = JSON::parse(r#"{"ifAvailable":true}"#).unwrap_or_default();
        if let Ok(request) = request_lock(&format!("experiment:{id}"), &options, &granted)
            && let Either::Left((Ok(false), _)) = select(is_ours, JsFuture::from(request)).await
        {
            lock = None;
        }
        lock.ok_or_else(|| Message::new("compare.elsewhere"))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        _ = self.0.call0(&JsValue::NULL);
    }
}
