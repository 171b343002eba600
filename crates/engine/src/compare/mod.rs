//! Experiments: many cases under several strategies, and what can honestly be said of the result.
//! `docs/compare.md` has the method.

pub mod archive;
mod experiment;
mod gate;
mod lab;
mod meters;
mod plan;
pub mod report;
mod results;
mod schedule;
mod seat;
mod stats;
mod tally;
#[cfg(test)]
mod tests;

pub use experiment::{Experiment, Status};
pub use gate::{Gate, Pause};
pub use lab::Lab;
pub use plan::{Arm, Plan};
pub use results::Results;
pub use schedule::run;
pub use tally::Tally;
