//! Experiments: many cases under several strategies, and what can honestly be said of the result.
//! `docs/compare.md` has the method.
//!
//! The page links only `design`, `paper`, `setup` and `view`. The rest runs in the worker.

pub mod archive;
mod design;
mod experiment;
mod gate;
mod lab;
mod meters;
mod paper;
mod plan;
pub mod report;
mod results;
mod schedule;
pub mod setup;
mod stats;
mod tally;
#[cfg(test)]
mod tests;
pub mod view;

pub use design::{Design, Pace, Settings, Terms};
pub use experiment::{Experiment, Spent, Status};
pub use gate::{Gate, Pause};
pub use lab::Lab;
pub use paper::Ablation;
pub use plan::{Arm, Plan};
pub use results::Results;
pub use schedule::run;
pub use tally::Tally;
