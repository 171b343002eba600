//! A host with all that the page puts around it: storage, a relay, phones and the engine.

mod caps;
mod door;
mod engine;
mod line;
mod outages;
mod reloads;
mod results;
mod votes;

use std::collections::BTreeMap;
use std::rc::Rc;

use futures::executor::block_on;
use serde_json::json;

use super::*;
use crate::activity::{self, Entry};
use crate::wire::{Ask, GuestEnd, Have, Phase, Standing, Status, Tell};
use engine::{Engine, Server};
use reflexion_core::record::Event;
use reflexion_workbench::share::{self, HandIn};

/// An entry with this in it is answered rightly at once. Any other takes all of its three calls.
const MAGIC: &str = "please";
const LONGEST_TURN: u32 = 3;

fn exercise(title: &str) -> Activity {
    let document = json!({
        "title": title,
        "prompt": "Say yes.",
        "checks": [{ "type": "contains", "value": "Yes" }],
        "strategy": "retry",
        "stop": { "max_trials": LONGEST_TURN },
        "exercise": {
            "instructions": title,
            "locked": ["system", "checks", "strategy", "memory", "stop", "actor", "reflector"],
        },
    });
    Activity::of_exercise(&document, 0).unwrap()
}

fn bundled(id: &str) -> Activity {
    let fetch = async |path: &str| {
        let file = format!("{}/../../public/{path}", env!("CARGO_MANIFEST_DIR"));
        std::fs::read_to_string(file).map_err(|_| Message::new("no such file"))
    };
    block_on(activity::load(id, fetch)).unwrap()
}

/// Each wrong answer is new, so that no run stops for repeating itself.
fn healthy() -> engine::Answer {
    let count = std::cell::Cell::new(0);
    Box::new(move |text| {
        count.set(count.get() + 1);
        Ok(if text.contains(MAGIC) { "Yes".into() } else { format!("No {}", count.get()) })
    })
}

struct Phone {
    end: GuestEnd,
    sent: u64,
    heard: u64,
    status: Status,
    /// Of its latest run.
    events: Vec<Event>,
    told: Vec<Tell>,
}

struct Room {
    host: Host,
    now: Now,
    rows: BTreeMap<String, String>,
    table: BTreeMap<String, (share::Line, HandIn)>,
    is_storage_full: bool,
    bytes_written: usize,
    server: Rc<Server>,
    engines: BTreeMap<JobId, Engine>,
    /// By their number, less one, if all were let in.
    phones: Vec<Phone>,
    topics: BTreeMap<String, usize>,
    refusals: Vec<Message>,
}

impl Room {
    /// With one turn at a time.
    fn new(room: u32, person: u32) -> Self {
        Self::of(exercise("First"), Caps { room, person, at_once: Some(1) })
    }

    fn of(activity: Activity, caps: Caps) -> Self {
        let now = Now { ms: 1_800_000_000_000, iso: "2027-01-15T08:00:00.000Z".into() };
        let (relay, page) = Default::default();
        let venue = Venue { id: "venue".into(), day: "2027-01-15".into(), relay, page };
        let host = Host::open(venue, (Secret::new([7; 32]), [1; 15]), activity, caps, &now);
        let (requests, is_slow) = Default::default();
        let server = Rc::new(Server { answer: healthy().into(), requests, is_slow });
        let (rows, table, is_storage_full, bytes_written, engines, phones, topics, refusals) =
            Default::default();
        let mut room = Self {
            host,
            now,
            rows,
            table,
            is_storage_full,
            bytes_written,
            server,
            engines,
            phones,
            topics,
            refusals,
        };
        room.settle();
        room
    }

    /// One step of the page. Gives whether an engine had anything to say.
    fn step(&mut self) -> bool {
        let writes = self.host.unsaved(&self.now);
        if !writes.is_empty() && self.is_storage_full {
            self.host.saved(Err(Message::new("storage.full")));
        } else if !writes.is_empty() {
            writes.into_iter().for_each(|write| self.write(write));
            self.host.saved(Ok(()));
        }
        let effects = self.host.effects(&self.now);
        self.refusals.extend(effects.refusals);
        effects.send.into_iter().for_each(|packet| self.deliver(packet));
        for (job, order) in effects.orders {
            match order {
                Order::Start(run, advice) => {
                    self.engines.insert(job, Engine::start(*run, advice, self.server.clone()));
                }
                Order::GoOn => self.engines[&job].link.may_go_on.set(true),
                Order::Stop => self.engines[&job].link.is_stopped.set(true),
                Order::Dismiss => drop(self.engines.remove(&job)),
            }
        }
        let mut has_news = false;
        self.engines.retain(|job, engine| {
            let has_more = engine.work();
            for report in engine.link.said.take() {
                has_news = true;
                self.host.take(Input::Job(*job, report), &self.now);
            }
            has_more
        });
        has_news
    }

