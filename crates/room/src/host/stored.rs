//! What a host saves, and carrying on from that.
//!
//! A room is kept in rows, so that a step writes only what it changed. They hold the room's secret
//! key, so no export may take them.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::people::Member;
use super::turns::{Turn, Who};
use super::votes::Ballot;
use super::{Caps, Host, Now, Spend};
use crate::activity::Activity;
use crate::wire::{Salt, Secret};
use reflexion_core::recipe::json;
use reflexion_core::record::{Event, Header, Record};
use reflexion_core::text::Message;
use reflexion_workbench::share::{HandIn, Line};

/// How every key of a room starts.
pub const PREFIX: &str = "room:";
/// The same for the rows that [`Host::restore`] takes.
pub const LIVE: &str = "room:live:";
/// A room that was left open for so long is not served again until the teacher says so.
const FORGOTTEN_MS: u64 = 12 * 60 * 60 * 1000;

/// Where a room is held.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Venue {
    /// Tells its runs and its tables from those of other rooms.
    pub id: String,
    /// The day on which it was opened, for the titles of those tables.
    pub day: String,
    /// The broker's address, or nothing for the site's own.
    pub relay: String,
    /// The address at which phones reach the site.
    pub page: String,
}

/// One change to storage. They are to be made in order.
#[derive(Clone, Debug)]
pub enum Write {
    Put(String, String),
    /// Of every key that starts so.
    DeleteAll(String),
    /// A row of the class table, in place of the line with the id `earlier`.
    Enter {
        hand_in: Box<HandIn>,
        line: Box<Line>,
        earlier: Option<String>,
    },
    /// Moves the class table's lines with these ids to the bin, under a title.
    Discard(Vec<String>, Message),
}

/// All that is of the room as a whole.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Head {
    pub venue: Venue,
    pub secret: Secret,
    pub epoch: u32,
    /// When anything was last saved, in milliseconds since 1970.
    pub used: u64,
    pub round: u32,
    pub caps: Caps,
    pub spend: Spend,
    pub is_locked: bool,
    /// By the teacher.
    pub is_paused: bool,
    /// How many turns and how many votes there have been.
    pub tickets: u32,
    pub polls: u32,
    pub ballot: Option<Ballot>,
}

impl Head {
    pub fn new(venue: Venue, secret: Secret, caps: Caps, now: &Now) -> Self {
        Self {
            venue,
            secret,
            epoch: 0,
            used: now.ms,
            round: 1,
            caps,
            spend: Spend::default(),
            is_locked: false,
            is_paused: false,
            tickets: 0,
            polls: 0,
            ballot: None,
        }
    }
}

/// Their keys sort in this order: the activity, the head, the members, and each turn with its runs.
#[derive(Serialize, Deserialize)]
enum Row {
    Activity(Activity),
    Head(Box<Head>),
    Member(Box<Member>),
    Turn(Box<Turn>),
    Header(Box<Header>),
    Event(Event),
}

#[derive(Default)]
pub(super) struct Unsaved {
    pub writes: Vec<Write>,
    /// What is to be written as it stands at the end of the step.
    pub head: bool,
    pub activity: bool,
    pub members: BTreeSet<u32>,
    pub turns: BTreeSet<Who>,
    /// Why the last write failed. The next is tried at the next beat.
    pub refusal: Option<Message>,
    pub may_retry: bool,
}

impl Unsaved {
    pub fn of_head() -> Self {
        Self { head: true, ..Self::default() }
    }

    pub fn is_behind(&self) -> bool {
        self.head
            || self.activity
            || !(self.writes.is_empty() && self.members.is_empty() && self.turns.is_empty())
    }

    /// Of the turn's run number `run`.
    pub fn add_header(&mut self, who: Who, run: usize, header: &Header) {
        let key = format!("{}{run:04}", turn_key(who));
        self.writes.push(put(key, &Row::Header(header.clone().into())));
    }

