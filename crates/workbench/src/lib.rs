//! What the page does that needs no browser, and so is tested natively: editing a recipe, playing a
//! run back, the course, sharing, and the files that people keep.

pub mod editing;
pub mod files;
pub mod learn;
pub mod playback;
pub mod share;
