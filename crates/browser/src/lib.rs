//! What the page and its workers both need of the browser.
#![cfg(target_arch = "wasm32")]

mod abort;
pub mod blobs;
pub mod catalogue;
pub mod channel;
mod clock;
pub mod database;
mod embed;
pub mod improvements;
pub mod site;

pub use abort::Abort;
pub use clock::{PageClock, local_day, within};
pub use embed::{asks_to_embed, is_embedded};
