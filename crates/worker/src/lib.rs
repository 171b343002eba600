//! What runs off the page's thread. Each of the two binaries calls one function of this.
//!
//! `calls` takes the page's conversations, and `orders` does what each asks for: one of the `jobs`,
//! a run in the engine's `world`, or a command to the `lab`, where experiments live.
#![cfg(target_arch = "wasm32")]
// A command's future holds those of an experiment, a run and a call, one inside the other.
#![recursion_limit = "256"]

mod calls;
mod importer;
mod improve;
mod jobs;
mod lab;
mod orders;
mod world;

pub use importer::read_files;
pub use orders::take_orders;
