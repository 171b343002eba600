//! The teacher's side of a room.
//!
//! The page works a [`Host`] in steps. It hands over whatever has come as [`Input`]s, writes what is
//! [`unsaved`](Host::unsaved) in one transaction, says how that [went](Host::saved), and carries out
//! the [`Effects`]. Nothing is told, run or requested before it is saved, so a host that is
//! [restored](Host::restore) at any moment knows all that its guests and its model do.

mod commands;
mod jobs;
mod outage;
mod people;
mod results;
mod shown;
mod stored;
mod telling;
#[cfg(test)]
mod tests;
mod turns;
mod votes;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::mem;

use reflexion_core::connection::{Connections, Key, Preset, Url};
use reflexion_core::text::Message;

use crate::activity::{Activity, Sheet};
use crate::wire::{HostEnd, Packet, PublicKey, Salt, Secret};
pub use commands::Command;
use jobs::Job;
pub use jobs::{JobId, Order, Report};
use outage::Outage;
pub use people::MAX_PEOPLE;
use people::Member;
pub use results::{best_key, read_best};
pub use shown::{Caps, Doing, Line, MAX_AT_ONCE, Pause, Person, Proof, Question, Spend, Vote};
use stored::{Head, Unsaved};
pub use stored::{LIVE, PREFIX, Venue, Write};
use telling::Untold;
use turns::{Place, Turn, Who};
pub use votes::MAX_OPTIONS;

/// The time, which the page reads once for each step.
#[derive(Clone, Debug)]
pub struct Now {
    /// Since 1970.
    pub ms: u64,
    /// ISO 8601, in UTC.
    pub iso: String,
}

pub enum Input {
    /// A message from the relay.
    Heard(Vec<u8>),
    /// The relay has been reached, so guests may have missed something.
    RelayUp,
    /// About once a second.
    Beat,
    Command(Command),
    /// The tab's connections, at the start and whenever they change, or why it has none to use.
    Connected(Result<Connections, Message>),
    Job(JobId, Report),
}

/// What the page is to do.
#[derive(Debug, Default)]
pub struct Effects {
    pub send: Vec<Packet>,
    pub orders: Vec<(JobId, Order)>,
    /// Whose [`Host::person`] may have changed, or who has come or gone.
    pub people: BTreeSet<u32>,
    /// Why the teacher's commands were not carried out.
    pub refusals: Vec<Message>,
}

pub struct Host {
    end: HostEnd,
    head: Head,
    activity: Activity,
    /// Two things about the activity that take some working out.
    sheet: Sheet,
    most_calls: u32,
    /// By number, from 1. Those who were removed stay, so that they are known when they knock.
    members: Vec<Member>,
    numbers: BTreeMap<PublicKey, u32>,
    /// In lower case.
    names: BTreeSet<String>,
    present: usize,
    /// Each one's latest turn, ended or not.
    turns: BTreeMap<Who, Turn>,
    /// The turns that wait, in order.
    line: VecDeque<Place>,
    jobs: BTreeMap<JobId, Job>,
    last_job: u32,
    /// For each option of the vote.
    counts: Vec<u32>,
    /// To be taken out of replies on their way to a guest.
    keys: Vec<Key>,
    /// How many turns the connection is taken to bear side by side.
    usual_at_once: u32,
    outage: Option<Outage>,
    /// The room's count of requests when the latest one that got a reply was made.
    last_replied: u32,
    unsaved: Unsaved,
    untold: Untold,
    effects: Effects,
    is_closed: bool,
}

impl Host {
    /// A new room. Its first writes clear away any earlier one.
    pub fn open(
        venue: Venue,
        (secret, salt): (Secret, Salt),
        activity: Activity,
        caps: Caps,
        now: &Now,
    ) -> Self {
        let mut host = Self::with(Head::new(venue, secret, caps, now), activity, salt, now);
        host.unsaved.writes.push(Write::DeleteAll(PREFIX.into()));
        host.unsaved.activity = true;
        host
    }

