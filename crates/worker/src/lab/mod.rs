//! The worker's side of Compare: the experiment that is open, and the page's commands about it.

mod bench;
mod commands;
mod files;
mod history;
mod open;
mod saved;
mod shelf;
mod versions;

pub use commands::obey;
pub use saved::saved_replies;
