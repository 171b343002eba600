//! The Playground: the stage, a recipe's forms beside it, and what moves the two together.

mod ending;
mod exercise;
mod export;
mod gallery;
mod handle;
mod keys;
mod opening;
mod panel;
mod runner;
mod sending;
mod toolbar;
mod view;

pub use exercise::{passage, standing_badge, standing_name, standing_note, tone, written};
pub use export::{export_draft, export_run};
pub use handle::Playground;
pub use keys::handle_key;
pub use runner::Runner;
pub use sending::Sending;
pub use view::view;