    fn settle(&mut self) {
        while self.step() {}
    }

    fn write(&mut self, write: Write) {
        match write {
            Write::Put(key, text) => {
                self.bytes_written += text.len();
                self.rows.insert(key, text);
            }
            Write::DeleteAll(start) => self.rows.retain(|key, _| !key.starts_with(&start)),
            Write::Discard(lines, _) => self.table.retain(|id, _| !lines.contains(id)),
            Write::Enter { hand_in, line, earlier } => {
                earlier.inspect(|id| assert!(self.table.remove(id).is_some()));
                self.table.insert(line.id.clone(), (*line, *hand_in));
            }
        }
    }

    fn deliver(&mut self, packet: Packet) {
        let phone = &mut self.phones[self.topics[&packet.topic]];
        let (counter, tell) = phone.end.open(phone.heard, &packet.payload).unwrap();
        match &tell {
            Tell::Status(status) => phone.status = (**status).clone(),
            Tell::Log(log) => {
                phone.events.truncate(if log.header.is_some() { 0 } else { usize::MAX });
                let known = phone.events.len();
                phone.events.extend(log.events.iter().filter(|it| it.seq >= known).cloned());
            }
            Tell::Activity { .. } | Tell::Piece(_) => {}
        }
        phone.heard = counter;
        phone.told.push(tell);
    }

    fn input(&mut self, input: Input) {
        self.host.take(input, &self.now);
        self.settle();
    }

    fn command(&mut self, command: Command) {
        self.input(Input::Command(command));
    }

    fn wait(&mut self, seconds: u64) {
        self.now.ms += seconds * 1000;
        self.input(Input::Beat);
    }

    /// All that was not saved is gone.
    fn reload(&mut self) {
        let live = self.rows.iter().filter(|(key, _)| key.starts_with(LIVE));
        let rows = Vec::from_iter(live.map(|(_, text)| text.clone()));
        self.host = Host::restore(&rows, [2; 15], &self.now).unwrap();
        self.engines.clear();
        self.host.take(Input::RelayUp, &self.now);
    }

    fn seal(&mut self, phone: usize, ask: &Ask) -> Input {
        self.now.ms += 150;
        let phone = &mut self.phones[phone];
        phone.sent += 1;
        Input::Heard(phone.end.seal(phone.sent, ask).unwrap().payload)
    }

    fn ask(&mut self, phone: usize, ask: Ask) {
        let input = self.seal(phone, &ask);
        self.input(input);
    }

    fn join(&mut self, name: &str) -> usize {
        let (at, mut secret) = (self.phones.len(), [9; 32]);
        secret[1..3].copy_from_slice(&(at as u16).to_be_bytes());
        let end = GuestEnd::new(self.host.public(), &Secret::new(secret), [3; 15]);
        self.topics.insert(end.topic(), at);
        let (sent, heard, status, events, told) = Default::default();
        self.phones.push(Phone { end, sent, heard, status, events, told });
        self.ask(at, Ask::Join { name: name.into() });
        at
    }

    fn join_all<const N: usize>(&mut self) -> [usize; N] {
        std::array::from_fn(|at| self.join(&format!("Guest {at}")))
    }

    /// A new turn with `text` in the main field.
    fn turn(&self, phone: usize, text: &str) -> Ask {
        let Status { answered, round, .. } = self.phones[phone].status;
        let entry = Entry::from([(self.host.sheet.fields[0].key.clone(), text.into())]);
        Ask::Run { turn: answered + 1, round, entry }
    }

    fn run(&mut self, phone: usize, text: &str) {
        self.ask(phone, self.turn(phone, text));
    }

    fn status(&self, phone: usize) -> &Status {
        &self.phones[phone].status
    }

    fn phase(&self, phone: usize) -> Phase {
        self.status(phone).run.clone().unwrap().phase
    }

    /// The code of the remark on an ended turn.
    fn remark(&self, phone: usize) -> String {
        match self.phase(phone) {
            Phase::Done { remark, .. } => remark.unwrap().code,
            other => panic!("the turn is {other:?}"),
        }
    }

    fn refusal(&self, phone: usize) -> String {
        self.status(phone).refusal.clone().map(|it| it.code).unwrap_or_default()
    }

    fn person(&self, phone: usize) -> Person {
        self.host.person(phone as u32 + 1).unwrap()
    }

    fn requests(&self) -> Vec<String> {
        self.server.requests.borrow().clone()
    }

    fn fail_with(&self, code: &'static str) {
        *self.server.answer.borrow_mut() = Box::new(move |_| Err(Message::new(code)));
    }

    fn mend(&self) {
        *self.server.answer.borrow_mut() = healthy();
    }

    fn slow(&mut self, is_slow: bool) {
        self.server.is_slow.set(is_slow);
        self.settle();
    }
}
