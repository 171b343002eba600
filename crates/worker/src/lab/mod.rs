//! The worker's side of Compare: the experiment that is open, and the page's commands about it.

mod bench;
mod commands;
mod open;
mod shelf;

pub use commands::obey;
