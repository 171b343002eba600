//! What the page tells the person, whichever view is on show.

mod batch;
mod state;
mod view;

pub use batch::Batch;
pub use state::{Notices, notices};
pub use view::{download, storage_warning, toasts};
