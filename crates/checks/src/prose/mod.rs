//! The rules that read an answer as text. Each returns its findings; none means a pass.

pub mod count;
pub mod distance;
pub mod exact;
mod gist;
pub mod literal;
pub mod number;
pub mod pattern;
pub mod repeats;
pub mod words;
