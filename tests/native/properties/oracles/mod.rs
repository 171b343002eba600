//! What must hold for any input to each of our parsers. The property tests and `tests/fuzz/` both use it.
//!
//! Each target has `seeds()`, made of the repository's own files, and `check(bytes)`, which panics on a fault.

pub mod actions;
pub mod bundled;
pub mod finder;
pub mod importers;
pub mod links;
pub mod runs;
pub mod stream;
pub mod world;

use reflexion_core::text::{self, Message};

/// A refusal is one that the catalogue has words for.
#[track_caller]
fn assert_worded(message: &Message) {
    assert!(text::has_code(&message.code), "{message:?}");
    assert!(!message.to_string().is_empty());
}
