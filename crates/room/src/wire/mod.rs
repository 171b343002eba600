//! What travels between a phone and the host, by way of a relay that may lose, repeat, reorder,
//! replay or reflect any of it.
//!
//! An [`Invitation`] names the relay and the host's public key. A guest sends [`Ask`]s to the
//! room's one topic, and gets [`Tell`]s on a topic of its own. [`HostEnd`] and [`GuestEnd`] seal
//! and open them.

mod ends;
mod invitation;
mod keys;
mod log;
mod messages;
mod name;
mod seal;
#[cfg(test)]
mod tests;

pub use ends::{GuestEnd, HostEnd, Packet};
pub use invitation::{Invitation, JOIN, Relay};
pub use keys::{PublicKey, Secret};
pub(crate) use log::json_bytes;
pub use log::{Have, Log, Piece, RunId};
pub use messages::{Ask, Phase, Poll, Run, Standing, Status, Tally, Tell};
pub use name::{MAX_NAME, tidy_name};
pub use seal::{Dropped, MAX_ASK_BYTES, MAX_TELL_BYTES, Salt};
