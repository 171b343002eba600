//! Files that people bring and take away.

pub mod articles;
pub mod cases;
pub mod decode;
mod document;
pub mod rescued;
pub mod stored;
pub mod unfinished;
pub mod yaml;

pub use document::Document;
