//! The page's end of the workers and of storage; and `window.reflexion`.

pub mod api;
pub mod backlog;
pub mod bin;
pub mod connections;
pub mod drafts;
pub mod experiments;
pub mod files;
pub mod importer;
pub mod jobs;
pub mod library;
pub mod notebook;
pub mod offline;
pub mod runner;
pub mod runs;
pub mod sandbox;
pub mod share;
pub mod sign_in;
mod thread;
