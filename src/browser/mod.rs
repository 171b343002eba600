//! The engine's world on fetch, a worker and IndexedDB; and `window.reflexion`.

pub mod api;
pub mod connections;
mod database;
pub mod examples;
mod fetch;
pub mod files;
pub mod library;
pub mod page;
pub mod runner;
pub mod settings;
pub mod worker;
