//! The page's end of whatever works on another thread: the engine, the checks, the importer and the
//! sandbox.

mod conversation;
pub mod experiments;
pub mod importer;
pub mod improve;
pub mod jobs;
pub mod metered;
pub mod runner;
pub mod sandbox;
mod thread;
