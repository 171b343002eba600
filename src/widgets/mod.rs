//! Small parts over native controls.

mod controls;
mod icon;
mod list;
mod loading;
mod overlays;
mod panes;
mod picker;
mod text;
mod traces;

pub use controls::{
    badge, button, checkbox, fold, hint, icon_button, labelled, note, select, toggle, unique_id,
};
pub use icon::Icon;
pub use list::list;
pub use loading::{failure, latest, loaded, megabytes, progress};
pub use overlays::{menu, modal};
pub use panes::{Pane, pane_tabs};
pub use picker::{file_button, files_in, import_button};
pub use text::{Look, source, text_area, typing_area};
pub use traces::Traces;
