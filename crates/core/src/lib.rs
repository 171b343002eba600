//! What the page and its workers both know: recipes, records, text, and the messages between them.
//! Nothing here does I/O.

pub mod cases;
mod clock;
pub mod connection;
pub mod experiment;
pub mod file;
pub mod link;
pub mod literals;
pub mod matching;
pub mod protocol;
pub mod recipe;
pub mod record;
pub mod text;
pub mod worlds;

pub use clock::Clock;
