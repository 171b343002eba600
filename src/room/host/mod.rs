//! The teacher's page as a room's host: storage, the relay and the engine around the state machine in
//! [`reflexion_room::host`]. It belongs to no view, and waits on no timer or frame of the page, so
//! it goes on behind other views and in a hidden tab.

mod access;
mod drawing;
mod handle;
mod opening;
mod seat;
mod serving;
mod store;

pub use handle::{Hosting, Phase, hosting};
pub use opening::resume;
pub use seat::was_open;
