//! The versions of a task. `docs/versions.md` has the rules.
//!
//! Each version is an experiment, of which a [`Digest`] keeps what other versions need. [`place`]
//! says what a new one is to those before it, and [`saved_for`] which of their replies it may take.
//! [`cards`] scores them all on one experiment's cases and checks, and [`correct`] changes a label.
//! Both replay the loop on saved replies, and so make no call.

mod cards;
mod digest;
mod forecast;
mod labels;
mod marking;
mod relabel;
mod replay;
mod succession;

pub use cards::{Card, cards, current};
pub(super) use cards::{Duel, Mark};
pub use digest::Digest;
pub use forecast::forecast;
pub use labels::correct;
pub(super) use labels::{Former, label_of, listed};
pub(super) use marking::Markings;
pub use relabel::{Relabelled, shortfall};
pub(super) use replay::Had;
pub use succession::{Servers, Step, is_same_task, number_among, place, saved_for};