    fn with(mut head: Head, activity: Activity, salt: Salt, now: &Now) -> Self {
        let end = HostEnd::new(head.secret.clone(), salt, head.epoch, now.ms);
        head.epoch = end.epoch();
        Self {
            end,
            head,
            sheet: activity.sheet(),
            most_calls: activity.most_calls(),
            activity,
            members: Vec::new(),
            numbers: BTreeMap::new(),
            names: BTreeSet::new(),
            present: 0,
            turns: BTreeMap::new(),
            line: VecDeque::new(),
            jobs: BTreeMap::new(),
            last_job: 0,
            counts: Vec::new(),
            keys: Vec::new(),
            usual_at_once: 1,
            outage: None,
            last_replied: 0,
            unsaved: Unsaved::of_head(),
            untold: Untold::default(),
            effects: Effects::default(),
            is_closed: false,
        }
    }

    pub fn take(&mut self, input: Input, now: &Now) {
        match input {
            Input::Heard(payload) => self.hear(&payload, now),
            Input::Beat => self.unsaved.may_retry = true,
            _ if self.is_closed => {}
            Input::RelayUp => self.untold.greet(&mut self.members),
            Input::Command(command) => {
                let refusal = self.obey(command).err();
                self.effects.refusals.extend(refusal);
            }
            Input::Connected(Ok(connections)) => {
                // A run that is under way still has the earlier ones.
                for one in connections.iter() {
                    self.keys.retain(|key| *key != one.key);
                    self.keys.push(one.key.clone());
                }
                self.usual_at_once = usual_at_once(&connections);
                self.outage = None;
            }
            Input::Connected(Err(cause)) => self.note_outage(cause, now),
            Input::Job(job, report) => self.follow(job, report, now),
        }
    }

    /// While something is not saved, no run goes on and guests hear only that the room is paused.
    pub fn effects(&mut self, now: &Now) -> Effects {
        self.tell(now);
        let held = self.unsaved.is_behind().then(|| mem::take(&mut self.effects.orders));
        mem::replace(
            &mut self.effects,
            Effects { orders: held.unwrap_or_default(), ..Effects::default() },
        )
    }

    pub fn venue(&self) -> &Venue {
        &self.head.venue
    }

    pub fn public(&self) -> PublicKey {
        self.end.public()
    }

    /// The topic to subscribe to.
    pub fn topic(&self) -> String {
        self.end.topic()
    }

    pub fn activity(&self) -> &Activity {
        &self.activity
    }

    /// Counts the room's activities, from 1.
    pub fn round(&self) -> u32 {
        self.head.round
    }

    pub fn caps(&self) -> Caps {
        self.head.caps
    }

    pub fn spend(&self) -> Spend {
        self.head.spend
    }

    pub fn is_locked(&self) -> bool {
        self.head.is_locked
    }

    /// A closed room only tells guests so.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    pub fn line(&self) -> Line {
        Line { waiting: self.line.len(), running: self.jobs.len() }
    }

    /// Of several causes, the one that the teacher has to deal with first.
    pub fn pause(&self) -> Option<Pause> {
        let storage = self.unsaved.refusal.clone().map(Pause::Storage);
        let model = || self.outage.as_ref().map(|outage| Pause::Model(outage.cause.clone()));
        storage
            .or(self.head.is_paused.then_some(Pause::Teacher))
            .or(self.is_spent().then_some(Pause::Spent))
            .or_else(model)
    }

    fn is_spent(&self) -> bool {
        self.head.spend.calls >= self.head.caps.room
    }
}

/// A server on the teacher's own network makes further requests wait, in silence.
fn usual_at_once(connections: &Connections) -> u32 {
    let url = Url::split(&connections.default.base_url);
    match connections.default.preset() {
        Preset::InPage => 1,
        _ if url.is_loopback() || url.is_local() => 2,
        _ => 6,
    }
}
