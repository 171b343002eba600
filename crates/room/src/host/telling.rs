//! Bringing guests up to date. A step looks only at those whom it has touched.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use super::people::Member;
use super::turns::{Turn, Who};
use super::{Host, Now};
use crate::wire::{Have, Log, Phase, PublicKey, Run, Standing, Status, Tell};

/// So many at the head of the line are told whenever it moves. The others learn their place when
/// they next ask, since telling all of them every time would grow with the square of the line.
const FRONT: usize = 10;
/// The least time between two pieces of a reply.
const PIECE_MS: u64 = 60;

/// Who may have something to learn.
#[derive(Default)]
pub(super) struct Untold {
    pub everyone: bool,
    pub front: bool,
    pub members: BTreeSet<u32>,
    pub strangers: BTreeMap<PublicKey, Standing>,
    /// As everyone was last told.
    is_paused: bool,
}

/// What one guest is taken to know.
#[derive(Default)]
pub(super) struct Told {
    status: Option<Status>,
    /// They have asked, so they get their status even if it is the same.
    pub is_owed: bool,
    have: Have,
    /// They may have missed the start of the reply that is being written.
    lacks_pieces: bool,
}

impl Told {
    pub fn lacks(&mut self, have: Have) {
        (self.have, self.lacks_pieces) = (have, true);
    }
}

impl Untold {
    pub fn greet(&mut self, members: &mut [Member]) {
        members.iter_mut().for_each(|member| member.told.is_owed |= !member.is_removed);
        self.everyone = true;
    }
}

impl Host {
    pub(super) fn tell(&mut self, now: &Now) {
        let is_paused = self.pause().is_some();
        let has_turned = mem::replace(&mut self.untold.is_paused, is_paused) != is_paused;
        if self.unsaved.is_behind() {
            return self.tell_only_of_pause(has_turned);
        }
        let Untold { everyone, front, mut members, strangers, .. } =
            mem::replace(&mut self.untold, Untold { is_paused, ..Untold::default() });
        if everyone || has_turned {
            members.extend(1..=self.members.len() as u32);
        } else if front {
            members.extend(self.line.iter().take(FRONT).filter_map(|place| match place.who {
                Who::Person(number) => Some(number),
                Who::Lesson(_) => None,
            }));
        }
        for (key, standing) in strangers {
            self.send(&key, &Tell::Status(Status { standing, ..Status::default() }.into()));
        }
        members.into_iter().for_each(|number| self.tell_member(number, is_paused));
        self.dictate(now);
    }

    /// After a reload. A guest who does lack something sees that from their status, and asks.
    pub(super) fn take_all_as_told(&mut self) {
        for (number, member) in (1..).zip(&mut self.members) {
            let turn = self.turns.get(&Who::Person(number));
            let shown = turn.and_then(|turn| Some((turn.run_id(), &turn.shown.as_ref()?.1)));
            let events = shown.map_or(0, |(_, record)| record.events.len());
            member.told.have = Have { round: self.head.round, run: shown.map(|it| it.0), events };
        }
    }

    /// Any other news could be lost in a reload.
    fn tell_only_of_pause(&mut self, has_turned: bool) {
        self.untold.strangers.clear();
        for at in 0..self.members.len() {
            let Member { key, told, .. } = &mut self.members[at];
            if let Some(status) = told.status.as_mut().filter(|it| it.standing == Standing::In)
                && (mem::take(&mut told.is_owed) || has_turned)
            {
                status.paused = true;
                let (key, tell) = (*key, Tell::Status(status.clone().into()));
                self.send(&key, &tell);
            }
        }
    }

    fn tell_member(&mut self, number: u32, is_paused: bool) {
        let status = self.status(number, is_paused);
        let member = &mut self.members[number as usize - 1];
        let (key, told, mut tells) = (member.key, &mut member.told, Vec::new());
        // A longer log is no news by itself, as its events follow.
        if let Some((old, new)) =
            told.status.as_mut().and_then(|it| it.run.as_mut()).zip(status.run.as_ref())
        {
            old.events = new.events;
        }
        if mem::take(&mut told.is_owed) || told.status.as_ref() != Some(&status) {
            tells.push(Tell::Status(status.clone().into()));
        }
        let is_in = told.status.insert(status).standing == Standing::In;
        let lacks_pieces = mem::take(&mut told.lacks_pieces);
        if is_in {
            let (have, round) = (&mut told.have, self.head.round);
            if mem::replace(&mut have.round, round) != round {
                tells.push(Tell::Activity { round, sheet: self.sheet.clone().into() });
            }
            if let Some(turn) = self.turns.get(&Who::Person(number))
                && let Some((_, shown)) = &turn.shown
            {
                tells.extend(Log::since(have, turn.run_id(), shown).into_iter().map(Tell::Log));
                (have.run, have.events) = (Some(turn.run_id()), shown.events.len());
                let job = turn.job.and_then(|id| self.jobs.get(&id)).filter(|_| lacks_pieces);
                tells.extend(
                    job.and_then(|job| job.dictation.as_ref()).map(|it| Tell::Piece(it.whole())),
                );
            }
        }
        tells.iter().for_each(|tell| self.send(&key, tell));
    }

    fn status(&self, number: u32, paused: bool) -> Status {
        let member = self.member(number);
        if member.is_removed || self.is_closed {
            let standing = if member.is_removed { Standing::Removed } else { Standing::Closed };
            return Status { standing, name: member.name.clone(), ..Status::default() };
        }
        Status {
            standing: Standing::In,
            name: member.name.clone(),
            round: self.head.round,
            paused,
            left: Some(self.turns_left(member)),
            answered: member.answered,
            refusal: member.refusal.clone(),
            run: self.turns.get(&Who::Person(number)).map(|turn| self.run_of(turn)),
            poll: self.poll(member.vote),
        }
    }

    fn run_of(&self, turn: &Turn) -> Run {
        let phase = match (&turn.ending, self.line.binary_search(&turn.place())) {
            (Some((solved, remark)), _) => {
                Phase::Done { solved: *solved, remark: Some(remark.clone()) }
            }
            (None, Ok(ahead)) => Phase::Waiting { ahead: ahead as u32 },
            (None, Err(_)) => Phase::Running,
        };
        let events = turn.shown.as_ref().map_or(0, |(_, shown)| shown.events.len());
        Run { id: turn.run_id(), round: self.head.round, phase, events }
    }

    fn dictate(&mut self, now: &Now) {
        for job in self.jobs.values_mut().filter(|job| now.ms.abs_diff(job.dictated) >= PIECE_MS) {
            if let Who::Person(number) = job.who
                && let Some(piece) = job.dictation.as_mut().and_then(|it| it.piece(&self.keys))
            {
                job.dictated = now.ms;
                let key = self.members[number as usize - 1].key;
                self.effects.send.extend(self.end.seal(&key, &Tell::Piece(piece)));
            }
        }
    }

    fn send(&mut self, key: &PublicKey, tell: &Tell) {
        self.effects.send.extend(self.end.seal(key, tell));
    }
}
