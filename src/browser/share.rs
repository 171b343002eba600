//! Links, in the address bar and on the clipboard.

use js_sys::{Function, Reflect};
use reflexion_core::link::address;
use reflexion_core::link::qr::Qr;
use reflexion_core::protocol::{Done, Job};
use reflexion_core::text::Message;
use reflexion_workbench::share::Parcel;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;

use super::page::{hash, window};
use super::workers::jobs;

/// The payload in the address bar, if that holds a link.
pub fn arrived() -> Option<String> {
    address::payload(&hash()).map(String::from)
}

/// Takes the link out of the address bar and the history, so that a reload does not open it again.
pub fn replace_hash(hash: &str) {
    let replace =
        |history: web_sys::History| history.replace_state_with_url(&JsValue::NULL, "", Some(hash));
    _ = window().history().and_then(replace);
}

/// The link that opens `payload` in this copy of the page. It leaves out any query and password.
pub fn link_to(payload: &str) -> String {
    let location = window().location();
    let (origin, path) = (location.origin(), location.pathname());
    [&origin.unwrap_or_default(), &path.unwrap_or_default(), address::OPEN, payload].concat()
}

/// Whether links to this page work on this computer alone.
pub fn is_local() -> bool {
    let host = window().location().hostname().unwrap_or_default();
    ["localhost", "127.0.0.1", "[::1]"].contains(&&*host)
}

async fn text_from(job: Job) -> Result<String, Message> {
    match jobs::submit(job).await {
        Done::Text(text) => Ok(text),
        other => Err(other.refusal()),
    }
}

/// The link that holds `text`, and its QR code if it fits in one.
pub async fn link(text: String) -> Result<(String, Option<Qr>), Message> {
    let link = link_to(&text_from(Job::Pack(text)).await?);
    if link.len() > address::MAX_LENGTH {
        return Err(Message::new("link.too-long"));
    }
    match jobs::submit(Job::Qr(link.clone())).await {
        Done::Qr(qr) => Ok((link, qr)),
        other => Err(other.refusal()),
    }
}

pub async fn open(payload: &str) -> Result<Parcel, Message> {
    let text = text_from(Job::Unpack(payload.to_owned())).await?;
    Parcel::read(&text).map_err(|cause| Message::new("link.refused").with_message("cause", cause))
}

/// Gives whether it worked. `text` must also be selected, for a page that is served without TLS.
pub async fn copy(text: &str) -> bool {
    let clipboard = window().navigator().clipboard();
    if !clipboard.is_undefined() && JsFuture::from(clipboard.write_text(text)).await.is_ok() {
        return true;
    }
    let by_command = || {
        let document = window().document()?;
        let command: Function =
            Reflect::get(&document, &"execCommand".into()).ok()?.dyn_into().ok()?;
        command.call1(&document, &"copy".into()).ok()?.as_bool()
    };
    by_command() == Some(true)
}
