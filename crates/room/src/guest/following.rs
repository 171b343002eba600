//! A guest's copy of their run, which takes only what comes next.

use reflexion_core::record::{Happening, Record, Streaming};

use crate::wire::{Log, Piece, RunId};

pub struct Following {
    pub id: RunId,
    /// A start of the host's redacted record. While `id` stays, it only grows.
    pub record: Record,
    /// The reply so far, to the call that the record ends on.
    pub streaming: Streaming,
}

impl Following {
    /// Whether the log left no gap.
    pub(super) fn extend(&mut self, log: Log) -> bool {
        for event in log.events {
            if event.seq > self.record.events.len() {
                return false;
            } else if event.seq == self.record.events.len() {
                self.record.events.push(event);
                self.streaming = Streaming::default();
            }
        }
        true
    }

    /// A piece after a gap is passed over, since the whole reply will come as an event.
    pub(super) fn write(&mut self, piece: Piece) -> bool {
        let is_open = self.record.events.last().is_some_and(|last| {
            last.seq == piece.call && matches!(last.what, Happening::CallStarted { .. })
        });
        if piece.run != self.id || !is_open {
            return false;
        }
        let Streaming { text, reasoning, .. } = &mut self.streaming;
        for (so_far, (offset, more)) in [(text, piece.text), (reasoning, piece.reasoning)] {
            if so_far.is_char_boundary(offset) {
                so_far.truncate(offset);
                *so_far += &more;
            }
        }
        true
    }
}
