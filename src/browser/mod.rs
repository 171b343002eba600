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
pub mod in_page;
pub mod in_worker;
pub mod jobs;
mod lab;
pub mod language;
pub mod library;
pub mod notebook;
pub mod offline;
pub mod page;
pub mod runner;
pub mod sandbox;
pub mod settings;
pub mod share;
mod shelf;
pub mod sign_in;
mod thread;
mod wikipedia;
