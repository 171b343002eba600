//! The page's handle on `public/sandbox/`, which is loaded when first wanted. Orders and reports
//! pass through as text: the worker writes the one and reads the other.

use std::cell::RefCell;

use js_sys::Promise;
use reflexion_browser::Abort;
use reflexion_core::recipe::{Language, Named};
use reflexion_core::text::Message;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::AbortSignal;

use crate::browser::page::window;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(extends = web_sys::Element)]
    #[derive(Clone)]
    type Frame;
    #[wasm_bindgen(method, catch, getter = contentWindow)]
    fn inside(this: &Frame) -> Result<Inside, JsValue>;
    #[wasm_bindgen(method, setter = onload)]
    fn on_load(this: &Frame, listener: &JsValue);

    type Inside;
    /// A browser's own error page is of another origin, and reading from it throws.
    #[wasm_bindgen(method, catch, getter)]
    fn sandbox(this: &Inside) -> Result<Option<Host>, JsValue>;

    type Host;
    #[wasm_bindgen(method)]
    fn warm(this: &Host, language: &str, progress: &JsValue);
    #[wasm_bindgen(method)]
    fn run(
        this: &Host,
        language: &str,
        progress: &JsValue,
        order: &str,
        stop: &AbortSignal,
    ) -> Promise;
}

thread_local! {
    /// The frame, and the promise of its having loaded.
    static FRAME: RefCell<Option<(Frame, Promise)>> = const { RefCell::new(None) };
    static PROGRESS: RefCell<JsValue> = const { RefCell::new(JsValue::UNDEFINED) };
}

/// Starts the download and an interpreter. It runs nobody's code.
pub fn warm(language: Language) {
    wasm_bindgen_futures::spawn_local(async move {
        if let Some(host) = host().await {
            host.warm(language.name(), &PROGRESS.with_borrow(JsValue::clone));
        }
    });
}

/// Sets who is told of Python's download: the bytes loaded and their total, which are equal while
/// the interpreter starts, and then `None`.
pub fn on_progress(listener: impl Fn(Option<(u32, u32)>) + 'static) {
    let listener = move |loaded: Option<u32>, total: Option<u32>| listener(loaded.zip(total));
    PROGRESS.set(Closure::<dyn Fn(_, _)>::new(listener).into_js_value());
}

/// Gives the report on `order`. Dropping the future ends whatever is running.
pub(super) async fn run(language: Language, order: &str) -> Result<String, Message> {
    let report = async {
        let (host, stop) = (host().await?, Abort::new()?);
        let progress = PROGRESS.with_borrow(JsValue::clone);
        let report = host.run(language.name(), &progress, order, &stop.signal());
        JsFuture::from(report).await.ok()?.as_string()
    };
    let lost =
        || Message::new("code.unavailable").with_message("cause", Message::new("code.no-frame"));
    report.await.ok_or_else(lost)
}

/// A frame that failed to load is removed, so that the next check tries again.
async fn host() -> Option<Host> {
    let (frame, loaded) = FRAME.with_borrow_mut(|slot| {
        *slot = slot.take().filter(|(frame, _)| frame.is_connected()).or_else(open);
        slot.clone()
    })?;
    _ = JsFuture::from(loaded).await;
    let host = frame.inside().and_then(|inside| inside.sandbox()).ok().flatten();
    if host.is_none() {
        frame.remove();
    }
    host
}

fn open() -> Option<(Frame, Promise)> {
    let document = window().document()?;
    let frame: Frame = document.create_element("iframe").ok()?.unchecked_into();
    frame.set_attribute("hidden", "").ok()?;
    frame.set_attribute("src", "sandbox/index.html").ok()?;
    let loaded = Promise::new(&mut |resolve, _| frame.on_load(&resolve));
    document.body()?.append_child(&frame).ok()?;
    Some((frame, loaded))
}
