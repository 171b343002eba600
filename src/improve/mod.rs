//! Improve: what it would take, watching it work, stepping in, and its result.

mod address;
mod card;
mod diagram;
mod ending;
mod offer;
mod plan;
mod prompt;
mod rows;
mod session;
mod split;
mod view;
mod watch;
mod wish;

pub use address::Address;
pub use offer::{caveat, offer};
pub use session::{export, provenance, recording};
pub use view::view;
