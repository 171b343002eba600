//! A whole room in memory: the teacher's page with its storage, the phones, and the air between.

use std::collections::BTreeMap;

use serde_json::json;

use super::engine::{Call, Job, Ledger};
use super::{KEY, SECRET};
use crate::activity::{Activity, Entry};
use crate::guest::{Guest, Saved};
use crate::host::{Caps, Host, Input, JobId, LIVE, Now, Order, Venue, Write};
use crate::wire::{GuestEnd, Invitation, Packet, Phase, Relay, Secret};
use reflexion_core::connection::Connection;
use reflexion_core::text::Message;

pub const PHONES: usize = 3;
/// So many turns each phone asks for.
pub const TURNS: u32 = 2;
const TICK_MS: u64 = 100;

pub struct Room {
    pub host: Host,
    pub phones: Vec<Phone>,
    /// What is on its way, and all that ever was.
    pub air: Vec<Packet>,
    pub overheard: Vec<Packet>,
    pub ledger: Ledger,
    /// The requests that were under way when the host reloaded.
    pub cut_off: Vec<Call>,
    /// The ids of the class table's lines.
    pub table: Vec<String>,
    pub is_disk_full: bool,
    pub now: Now,
    pub rows: BTreeMap<String, String>,
    jobs: BTreeMap<JobId, Job>,
    loads: u8,
}

pub struct Phone {
    pub guest: Guest,
    /// The entries that Run took, and whether each was then seen to be solved.
    pub tries: Vec<(String, Option<bool>)>,
    pub wakes_at: u64,
    stored: String,
    /// For the test to read what it is told.
    spy: GuestEnd,
}

fn activity() -> Activity {
    let hidden = json!({ "type": "contains-any", "value": ["gladly", "{{word}}"], "hidden": true });
    let document = json!({
        "prompt": "Answer.",
        "checks": [{ "type": "contains", "value": "Yes" }, hidden],
        "cases": [{ "vars": { "word": SECRET } }],
        "exercise": { "instructions": "Get a yes." },
    });
    Activity::of_exercise(&document, 0).unwrap()
}

pub fn secret(phone: usize) -> Secret {
    Secret::new([10 + phone as u8; 32])
}

pub fn entry(text: &str) -> Entry {
    Entry::from([("prompt".into(), text.into())])
}

impl Room {
    pub fn open() -> Self {
        let now = Now { ms: 1_800_000_000_000, iso: "2027-01-15T08:00:00Z".into() };
        let (day, relay, page) = Default::default();
        let venue = Venue { id: "room".into(), day, relay, page };
        let keys = (Secret::new([1; 32]), [0; 15]);
        let host = Host::open(venue, keys, activity(), Caps::default(), &now);
        let (phones, air, overheard, ledger, cut_off, table, rows, jobs) = Default::default();
        let (is_disk_full, loads) = (false, 0);
        let mut room = Self {
            host,
            phones,
            air,
            overheard,
            ledger,
            cut_off,
            table,
            is_disk_full,
            now,
            rows,
            jobs,
            loads,
        };
        room.connect();
        for phone in 0..PHONES {
            let mut guest = Guest::new(&room.invitation(), Saved::new(secret(phone)), [0; 15]);
            guest.join("Bo").unwrap();
            let spy = room.end_of(phone);
            room.phones.push(Phone {
                guest,
                tries: Vec::new(),
                wakes_at: 0,
                stored: String::new(),
                spy,
            });
            room.poll(phone);
        }
        room
    }

    pub fn invitation(&self) -> Invitation {
        Invitation { relay: Relay::default(), host: self.host.public() }
    }

    pub fn end_of(&self, phone: usize) -> GuestEnd {
        GuestEnd::new(self.host.public(), &secret(phone), [99; 15])
    }

    fn connect(&mut self) {
        let connection = Connection::new("http://127.0.0.1/v1", "small", KEY).unwrap();
        self.take(Input::Connected(Ok(connection.into())));
    }

    /// One step of the teacher's page.
    pub fn take(&mut self, input: Input) {
        self.host.take(input, &self.now);
        let writes = self.host.unsaved(&self.now);
        if !writes.is_empty() && self.is_disk_full {
            self.host.saved(Err(Message::new("storage.full")));
        } else if !writes.is_empty() {
            writes.into_iter().for_each(|write| self.write(write));
            self.host.saved(Ok(()));
        }
        let effects = self.host.effects(&self.now);
        assert_eq!(effects.refusals, []);
        self.publish(effects.send);
        for (id, order) in effects.orders {
            match order {
                Order::Start(run, _) => {
                    _ = self.jobs.insert(id, Job::new(*run, self.ledger.clone()))
                }
                Order::Dismiss => _ = self.jobs.remove(&id),
                order => self.jobs[&id].obey(order),
            }
        }
    }

