//! The browser's time.

use std::pin::pin;

use futures::future::{Either, select};
use js_sys::Date;
use reflexion_core::Clock;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// Unlike `window().performance()`, this is there in a worker too.
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn performance_now() -> f64;
}

/// The real clock, in the page or in a worker.
#[derive(Clone, Copy)]
pub struct PageClock;

impl Clock for PageClock {
    fn now(&self) -> f64 {
        performance_now()
    }

    async fn sleep(&self, milliseconds: u32) {
        gloo_timers::future::TimeoutFuture::new(milliseconds.min(i32::MAX as u32)).await;
    }
}

/// The result of `work`, unless that takes longer than `milliseconds`. Then the work is dropped.
pub async fn within<T>(milliseconds: u32, work: impl Future<Output = T>) -> Option<T> {
    match select(pin!(work), pin!(PageClock.sleep(milliseconds))).await {
        Either::Left((result, _)) => Some(result),
        Either::Right(_) => None,
    }
}

/// The day of an ISO 8601 time in the reader's own zone.
pub fn local_day(timestamp: &str) -> Option<String> {
    let date = Date::new(&timestamp.into());
    let (year, month, day) = (date.get_full_year(), date.get_month() + 1, date.get_date());
    date.get_time().is_finite().then(|| format!("{year}-{month:02}-{day:02}"))
}
