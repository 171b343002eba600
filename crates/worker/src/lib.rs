//! The workers: the engine's traits on fetch and IndexedDB, and the work that has a deadline.
#![cfg(target_arch = "wasm32")]

mod fetch;
pub mod importer;
pub mod in_worker;
mod jobs;
mod lab;
mod shelf;
mod wikipedia;
