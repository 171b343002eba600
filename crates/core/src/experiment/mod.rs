//! An experiment as the page knows it: what is to be compared, on what terms, and how it stands.

mod design;
pub mod failures;
mod lens;
mod paper;
pub mod revision;
pub mod setup;
pub mod versions;
pub mod view;

use serde::{Deserialize, Serialize};

pub use design::{Design, Pace, Settings, Terms, without_defaults};
pub use lens::{Lens, Prices, price};
pub use paper::Ablation;

/// What an experiment's file calls itself.
pub const FORMAT: &str = "reflexion-experiment";
/// An experiment's file holds every prompt and reply, so it may be far larger than any other.
pub const MAX_BYTES: usize = 500 << 20;

/// Whether a file that starts with `opening` says that it is an experiment.
pub fn is_claimed_by(opening: &str) -> bool {
    opening.contains(&format!("\"{FORMAT}\""))
}

/// What was really sent to the server: a shared call counts once, and so does one that was aborted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spent {
    pub calls: u32,
    pub tokens: u64,
    /// Some of the tokens are an estimate.
    pub estimated: bool,
}
