//! The teacher's table of what a class has handed in.

mod state;
mod view;

pub use state::{Class, read_hand_ins};
pub use view::view;
