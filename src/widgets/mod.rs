//! Small parts over native controls.

mod controls;
mod icon;
mod list;
mod overlays;
mod picker;
mod text;
mod traces;

pub use controls::*;
pub use icon::Icon;
pub use list::list;
pub use overlays::{menu, modal};
pub use picker::{file_button, files_in};
pub use text::{Look, source, text_area, typing_area};
pub use traces::Traces;
