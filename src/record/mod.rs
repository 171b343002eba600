//! What happened: a run's events, the fold from events to its state, and the stored format.

mod call;
mod event;
mod format;
mod pitfall;
mod state;
mod summary;
mod verdict;

pub use call::*;
pub use event::*;
pub use format::{FORMAT, Header, Record, VERSION};
pub use pitfall::*;
pub use state::*;
pub use summary::Summary;
pub use verdict::*;
