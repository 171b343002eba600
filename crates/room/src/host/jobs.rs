//! The runs that are under way, and the gate that each of their requests passes.

use super::outage::{self, Blame};
use super::turns::{Turn, Who};
use super::{Host, Now};
use crate::redact::Dictation;
use reflexion_core::record::{Advice, Event, Happening, Progress, Record, RunState};
use reflexion_core::text::Message;

/// One stretch of the engine's work on one run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct JobId(pub(super) u32);

/// From the engine.
#[derive(Clone, Debug)]
pub enum Report {
    /// It waits for an [`Order`].
    Event(Event),
    /// It waits for an [`Order`] before it sends one request.
    Leave,
    Progress(Progress),
    /// It could not begin, or has crashed.
    Lost(Message),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Order {
    /// Runs the record. The advice answers whatever the run asks of a person.
    Start(Box<Record>, Advice),
    GoOn,
    /// In place of leave: stops the run, whose last events are still wanted.
    Stop,
    /// At any time: ends the work. Nothing more of it is wanted, and it may send no request.
    Dismiss,
}

pub(super) struct Job {
    pub who: Who,
    pub is_probe: bool,
    /// The fold of its run, for the tokens.
    state: RunState,
    pub dictation: Option<Dictation>,
    /// When its guest was last sent a piece of the reply.
    pub dictated: u64,
    /// Why the server turned the last request away, if the client means to try again.
    rebuff: Option<Message>,
    /// The room's count of requests when it made its last.
    request: u32,
}

impl Job {
    pub fn new(turn: &Turn, run: &Record, is_probe: bool) -> Self {
        let dictation = run.events.last().and_then(|event| dictation(turn, event));
        let (who, state) = (turn.who, run.state());
        Self { who, is_probe, state, dictation, dictated: 0, rebuff: None, request: 0 }
    }
}

fn dictation(turn: &Turn, event: &Event) -> Option<Dictation> {
    let (veil, _) = turn.shown.as_ref().filter(|_| turn.runs.len() == 1)?;
    Dictation::new(turn.run_id(), veil, event)
}

impl Host {
    pub(super) fn follow(&mut self, id: JobId, report: Report, now: &Now) {
        // One that was dismissed may have had more to say.
        let Some(job) = self.jobs.get_mut(&id) else { return };
        let who = job.who;
        match report {
            Report::Progress(Progress::Waiting(wait)) => job.rebuff = Some(wait.cause),
            Report::Progress(progress) => {
                job.dictation.iter_mut().for_each(|it| it.hear(&progress))
            }
            Report::Leave => self.gate(id, who, now),
            Report::Event(event) => self.log(id, who, event, now),
            Report::Lost(cause) => {
                let blame = outage::blame(&cause).unwrap_or(Blame::Unsure);
                if !self.set_back(id, cause, blame, now) {
                    self.dismiss(id);
                    self.end_turn(who, Err(Message::new("hosting.broke-off")), now);
                }
            }
        }
    }

    /// A request is counted before it is sent. A run never waits here, where its time would run on.
    fn gate(&mut self, id: JobId, who: Who, now: &Now) {
        let is_down = self.outage.is_some() && !self.jobs[&id].is_probe;
        if is_down || self.is_held(who) {
            return self.suspend(id);
        }
        let rebuff = self.jobs.get_mut(&id).and_then(|job| job.rebuff.take());
        if let Who::Person(number) = who {
            if self.member(number).spend.calls >= self.head.caps.person {
                // It is the server's trouble that has used up their requests.
                let blamed = rebuff.and_then(|cause| Some((outage::blame(&cause)?, cause)));
                if !blamed.is_some_and(|(blame, cause)| self.set_back(id, cause, blame, now)) {
                    self.turn_mut(who).cut = Some(Message::new("hosting.cut-short"));
                    self.effects.orders.push((id, Order::Stop));
                }
                return;
            }
            self.member_mut(number).spend.calls += 1;
        }
        self.head.spend.calls += 1;
        self.turn_mut(who).requests += 1;
        self.jobs.entry(id).and_modify(|job| job.request = self.head.spend.calls);
        self.effects.orders.push((id, Order::GoOn));
    }

    fn log(&mut self, id: JobId, who: Who, event: Event, now: &Now) {
        self.count_tokens(id, &event);
        // The failure is never logged, so the run goes on later from the step before it.
        if let Some((cause, blame)) = outage::in_event(&event.what)
            && self.turns[&who].cut.is_none()
        {
            if self.set_back(id, cause.clone(), blame, now) {
                return;
            }
            self.turn_mut(who).cut = Some(Message::new("hosting.broke-off"));
        }
        let has_reply = matches!(event.what, Happening::CallFinished { .. });
        let has_finished = event.what == Happening::Finished;
        let turn = self.turn_mut(who);
        let (at, requests) = (turn.runs.len() - 1, turn.requests);
        if has_reply || matches!(event.what, Happening::CallFailed { .. }) {
            turn.requests = 0;
        }
        if has_reply {
            turn.setbacks = (0, 0);
        }
        if let Some((veil, shown)) = turn.shown.as_mut().filter(|_| at == 0) {
            shown.events.push(veil.event(&event));
        }
        let dictation = dictation(turn, &event);
        turn.runs[at].events.push(event.clone());
        self.unsaved.add_event(who, at, &event);
        self.effects.orders.push((id, Order::GoOn));

        let Some(job) = self.jobs.get_mut(&id) else { return };
        (job.dictation, job.dictated, job.rebuff) = (dictation, 0, None);
        if has_reply && requests > 0 {
            self.last_replied = self.last_replied.max(job.request);
            self.outage.take_if(|_| std::mem::take(&mut job.is_probe));
        }
        if has_finished {
            let is_probe = job.is_probe;
            self.jobs.remove(&id);
            self.turn_mut(who).job = None;
            self.go_on_with(who, is_probe, now);
        }
    }

    fn count_tokens(&mut self, id: JobId, event: &Event) {
        let Some(Job { who, state, .. }) = self.jobs.get_mut(&id) else { return };
        if !matches!(event.what, Happening::CallFinished { .. } | Happening::CallFailed { .. }) {
            return state.apply(event);
        }
        let before = state.estimated_tokens();
        state.apply(event);
        let tokens = state.estimated_tokens().saturating_sub(before);
        self.head.spend.tokens += tokens;
        if let Who::Person(number) = *who {
            self.member_mut(number).spend.tokens += tokens;
        }
    }

    /// Ends the job, and puts its turn back in line.
    pub(super) fn suspend(&mut self, id: JobId) {
        if let Some(who) = self.dismiss(id) {
            self.put_in_line(who);
        }
    }

    pub(super) fn dismiss(&mut self, id: JobId) -> Option<Who> {
        let who = self.jobs.remove(&id)?.who;
        self.turns.entry(who).and_modify(|turn| turn.job = None);
        self.effects.orders.retain(|(job, _)| *job != id);
        self.effects.orders.push((id, Order::Dismiss));
        Some(who)
    }
}
