//! An attendee's side of a room.
//!
//! The page tells a [`Guest`] what the person does and what the relay brings. After each such
//! call, and a few times a second besides, it calls [`Guest::poll`] and does what that says.

mod following;
mod pace;
mod saved;
#[cfg(test)]
mod tests;

use std::mem;

use reflexion_core::record::Record;
use reflexion_core::text::Message;

use crate::activity::{Entry, Sheet};
use crate::wire::{
    Ask, Dropped, GuestEnd, Have, Invitation, Log, Packet, Salt, Standing, Status, Tell, tidy_name,
};
use pace::{Need, Pace};

pub use following::Following;
pub use saved::Saved;

pub struct Guest {
    end: GuestEnd,
    saved: Saved,
    sheet: Option<(u32, Box<Sheet>)>,
    following: Option<Following>,
    /// Events have come that do not follow on those here.
    has_gap: bool,
    pace: Pace,
    pending: Effects,
}

/// What the page is to do, in this order.
#[derive(Debug, Default)]
pub struct Effects {
    /// Store [`Guest::saved`].
    pub save: bool,
    /// Publish these. If the relay is away they may be dropped.
    pub send: Vec<Packet>,
    /// Draw again: the status, whether something is being sent, or whether the host is silent.
    pub status: bool,
    pub sheet: bool,
    /// [`Guest::following`] has more events, or is another run.
    pub record: bool,
    pub streaming: bool,
}

impl Guest {
    pub fn new(invitation: &Invitation, saved: Saved, salt: Salt) -> Self {
        let end = GuestEnd::new(invitation.host, &saved.secret, salt);
        let (sheet, following, has_gap, pace, pending) = Default::default();
        Self { end, saved, sheet, following, has_gap, pace, pending }
    }

    /// The topic to subscribe to.
    pub fn topic(&self) -> String {
        self.end.topic()
    }

    pub fn saved(&self) -> &Saved {
        &self.saved
    }

    /// The name that Join was pressed with, now or before a reload. Until then nothing is sent.
    pub fn name(&self) -> Option<&str> {
        self.saved.name.as_deref()
    }

    /// The host's last word. `None` until it has answered.
    pub fn status(&self) -> Option<&Status> {
        self.saved.status.as_ref()
    }

    /// The activity with its round, once that of the status has come.
    pub fn sheet(&self) -> Option<(u32, &Sheet)> {
        let (round, sheet) = self.sheet.as_ref()?;
        (self.status()?.round == *round).then_some((*round, sheet))
    }

    /// The run that the status names, once it has started.
    pub fn following(&self) -> Option<&Following> {
        let run = self.status()?.run.as_ref()?;
        self.following.as_ref().filter(|following| following.id == run.id)
    }

    /// Whether a run has been asked for that the host has not yet taken or refused.
    pub fn is_sending(&self) -> bool {
        self.saved.unanswered.iter().any(|ask| matches!(ask, Ask::Run { .. }))
    }

    /// The choice in the present vote, whether or not the host has counted it yet.
    pub fn choice(&self) -> Option<u32> {
        let sent = self.saved.unanswered.iter().find_map(|ask| match ask {
            Ask::Vote { choice, .. } => Some(*choice),
            _ => None,
        });
        sent.or(self.status()?.poll.as_ref()?.mine)
    }

    /// Whether the host has stopped answering. The guest goes on asking.
    pub fn is_host_silent(&self) -> bool {
        self.pace.is_silent()
    }

    pub fn join(&mut self, name: &str) -> Result<(), Message> {
        self.saved.name = Some(tidy_name(name)?);
        self.touch();
        Ok(())
    }

    pub fn run(&mut self, entry: Entry) -> Result<(), Message> {
        let status = self.status().filter(|status| status.standing == Standing::In);
        let (status, (round, _)) =
            status.zip(self.sheet()).ok_or_else(|| Message::new("guest.no-activity"))?;
        if status.is_busy() || self.is_sending() {
            return Err(Message::new("guest.busy"));
        }
        let ask = Ask::Run { turn: status.answered.saturating_add(1), round, entry };
        self.end.seal(0, &ask).ok_or_else(|| Message::new("guest.too-long"))?;
        self.saved.unanswered.push(ask);
        self.touch();
        Ok(())
    }

    /// Does nothing unless a vote is open and has that option.
    pub fn vote(&mut self, choice: u32) {
        let poll = self.status().and_then(|status| status.poll.as_ref());
        if let Some(poll) = poll.filter(|it| it.open && (choice as usize) < it.options.len()) {
            let ask = Ask::Vote { poll: poll.id, choice };
            self.saved.unanswered.retain(|ask| !matches!(ask, Ask::Vote { .. }));
            self.saved.unanswered.push(ask);
            self.touch();
        }
    }

    /// The subscription has been made or made again, or the page is in view again.
    pub fn wake(&mut self) {
        self.pace.hurry();
    }

