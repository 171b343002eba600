//! An Improve as it is shown: its log as beats to play, and its fold as cards, a prompt and an ending.

mod beats;
mod card;
mod ending;
mod lesson;
mod lines;
#[cfg(test)]
mod tests;

pub use beats::{Beats, Doing};
pub use card::{Card, Change, Row, changes, latest_failures, verdict};
pub use ending::{Finding, chance, headline};
pub use lesson::{Fate, Lesson, Share, Suspect};
pub use lines::{Line, Standing, examples, rules};

/// The folder of the bundled one.
pub const RECORDING: &str = "learn/improve";
