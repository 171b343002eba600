//! Time, for whatever waits. The browser gives the real clock; tests give a virtual one.
#![allow(async_fn_in_trait, reason = "everything runs on one thread, so no future need be Send")]

pub trait Clock {
    /// Milliseconds since any fixed moment.
    fn now(&self) -> f64;

    async fn sleep(&self, milliseconds: u32);
}
