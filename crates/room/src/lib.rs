//! A live room, in which the teacher's page runs the model for everyone. Nothing here does I/O,
//! reads a clock or draws a random number: the page hands those in.
//!
//! | Module | Holds |
//! |---|---|
//! | [`wire`] | The invitation, the topics, the messages and their sealing |
//! | [`activity`] | What the room is asked to do, and what an attendee may change |
//! | [`host`] | The teacher's side: who is in, whose turn it is, the caps and the votes |
//! | [`guest`] | An attendee's side, which asks again until it has been answered |
//! | [`redact`] | What an attendee may see of a run |

pub mod activity;
pub mod guest;
pub mod host;
#[cfg(test)]
mod real_checks;
pub mod redact;
pub mod wire;
