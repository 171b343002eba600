//! Links and embeds: making them, and opening them.

mod dialog;
mod embed;
mod links;
mod outlet;

pub use dialog::overlay;
pub use embed::embedded;
pub use links::{Links, show_own};
pub use outlet::{copyable, scannable};
