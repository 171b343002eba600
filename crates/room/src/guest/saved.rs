//! What a phone keeps of a room, so that after a reload it is the same person.

use serde::{Deserialize, Serialize};

use crate::wire::{Ask, Secret, Status};

/// To be stored as JSON text, under the `id` of the invitation's host.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Saved {
    pub(super) secret: Secret,
    /// `None` until Join is pressed.
    pub(super) name: Option<String>,
    /// The counters of the last message each way.
    pub(super) sent: u64,
    pub(super) heard: u64,
    /// The run and the vote that the host has not yet answered.
    pub(super) unanswered: Vec<Ask>,
    pub(super) status: Option<Status>,
}

impl Saved {
    /// Of someone who has not been in this room.
    pub fn new(secret: Secret) -> Self {
        Self { secret, name: None, sent: 0, heard: 0, unanswered: Vec::new(), status: None }
    }
}
