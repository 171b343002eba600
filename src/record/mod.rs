//! What happened.
mod call;
mod verdict;
pub use call::*;
pub use verdict::*;
