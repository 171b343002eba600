//! What this browser keeps: work in IndexedDB, and small values in Web Storage.

pub mod backlog;
pub mod bin;
pub mod connections;
mod destroy;
pub mod drafts;
pub mod hand_ins;
pub mod improvements;
pub mod library;
pub mod notebook;
pub mod runs;
pub mod settings;

pub use destroy::destroy;
