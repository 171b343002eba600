//! Files that are dropped on the page or chosen.

mod rescued;
mod sorting;

pub use sorting::{accept_drops, importer};
