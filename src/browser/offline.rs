//! The page's handle on `public/offline.js`, which keeps the site in the browser's cache.

use js_sys::Promise;
use reflexion_browser::site::script;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Cache;
    #[wasm_bindgen(method)]
    fn start(this: &Cache, listener: JsValue);
    /// Has the listener told how things stand now.
    #[wasm_bindgen(method)]
    pub fn refresh(this: &Cache);
    /// Fetches every file that is not stored yet.
    #[wasm_bindgen(method)]
    pub fn prepare(this: &Cache);
    #[wasm_bindgen(method)]
    pub fn cancel(this: &Cache);
    #[wasm_bindgen(method, js_name = update)]
    fn take_update(this: &Cache) -> Promise;
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Phase {
    /// The page, its examples and its workers are being stored.
    #[default]
    Starting,
    /// Those are stored, and the large parts are not.
    Partial,
    Fetching,
    Ready,
    Failed,
    Full,
    /// The page is on plain http.
    Insecure,
    Unsupported,
    /// The cache serves another build, which some other tab may need.
    Displaced,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct State {
    pub phase: Phase,
    /// Bytes, of those that were missing.
    pub done: f64,
    pub total: f64,
    /// A newer build is stored and waits for a reload.
    pub has_update: bool,
}

impl Cache {
    /// Starts storing the site. It is to be called once, unless it fails.
    pub async fn open(listener: Box<dyn Fn(State)>) -> Option<Self> {
        let cache: Self = script("offline.js").await?;
        let listener = move |phase: String, done, total, has_update| {
            let phase = match phase.as_str() {
                "starting" => Phase::Starting,
                "partial" => Phase::Partial,
                "fetching" => Phase::Fetching,
                "ready" => Phase::Ready,
                "full" => Phase::Full,
                "insecure" => Phase::Insecure,
                "unsupported" => Phase::Unsupported,
                "displaced" => Phase::Displaced,
                _ => Phase::Failed,
            };
            listener(State { phase, done, total, has_update });
        };
        cache.start(Closure::<dyn Fn(_, _, _, _)>::new(listener).into_js_value());
        Some(cache)
    }

    /// Reloads the page as the newer build. False if another tab still needs this one.
    pub async fn update(&self) -> bool {
        JsFuture::from(self.take_update()).await.is_ok_and(|done| done.is_truthy())
    }
}