    /// Takes in what another tab has stored. Both then act as one person, and see the same.
    pub fn merge(&mut self, invitation: &Invitation, other: Saved, salt: Salt) {
        if other.secret == self.saved.secret {
            self.saved.sent = self.saved.sent.max(other.sent);
            if self.saved.name.is_none() && other.name.is_some() {
                self.saved.name = other.name;
                self.touch();
            }
            // This tab's next save would wipe it.
            let answered = self.status().map_or(0, |status| status.answered);
            let is_open = |ask: &Ask| matches!(ask, Ask::Run { turn, .. } if *turn > answered);
            let run = other.unanswered.into_iter().find(is_open);
            if let Some(run) = run.filter(|_| !self.is_sending() && !self.is_over()) {
                self.saved.unanswered.push(run);
                self.pending.status = true;
            }
        } else if self.saved.name.is_none() {
            // Both were opened before either had joined, so each drew a key. The topic changes.
            *self = Self::new(invitation, other, salt);
            self.touch();
        }
    }

    /// `now` is in milliseconds since 1970, here and in [`Self::poll`].
    pub fn receive(&mut self, payload: &[u8], now: u64) -> Result<(), Dropped> {
        let (counter, tell) = self.end.open(self.saved.heard, payload)?;
        self.saved.heard = counter;
        self.pending.status |= self.pace.is_silent();
        self.pace.heard(now);
        match tell {
            Tell::Status(status) => self.take_status(*status),
            Tell::Activity { round, sheet } => {
                let sheet = Some((round, sheet));
                self.pending.sheet |= self.sheet != sheet;
                (self.sheet, self.pending.save) = (sheet, true);
            }
            Tell::Log(log) => self.take_log(log),
            Tell::Piece(piece) => {
                self.pending.streaming |= self.following.as_mut().is_some_and(|it| it.write(piece));
            }
        }
        Ok(())
    }

    pub fn poll(&mut self, now: u64) -> Effects {
        let standing = self.status().map(|status| status.standing);
        let is_due = !self.is_over() && self.pace.is_due(self.need(), now);
        if let Some(name) = self.name().filter(|_| is_due) {
            let asks = match standing {
                Some(Standing::In) if self.saved.unanswered.is_empty() => {
                    vec![Ask::Sync(self.have())]
                }
                Some(Standing::In) => self.saved.unanswered.clone(),
                _ => vec![Ask::Join { name: name.to_owned() }],
            };
            for ask in asks {
                // Counting by the clock keeps two tabs in step, with no lock between them.
                self.saved.sent = now.max(self.saved.sent + 1);
                self.pending.send.extend(self.end.seal(self.saved.sent, &ask));
            }
            let was_silent = self.pace.is_silent();
            self.pace.spoke(now);
            self.pending.status |= was_silent != self.pace.is_silent();
            self.pending.save = true;
        }
        mem::take(&mut self.pending)
    }

    fn is_over(&self) -> bool {
        self.status().is_some_and(|it| matches!(it.standing, Standing::Removed | Standing::Closed))
    }

    /// The person has done something.
    fn touch(&mut self) {
        (self.pending.save, self.pending.status) = (true, true);
        self.pace.hurry();
    }

    fn have(&self) -> Have {
        Have {
            round: self.sheet.as_ref().map_or(0, |(round, _)| *round),
            run: self.following.as_ref().map(|following| following.id),
            events: self.following.as_ref().map_or(0, |following| following.record.events.len()),
        }
    }

    fn need(&self) -> Need {
        let Some(status) = self.status().filter(|it| it.standing != Standing::Unknown) else {
            return Need::Answer;
        };
        let held = self.following().map_or(0, |following| following.record.events.len());
        let lacks_events = status.run.as_ref().is_some_and(|run| run.events > held);
        if status.standing != Standing::In {
            // A locked door may open.
            Need::News
        } else if !self.saved.unanswered.is_empty() {
            Need::Answer
        } else if self.has_gap || lacks_events || status.round > 0 && self.sheet().is_none() {
            Need::Missed
        } else if status.is_busy() {
            Need::News
        } else {
            Need::Nothing
        }
    }

    fn take_status(&mut self, status: Status) {
        let shown = |guest: &Self| {
            (guest.sheet().map(|(round, _)| round), guest.following().map(|following| following.id))
        };
        let (before, waiting) = (shown(self), self.saved.unanswered.len());
        let is_over = matches!(status.standing, Standing::Removed | Standing::Closed);
        self.saved.unanswered.retain(|ask| match ask {
            _ if is_over => false,
            Ask::Run { turn, .. } => *turn > status.answered,
            Ask::Vote { poll, choice } => (status.poll.as_ref())
                .is_some_and(|it| it.id == *poll && it.open && it.mine != Some(*choice)),
            Ask::Join { .. } | Ask::Sync(_) => false,
        });
        let status = Some(status);
        self.pending.status |= self.saved.status != status || self.saved.unanswered.len() < waiting;
        // The status says how long the log is, and so whether there still is a gap.
        (self.saved.status, self.has_gap, self.pending.save) = (status, false, true);
        let after = shown(self);
        self.pending.sheet |= before.0 != after.0;
        self.pending.record |= before.1 != after.1;
    }

    fn take_log(&mut self, mut log: Log) {
        let before = self.have();
        if let Some(header) = log.header.take().filter(|_| before.run != Some(log.run)) {
            let record = Record { header: *header, events: Vec::new() };
            self.following = Some(Following { id: log.run, record, streaming: Default::default() });
        }
        let following = self.following.as_mut().filter(|following| following.id == log.run);
        self.has_gap |= !following.is_some_and(|following| following.extend(log));
        // Its status was lost.
        self.has_gap |= self.following().is_none();
        if self.have() != before {
            (self.pending.record, self.pending.streaming, self.pending.save) = (true, true, true);
        }
    }
}
