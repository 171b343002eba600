//! Files that are dropped on the page or chosen, and text that is pasted on it.

mod bringing;
mod notes;
mod pasting;
mod rescued;
mod sorting;

pub use notes::notes;
pub use pasting::accept_pastes;
pub use sorting::{accept_drops, importer};
