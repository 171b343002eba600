//! What the forms do to a recipe document. The document may hold mistakes, so that nothing typed
//! is ever lost; `recipe` says where they are.

mod codec;
mod history;
mod patch;
mod retyping;

pub use codec::Codec;
pub use history::{History, Reach, Stroke};
pub use patch::bytes;
pub use retyping::Retyping;
