//! What passes between people: links, hand-ins, and the table that a teacher makes of those.

pub mod class;
mod fingerprint;
mod hand_in;
mod line;
pub mod locks;
mod parcel;
mod standing;
#[cfg(test)]
mod tests;

pub use fingerprint::fingerprint;
pub use hand_in::{HandIn, Ruling};
pub use line::{Line, Written};
pub use parcel::Parcel;
pub use standing::Standing;
