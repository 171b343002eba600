//! Connecting a model.

pub mod consent;
mod dialog;
mod form;
mod in_page;
mod parts;
mod review;
mod saved;
mod server;
mod state;
mod transfer;

pub use consent::ask_anew;
pub use dialog::overlay;
pub use state::{Connector, connector};
