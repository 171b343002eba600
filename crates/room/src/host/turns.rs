//! The line. Everyone has one turn in it at most and joins at its end, so nobody gets a second turn
//! before all who asked earlier have had theirs. A turn that is broken off keeps its place.

use serde::{Deserialize, Serialize};

use super::jobs::{Job, JobId, Order};
use super::{Host, MAX_AT_ONCE, Now};
use crate::activity::{Entry, Judged, Step};
use crate::redact::{self, Veil};
use crate::wire::RunId;
use reflexion_core::record::Record;
use reflexion_core::text::Message;

/// Whose turn it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Who {
    /// An option of the vote.
    Lesson(usize),
    Person(u32),
}

/// What the line is sorted by. The whole room waits for a vote's lessons, so they go first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    is_personal: bool,
    ticket: u32,
    pub who: Who,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Turn {
    pub who: Who,
    ticket: u32,
    /// The guest's own count of their turns.
    number: u32,
    pub entry: Entry,
    /// The requests that have gone into the call that is under way.
    pub requests: u32,
    /// Why the host has stopped it.
    pub cut: Option<Message>,
    /// Whether it solved the task, and what the guest is told.
    pub ending: Option<(bool, Message)>,
    /// All but the last are finished.
    #[serde(skip)]
    pub runs: Vec<Record>,
    /// The first run as the guest may see it. The others are of cases that are held back.
    #[serde(skip)]
    pub shown: Option<(Veil, Record)>,
    #[serde(skip)]
    pub job: Option<JobId>,
    /// How often in a row an outage has broken it off, and the room's count of requests at the last.
    #[serde(skip)]
    pub setbacks: (u32, u32),
}

impl Turn {
    pub fn stored(&self) -> Self {
        let (entry, cut, ending) = (self.entry.clone(), self.cut.clone(), self.ending.clone());
        Self { entry, cut, ending, runs: Vec::new(), shown: None, ..*self }
    }

    pub fn place(&self) -> Place {
        let is_personal = matches!(self.who, Who::Person(_));
        Place { is_personal, ticket: self.ticket, who: self.who }
    }

    pub fn run_id(&self) -> RunId {
        RunId { turn: self.number }
    }

    fn show_first_run(&mut self) {
        if self.shown.is_none() && matches!(self.who, Who::Person(_)) {
            self.shown = self.runs.first().map(|run| (Veil::new(&run.header), redact::record(run)));
        }
    }
}

impl Host {
    /// To change: the turn is then saved, and its guest told.
    pub(super) fn turn_mut(&mut self, who: Who) -> &mut Turn {
        self.unsaved.turns.insert(who);
        self.touch(who);
        self.turns.get_mut(&who).expect("a turn outlives its job and its place in line")
    }

    pub(super) fn enqueue(&mut self, who: Who, number: u32, entry: Entry) {
        self.drop_turn(who);
        self.head.tickets += 1;
        let (requests, cut, ending, runs, shown, job, setbacks) = Default::default();
        let ticket = self.head.tickets;
        let turn =
            Turn { who, ticket, number, entry, requests, cut, ending, runs, shown, job, setbacks };
        self.turns.insert(who, turn);
        self.put_in_line(who);
    }

    /// A saved turn.
    pub(super) fn take_up(&mut self, mut turn: Turn) {
        turn.show_first_run();
        let (who, has_ended) = (turn.who, turn.ending.is_some());
        self.turns.insert(who, turn);
        if !has_ended {
            self.put_in_line(who);
        }
    }

    /// A call that was broken off is made again, so its requests stay on the room's count alone.
    pub(super) fn put_in_line(&mut self, who: Who) {
        let turn = self.turn_mut(who);
        // A stop that was never logged is decided anew, as the cap may have been raised.
        turn.cut.take_if(|_| turn.runs.last().and_then(Record::before_setback).is_none());
        let (place, in_vain) = (turn.place(), std::mem::take(&mut turn.requests));
        let (Ok(at) | Err(at)) = self.line.binary_search(&place);
        self.line.insert(at, place);
        self.untold.front |= at + 1 < self.line.len();
        if let Who::Person(number) = who {
            let spend = &mut self.member_mut(number).spend;
            spend.calls = spend.calls.saturating_sub(in_vain);
        }
    }

