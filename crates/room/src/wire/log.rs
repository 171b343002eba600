//! A run on its way to a guest: its log in batches, and between events the text being written.

use reflexion_core::record::{Event, Header, Record};
use serde::{Deserialize, Serialize};

/// A batch takes no further event once it is this large, so that a slow link shows progress.
const BATCH_BYTES: usize = 32_000;

/// Names a log that only grows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RunId {
    pub turn: u32,
}

/// What a guest holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Have {
    /// Of the activity, or 0.
    pub round: u32,
    /// The run whose header it has, and how many of its events.
    pub run: Option<RunId>,
    pub events: usize,
}

/// Part of a redacted record. Each event's `seq` says where it goes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Log {
    pub run: RunId,
    pub header: Option<Box<Header>>,
    pub events: Vec<Event>,
}

/// More of the reply to a call. Each text replaces all from its offset on, which is in bytes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    pub run: RunId,
    /// The `seq` of the event that started the call.
    pub call: usize,
    pub text: (usize, String),
    pub reasoning: (usize, String),
}

impl Log {
    /// One new event.
    pub fn of(run: RunId, event: Event) -> Self {
        Self { run, header: None, events: vec![event] }
    }

    /// What a guest lacks of the redacted `record`, in batches that each fit a message.
    pub fn since(have: &Have, run: RunId, record: &Record) -> Vec<Self> {
        let (mut batches, mut from, mut bytes) = (Vec::new(), have.events, 0);
        if have.run != Some(run) {
            let header = Some(Box::new(record.header.clone()));
            (from, bytes) = (0, json_bytes(&record.header));
            batches.push(Self { run, header, events: Vec::new() });
        }
        for event in record.events.iter().skip(from) {
            let more = json_bytes(event);
            match batches.last_mut().filter(|_| bytes + more <= BATCH_BYTES) {
                Some(batch) => batch.events.push(event.clone()),
                None => {
                    bytes = 0;
                    batches.push(Self::of(run, event.clone()));
                }
            }
            bytes += more;
        }
        batches
    }
}

pub(crate) fn json_bytes(value: &impl Serialize) -> usize {
    serde_json::to_string(value).map_or(0, |text| text.len())
}
