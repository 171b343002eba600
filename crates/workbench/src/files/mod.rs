//! Files that people bring and take away.

pub mod articles;
mod kind;
pub mod rescued;
pub mod stored;
pub mod unfinished;

pub use kind::Kind;