    pub fn add_event(&mut self, who: Who, run: usize, event: &Event) {
        let key = format!("{}{run:04}:{:08}", turn_key(who), event.seq);
        self.writes.push(put(key, &Row::Event(event.clone())));
    }

    pub fn forget_turn(&mut self, who: Who) {
        self.turns.remove(&who);
        self.writes.push(Write::DeleteAll(turn_key(who)));
    }
}

fn turn_key(who: Who) -> String {
    match who {
        Who::Lesson(option) => format!("{LIVE}turn:lesson-{option}:"),
        Who::Person(number) => format!("{LIVE}turn:person-{number}:"),
    }
}

fn put(key: String, row: &Row) -> Write {
    Write::Put(key, json::write(row))
}

impl Host {
    /// Ends a step: starts the turns that are due, and gives what is to be written, if anything.
    pub fn unsaved(&mut self, now: &Now) -> Vec<Write> {
        self.start_turns(now);
        let unsaved = &mut self.unsaved;
        let may_try = std::mem::take(&mut unsaved.may_retry) || unsaved.refusal.is_none();
        if !may_try || !unsaved.is_behind() {
            return Vec::new();
        } else if self.is_closed {
            return unsaved.writes.clone();
        }
        self.head.used = now.ms;
        let mut writes = unsaved.writes.clone();
        let mut add = |key, row| writes.push(put(key, &row));
        add(format!("{LIVE}head"), Row::Head(self.head.clone().into()));
        if unsaved.activity {
            add(format!("{LIVE}activity"), Row::Activity(self.activity.clone()));
        }
        for number in &unsaved.members {
            let member = &self.members[*number as usize - 1];
            let row = member.stored(self.end.heard(&member.key));
            add(format!("{LIVE}member:{number:06}"), Row::Member(row.into()));
        }
        for turn in unsaved.turns.iter().filter_map(|who| self.turns.get(who)) {
            add(turn_key(turn.who), Row::Turn(turn.stored().into()));
        }
        writes
    }

    /// How the writes went, if there were any. No input may come between them and this.
    pub fn saved(&mut self, result: Result<(), Message>) {
        match result {
            Ok(()) => self.unsaved = Unsaved::default(),
            Err(cause) => self.unsaved.refusal = Some(cause),
        }
    }

    /// Carries on from the values under [`LIVE`], in the order of their keys.
    pub fn restore(rows: &[String], salt: Salt, now: &Now) -> Result<Self, Message> {
        let damaged = || Message::new("hosting.damaged");
        let mut rows = rows.iter().map(|text| json::parse_stored(text).map_err(|_| damaged()));
        let (Some(Ok(Row::Activity(activity))), Some(Ok(Row::Head(mut head)))) =
            (rows.next(), rows.next())
        else {
            return Err(damaged());
        };
        if now.ms.saturating_sub(head.used) > FORGOTTEN_MS {
            (head.is_paused, head.is_locked) = (true, true);
            head.ballot.iter_mut().for_each(|ballot| ballot.overrules_pause = false);
        }
        let (mut host, mut turns) = (Self::with(*head, activity, salt, now), Vec::<Turn>::new());
        for row in rows {
            let runs = turns.last_mut().map(|turn| &mut turn.runs);
            match row? {
                Row::Member(member) => drop(host.seat(*member)),
                Row::Turn(turn) => turns.push(*turn),
                Row::Header(header) => {
                    runs.ok_or_else(damaged)?.push(Record { header: *header, events: Vec::new() });
                }
                Row::Event(event) => {
                    let run = runs.and_then(|runs| runs.last_mut());
                    let run = run.filter(|run| run.events.len() == event.seq);
                    run.ok_or_else(damaged)?.events.push(event);
                }
                Row::Activity(_) | Row::Head(_) => return Err(damaged()),
            }
        }
        host.count_votes();
        for turn in turns {
            if matches!(turn.who, Who::Person(it) if !(1..=host.members.len()).contains(&(it as usize)))
            {
                return Err(damaged());
            }
            host.take_up(turn);
        }
        host.take_all_as_told();
        Ok(host)
    }
}
