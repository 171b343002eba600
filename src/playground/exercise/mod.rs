//! An exercise on the stage: its brief, how a run stands against it, and a run that was handed in.

mod brief;
mod ending;
mod standing;
mod written;

pub use brief::{brief, handed};
pub use ending::ending;
pub use standing::{standing_badge, standing_name, standing_note, tone};
pub use written::{passage, written};
