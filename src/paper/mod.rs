//! The paper's own runs: the HotpotQA logs that its authors published, on a stage of their own.

mod published;
mod questions;
mod sources;
mod state;
mod summary;
mod view;

pub use state::Paper;
pub use view::view;
