//! What happened: a run's events, the fold from events to its state, and the stored format.

mod again;
mod call;
mod event;
mod fork;
mod format;
mod note;
mod pitfall;
mod state;
pub mod stop;
mod summary;
pub mod tree;
mod verdict;
mod work;

pub use crate::matching::{Finding, Span};
pub use call::*;
pub use event::*;
pub use fork::{Edit, Effort, Fork};
pub use format::{FORMAT, Header, Record, VERSION};
pub use note::{Note, as_markdown};
pub use pitfall::*;
pub use state::*;
pub use summary::Summary;
pub use verdict::*;
pub use work::*;
