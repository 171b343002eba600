//! Small facts about the page: its clock, its dice and its address.

use js_sys::{Date, Math};
use wasm_bindgen::prelude::*;

use reflexion_core::Clock;
use reflexion_core::link::address;

pub fn window() -> web_sys::Window {
    web_sys::window().expect("the page has a window")
}

#[wasm_bindgen]
extern "C" {
    /// Unlike `window().performance()`, this is there in a worker too.
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn performance_now() -> f64;
}

pub struct PageClock;

impl Clock for PageClock {
    fn now(&self) -> f64 {
        performance_now()
    }

    async fn sleep(&self, milliseconds: u32) {
        gloo_timers::future::TimeoutFuture::new(milliseconds.min(i32::MAX as u32)).await;
    }
}

/// The time, as ISO 8601.
pub fn timestamp() -> String {
    Date::new_0().to_iso_string().into()
}

/// The day of a [`timestamp`] in the reader's own zone.
pub fn local_day(timestamp: &str) -> Option<String> {
    let date = Date::new(&timestamp.into());
    let (year, month, day) = (date.get_full_year(), date.get_month() + 1, date.get_date());
    date.get_time().is_finite().then(|| format!("{year}-{month:02}-{day:02}"))
}

/// Unique enough for one person's library, and in order of creation.
pub fn new_id() -> String {
    format!("{:011x}-{:010x}", Date::now() as u64, (Math::random() * 2f64.powi(40)) as u64)
}

/// What a JavaScript exception says.
pub fn describe(error: &JsValue) -> String {
    match error.dyn_ref::<js_sys::Error>() {
        Some(error) => error.message().into(),
        None => error.as_string().unwrap_or_default(),
    }
}

thread_local! {
    static EMBEDDED: bool = asks_to_embed();
}

/// Whether the page was loaded as an embed, which neither reads nor writes what the browser stores.
pub fn is_embedded() -> bool {
    EMBEDDED.with(|embedded| *embedded)
}

/// Whether the address is now that of an embed.
pub fn asks_to_embed() -> bool {
    hash().starts_with(address::EMBED.trim_end_matches('/'))
}

/// What follows the `#` of the address. A worker has none.
pub fn hash() -> String {
    web_sys::window().and_then(|window| window.location().hash().ok()).unwrap_or_default()
}