    pub(super) fn drop_turn(&mut self, who: Who) {
        let Some(turn) = self.turns.remove(&who) else { return };
        if let Ok(at) = self.line.binary_search(&turn.place()) {
            self.line.remove(at);
            self.untold.front = true;
        }
        if let Some(job) = turn.job {
            self.dismiss(job);
        }
        self.unsaved.forget_turn(who);
        self.touch(who);
    }

    /// Whether anything but an outage keeps this turn from making a request.
    pub(super) fn is_held(&self, who: Who) -> bool {
        let is_exempt = matches!(who, Who::Lesson(_))
            && self.head.ballot.as_ref().is_some_and(|ballot| ballot.overrules_pause);
        self.unsaved.refusal.is_some() || self.is_spent() || self.head.is_paused && !is_exempt
    }

    pub(super) fn start_turns(&mut self, now: &Now) {
        let at_once = self.head.caps.at_once.unwrap_or(self.usual_at_once).clamp(1, MAX_AT_ONCE);
        while self.jobs.len() < at_once as usize
            && self.line.front().is_some_and(|first| !self.is_held(first.who))
            && let Some(at) = self.next_in_line(now)
            && let Some(Place { who, .. }) = self.line.remove(at)
        {
            self.untold.front = true;
            self.go_on_with(who, self.outage.is_some(), now);
        }
    }

    /// Starts or resumes the turn's next run, or ends it. A probe may run during an outage.
    pub(super) fn go_on_with(&mut self, who: Who, is_probe: bool, now: &Now) {
        let turn = &self.turns[&who];
        if turn.runs.last().is_none_or(Record::is_finished) {
            let at = turn.runs.len();
            let id = format!("{}-{}-{}", self.head.venue.id, turn.ticket, at + 1);
            match self.activity.next(&turn.entry, &turn.runs, (id, now.iso.clone())) {
                Ok(Step::Run(run)) => {
                    self.unsaved.add_header(who, at, &run.header);
                    run.events.iter().for_each(|event| self.unsaved.add_event(who, at, event));
                    self.turn_mut(who).runs.push(*run);
                }
                Ok(Step::Done(judged)) => {
                    self.outage.take_if(|_| is_probe && turn.cut.is_none());
                    return self.end_turn(who, Ok(judged), now);
                }
                Err(refusal) => return self.end_turn(who, Err(refusal), now),
            }
        }
        self.last_job += 1;
        let (id, advice) = (JobId(self.last_job), self.activity.advice(&self.turns[&who].entry));
        let turn = self.turn_mut(who);
        turn.job = Some(id);
        turn.show_first_run();
        let run = turn.runs[turn.runs.len() - 1].clone();
        let job = Job::new(turn, &run, is_probe);
        self.jobs.insert(id, job);
        self.effects.orders.push((id, Order::Start(Box::new(run), advice)));
    }

    /// An `Err` is the guest's to read, and leaves no result.
    pub(super) fn end_turn(&mut self, who: Who, judged: Result<Judged, Message>, now: &Now) {
        let turn = self.turn_mut(who);
        turn.ending = Some(match &judged {
            Ok(judged) if judged.solved() => (true, judged.remark.clone()),
            Ok(judged) => (false, turn.cut.clone().unwrap_or_else(|| judged.remark.clone())),
            Err(cause) => (false, cause.clone()),
        });
        match (who, judged) {
            (Who::Lesson(option), judged) => self.prove(option, judged.ok()),
            (Who::Person(number), Ok(judged)) => self.enter_result(number, judged, now),
            (Who::Person(_), Err(_)) => {}
        }
    }
}
