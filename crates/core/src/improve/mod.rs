//! Improve, which turns a prompt's failures into rules and examples. `docs/improve.md` has the method.
//!
//! An [`Improvement`] is a [`Plan`] and an append-only log of [`Event`]s. [`State`] is their fold:
//! the views draw it at any event, and the engine decides its next move from it alone. The
//! [`Outlook`] is what can be said before the start, and a [`Wish`] is the person stepping in.

mod additions;
mod event;
mod format;
mod mark;
mod outlook;
mod state;
mod summary;
mod tokens;
mod wish;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use additions::{Additions, Example, inherited_rules};
pub use event::{Decision, Ending, Event, Happening, Pair, Purpose, Stop};
pub use format::{ENDING, FORMAT, Improvement, Listing, Plan, is_claimed_by};
pub use mark::{Cause, Fault, Group, Mark, Tally};
pub use outlook::{Options, Outlook, Split, input, inputs, models};
pub use state::{START, State, Step};
pub use wish::Wish;

use crate::connection::Connections;

/// From the page to the engine's worker.
#[derive(Serialize, Deserialize)]
pub enum Command {
    /// Gives the [`Outlook`] for a recipe's document.
    Outlook(Value, Options),
    /// Goes on with an [`Improvement`], given as its file, until it has ended, pauses or is stopped.
    Run { file: String, connections: Connections },
}
