//! Files that people bring and take away.

pub mod articles;
pub mod rescued;
pub mod stored;
pub mod unfinished;
