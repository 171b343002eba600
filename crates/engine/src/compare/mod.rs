//! Experiments: many cases under several strategies, and what can honestly be said of the result.
//! `docs/compare.md` has the method.
//!
//! A [`Plan`] fixes the runs, and an [`Experiment`] holds the [`Status`] of each. [`run`] works
//! through them in a [`Lab`], as fast as a [`Gate`] lets it and until that has a [`Pause`].
//! [`Results`] are the figures and [`failures`] the reasons. [`report`] puts both into words, and
//! [`archive`] is the whole as a file. [`versions`] are the experiments of one task.

pub mod archive;
mod experiment;
pub mod failures;
mod fields;
mod gate;
mod inputs;
mod lab;
mod lane;
mod meters;
mod plan;
mod pool;
pub mod report;
mod results;
mod schedule;
mod seat;
mod stats;
mod tally;
#[cfg(test)]
mod tests;
pub mod versions;

pub use experiment::{Experiment, Status};
pub use gate::{Gate, Pause};
pub use lab::Lab;
pub use plan::Plan;
pub use pool::Pool;
pub use results::Results;
pub use schedule::run;
pub(crate) use stats::sign_test;
use tally::Tally;
