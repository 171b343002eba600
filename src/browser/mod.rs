//! The engine's world on fetch, workers and IndexedDB; and `window.reflexion`.

pub mod api;
mod channel;
pub mod connections;
mod database;
pub mod examples;
pub mod experiments;
mod fetch;
pub mod files;
pub mod importer;
pub mod in_worker;
pub mod jobs;
mod lab;
pub mod library;
pub mod notebook;
pub mod page;
pub mod runner;
pub mod sandbox;
pub mod settings;
mod shelf;
mod thread;
mod wikipedia;
