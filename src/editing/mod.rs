//! What the forms do to a recipe document. The document may hold mistakes, so that nothing typed
//! is ever lost; `recipe` says where they are.

mod codec;
mod describe;
mod document;
mod history;
mod patch;
mod retyping;
pub mod schema_fields;

pub use codec::Codec;
pub use describe::{summary, title};
pub use document::*;
pub use history::{History, Reach, Stroke};
pub use patch::bytes;
pub use retyping::Retyping;
