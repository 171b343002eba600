//! Small parts over native controls.

mod controls;
mod icon;
mod overlays;
mod text;

pub use controls::*;
pub use icon::Icon;
pub use overlays::{menu, modal};
pub use text::{Look, text_area};
