//! A reply on its way to an attendee while it is being written.

use super::{Sight, Veil};
use crate::wire::{Piece, RunId};
use reflexion_core::connection::Key;
use reflexion_core::record::{Event, Happening, Progress};

/// In bytes, for the text and for the reasoning. The rest comes with the finished reply.
const LONGEST: usize = 16_000;

/// The client takes keys out of a reply only once it is whole, so this does it for the pieces.
pub struct Dictation {
    run: RunId,
    call: usize,
    text: Stream,
    /// `None` if the attendee may not see it.
    reasoning: Option<Stream>,
}

#[derive(Default)]
struct Stream {
    told: String,
    /// It has not been looked through, or may be the start of a key.
    held: String,
    /// What the guest has is to be taken back.
    is_reset: bool,
    is_full: bool,
}

impl Dictation {
    /// `None` unless `event` starts a call whose reply the attendee may see.
    pub fn new(run: RunId, veil: &Veil, event: &Event) -> Option<Self> {
        let sight = veil.sight(&event.path);
        let reasoning = (sight == Sight::All).then(Stream::default);
        (matches!(event.what, Happening::CallStarted { .. }) && sight != Sight::Nothing)
            .then(|| Self { run, call: event.seq, text: Stream::default(), reasoning })
    }

    pub fn hear(&mut self, progress: &Progress) {
        match progress {
            Progress::Text(more) => self.text.hear(more),
            Progress::Reasoning(more) => self.reasoning.iter_mut().for_each(|it| it.hear(more)),
            Progress::Reset => {
                for stream in self.reasoning.iter_mut().chain([&mut self.text]) {
                    let is_reset = stream.is_reset || !stream.told.is_empty();
                    *stream = Stream { is_reset, ..Stream::default() };
                }
            }
            // They quote the server.
            Progress::Waiting(_) | Progress::Notice(_) => {}
        }
    }

    /// What is new since the last piece, if anything. `keys` are those of all the connections.
    pub fn piece(&mut self, keys: &[Key]) -> Option<Piece> {
        let mut keys = Vec::from_iter(keys);
        keys.sort_by(|a, b| a.order(b));
        let (text, is_new) = self.text.release(&keys);
        let (reasoning, is_new_too) =
            self.reasoning.as_mut().map(|it| it.release(&keys)).unwrap_or_default();
        (is_new || is_new_too).then_some(Piece { run: self.run, call: self.call, text, reasoning })
    }

    /// All the pieces so far as one, for a guest who has missed some.
    pub fn whole(&self) -> Piece {
        let reasoning = self.reasoning.as_ref().map(|it| it.told.clone()).unwrap_or_default();
        let (text, reasoning) = ((0, self.text.told.clone()), (0, reasoning));
        Piece { run: self.run, call: self.call, text, reasoning }
    }
}

impl Stream {
    fn hear(&mut self, more: &str) {
        self.is_full |= self.told.len() + self.held.len() + more.len() > LONGEST;
        if !self.is_full {
            self.held += more;
        }
    }

    /// What can now be told with its offset, and whether that changes what the guest has.
    fn release(&mut self, keys: &[&Key]) -> ((usize, String), bool) {
        for key in keys {
            self.held = key.hide_secret(&self.held);
        }
        let settled = keys.iter().map(|key| key.settled(&self.held)).min();
        let more: String = self.held.drain(..settled.unwrap_or(self.held.len())).collect();
        let (offset, is_reset) = (self.told.len(), std::mem::take(&mut self.is_reset));
        self.told += &more;
        let is_new = is_reset || !more.is_empty();
        ((offset, more), is_new)
    }
}
