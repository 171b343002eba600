//! The loop.
mod world;
pub use world::*;
