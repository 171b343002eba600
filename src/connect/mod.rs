//! Connecting a model.

mod dialog;
mod form;
mod in_page;
mod parts;
mod server;
mod state;
mod transfer;

pub use dialog::overlay;
pub use state::{Connector, connector};