    fn write(&mut self, write: Write) {
        match write {
            Write::Put(key, value) => _ = self.rows.insert(key, value),
            Write::DeleteAll(start) => self.rows.retain(|key, _| !key.starts_with(&start)),
            Write::Discard(lines, _) => self.table.retain(|id| !lines.contains(id)),
            Write::Enter { line, earlier, .. } => {
                self.table.retain(|id| Some(id) != earlier.as_ref());
                self.table.push(line.id);
            }
        }
    }

    fn publish(&mut self, packets: Vec<Packet>) {
        self.overheard.extend(packets.iter().cloned());
        self.air.extend(packets);
    }

    pub fn deliver(&mut self, Packet { topic, payload }: Packet) {
        if topic == self.host.topic() {
            return self.take(Input::Heard(payload));
        }
        let is_theirs =
            |phone: &Phone| phone.guest.topic() == topic && phone.wakes_at <= self.now.ms;
        let Some(at) = self.phones.iter().position(is_theirs) else { return };
        let guest = &mut self.phones[at].guest;
        if guest.receive(&payload, self.now.ms).is_ok() {
            let text = format!("{:?}", self.phones[at].spy.open(0, &payload));
            assert!(!text.contains(SECRET) && !text.contains(&KEY[..4]), "{text}");
        }
        self.poll(at);
    }

    fn poll(&mut self, at: usize) {
        let phone = &mut self.phones[at];
        let effects = phone.guest.poll(self.now.ms);
        if effects.save {
            phone.stored = json!(phone.guest.saved()).to_string();
        }
        self.publish(effects.send);
    }

    /// A tenth of a second passes, in which each engine takes a step and each attendee may act.
    pub fn tick(&mut self) {
        self.now.ms += TICK_MS;
        for id in Vec::from_iter(self.jobs.keys().copied()) {
            if let Some(report) = self.jobs.get_mut(&id).and_then(Job::step) {
                self.take(Input::Job(id, report));
            }
        }
        self.jobs.retain(|_, job| !job.is_done());
        if self.now.ms.is_multiple_of(1_000) {
            self.take(Input::Beat);
        }
        for at in 0..self.phones.len() {
            if self.phones[at].wakes_at <= self.now.ms {
                self.phones[at].act(at);
                self.poll(at);
            }
        }
    }

    pub fn reload_host(&mut self) {
        self.cut_off.extend(std::mem::take(&mut self.jobs).values().filter_map(Job::at_risk));
        let rows = self.rows.iter().filter(|(key, _)| key.starts_with(LIVE));
        let rows = Vec::from_iter(rows.map(|(_, row)| row.clone()));
        self.loads += 1;
        self.host = Host::restore(&rows, [self.loads; 15], &self.now).unwrap();
        self.connect();
        self.take(Input::RelayUp);
    }

    pub fn reload_phone(&mut self, at: usize) {
        self.loads += 1;
        let saved = serde_json::from_str(&self.phones[at].stored).unwrap();
        self.phones[at].guest = Guest::new(&self.invitation(), saved, [self.loads; 15]);
    }

    /// With good Wi-Fi, until every phone has seen all of its last run, and has no vote under way.
    pub fn settle(&mut self) {
        self.is_disk_full = false;
        for _ in 0..3_000 {
            self.tick();
            while !self.air.is_empty() {
                std::mem::take(&mut self.air).into_iter().for_each(|packet| self.deliver(packet));
            }
            let poll = self.host.vote().map(|vote| vote.id);
            if self.phones.iter().all(|phone| phone.is_done(poll)) {
                return;
            }
        }
        let statuses = Vec::from_iter(self.phones.iter().map(|phone| phone.guest.status()));
        panic!("the room is stuck at {statuses:#?}");
    }
}

impl Phone {
    /// Notes how the last turn ended, and asks for the next. Phone `at` votes for option `at % 2`.
    fn act(&mut self, at: usize) {
        if self.guest.choice().is_none() {
            self.guest.vote(at as u32 % 2);
        }
        let Some(status) = self.guest.status() else { return };
        assert_eq!(status.refusal, None);
        if let Some(run) = &status.run
            && let Phase::Done { solved, .. } = run.phase
        {
            let earlier = self.tries[run.id.turn as usize - 1].1.replace(solved);
            assert!(earlier.is_none_or(|earlier| earlier == solved), "a result was taken back");
        }
        let turn = self.tries.len() + 1;
        let manners = if (at + turn).is_multiple_of(2) { ", please" } else { "" };
        let text = format!("Turn {turn} of phone {at}{manners}.");
        if turn <= TURNS as usize && self.guest.run(entry(&text)).is_ok() {
            self.tries.push((text, None));
        }
    }

    fn is_done(&self, poll: Option<u32>) -> bool {
        let has_voted = self.guest.status().is_some_and(|status| {
            status.poll.as_ref().filter(|it| it.mine.is_some()).map(|it| it.id) == poll
        });
        has_voted
            && self.tries.get(TURNS as usize - 1).is_some_and(|(_, solved)| solved.is_some())
            && self.guest.following().is_some_and(|following| following.record.is_finished())
    }
}
