//! What the page and its workers both need of the browser.
#![cfg(target_arch = "wasm32")]

pub mod blobs;
pub mod calls;
pub mod channel;
pub mod database;
pub mod examples;
pub mod in_page;
pub mod language;
pub mod page;
mod script;
pub mod settings;

pub use script::script;
