//! What the checks share: how an answer's texts, numbers and patterns are read and compared, and how
//! a finding quotes it.
//!
//! It runs in a worker with a deadline and a small stack, so nothing here may recurse without a
//! bound or take quadratic time on a long answer.

mod cache;
mod finding;
pub(crate) mod gist;
pub mod label;
pub mod likeness;
pub(crate) mod numbers;
pub mod pattern;
pub(crate) mod plain;
pub mod report;
pub mod words;

pub use cache::Cache;
pub use finding::{Finding, Span};
pub use plain::{unboxed, unemphasised};
