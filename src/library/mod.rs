//! The Library: what is saved in this browser.

mod bin;
mod binned;
mod improved;
mod notebook;
mod view;
mod when;

pub use bin::Bin;
pub use view::view;
