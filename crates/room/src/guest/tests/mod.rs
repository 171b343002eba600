//! A guest against a host whose every word the test chooses. `class` has the real host.

mod class;

use serde_json::json;

use super::*;
use crate::wire::{HostEnd, Phase, Piece, Poll, Relay, Run, RunId, Secret};
use reflexion_core::text::Arg;
use reflexion_engine::trials::scripted::{Say, play};

const RUN: RunId = RunId { turn: 1 };

struct Table {
    host: HostEnd,
    guest: Guest,
    now: u64,
}

fn secret() -> Secret {
    Secret::new([2; 32])
}

fn entry(text: &str) -> Entry {
    Entry::from([("prompt".into(), text.into())])
}

fn inside() -> Status {
    Status { standing: Standing::In, name: "Bo".into(), round: 1, ..Status::default() }
}

fn running(events: usize) -> Status {
    let run = Some(Run { id: RUN, round: 1, phase: Phase::Running, events });
    Status { answered: 1, run, ..inside() }
}

fn voting(open: bool, mine: Option<u32>) -> Status {
    let word = || Arg::Text("word".into());
    let poll =
        Poll { id: 1, question: word(), options: vec![word(), word()], open, mine, outcome: None };
    Status { poll: Some(poll), ..inside() }
}

impl Table {
    fn new() -> Self {
        let host = HostEnd::new(Secret::new([1; 32]), [1; 15], 0, 0);
        let invitation = Invitation { relay: Relay::default(), host: host.public() };
        let guest = Guest::new(&invitation, Saved::new(secret()), [2; 15]);
        Self { host, guest, now: 1_800_000_000_000 }
    }

    fn joined() -> Self {
        let mut table = Self::new();
        table.guest.join("Bo").unwrap();
        table.asks_within(0);
        table.status(inside());
        table.activity(1);
        table
    }

    fn invitation(&self) -> Invitation {
        Invitation { relay: Relay::default(), host: self.host.public() }
    }

    fn reload(&mut self) {
        let saved = serde_json::from_str(&json!(self.guest.saved()).to_string()).unwrap();
        self.guest = Guest::new(&self.invitation(), saved, [3; 15]);
    }

    fn tell(&mut self, tell: Tell) -> Vec<u8> {
        let payload = self.host.seal(&secret().public(), &tell).unwrap().payload;
        self.guest.receive(&payload, self.now).unwrap();
        payload
    }

    fn status(&mut self, status: Status) -> Vec<u8> {
        self.tell(Tell::Status(status.into()))
    }

    fn activity(&mut self, round: u32) {
        let word = || Arg::Text("word".into());
        let (id, facts, fields) = Default::default();
        let sheet = Box::new(Sheet { id, title: word(), instructions: word(), facts, fields });
        self.tell(Tell::Activity { round, sheet });
    }

    /// All that the guest sends now and in so many further seconds.
    fn asks_within(&mut self, seconds: u64) -> Vec<Ask> {
        let mut asks = Vec::new();
        for _ in 0..=seconds * 4 {
            let Effects { send, save, .. } = self.guest.poll(self.now);
            assert!(save || send.is_empty(), "a counter is saved before it is used");
            asks.extend(send.iter().map(|packet| self.host.open(&packet.payload).unwrap().1));
            self.now += 250;
        }
        asks
    }
}

#[test]
fn nothing_is_sent_before_join() {
    let mut table = Table::new();
    table.guest.wake();
    assert_eq!(table.guest.join(" ").unwrap_err().code, "guest.no-name");
    assert_eq!(table.guest.run(entry("x")).unwrap_err().code, "guest.no-activity");
    assert_eq!(table.asks_within(60), []);
    table.guest.join(" Bo ").unwrap();
    assert_eq!(table.asks_within(0), [Ask::Join { name: "Bo".into() }]);
}

#[test]
fn a_run_is_asked_for_under_one_turn_until_it_is_answered() {
    let mut table = Table::joined();
    assert_eq!(table.guest.run(entry(&"x".repeat(40_000))).unwrap_err().code, "guest.too-long");
    table.guest.run(entry("x")).unwrap();
    assert_eq!(table.guest.run(entry("y")).unwrap_err().code, "guest.busy");
    let mut asks = table.asks_within(5);
    table.reload();
    table.status(inside());
    asks.extend(table.asks_within(5));
    let ask = Ask::Run { turn: 1, round: 1, entry: entry("x") };
    assert!(asks.len() > 4 && asks.iter().all(|it| *it == ask), "{asks:?}");

    table.status(Status { answered: 1, refusal: Some(Message::new("entry.empty")), ..inside() });
    table.activity(1);
    assert!(!table.guest.is_sending() && !table.asks_within(30).contains(&ask));
    table.guest.run(entry("y")).unwrap();
    assert_eq!(table.asks_within(0), [Ask::Run { turn: 2, round: 1, entry: entry("y") }]);
}

#[test]
fn a_silent_host_is_noticed_and_asked_ever_less_often() {
    let mut table = Table::joined();
    table.guest.run(entry("x")).unwrap();
    table.asks_within(5);
    assert!(!table.guest.is_host_silent());
    table.asks_within(10);
    assert!(table.guest.is_host_silent());
    assert_eq!(table.asks_within(59).len(), 10);
    table.status(running(0));
    assert!(!table.guest.is_host_silent() && table.guest.poll(table.now).status);
}

#[test]
fn a_clock_that_is_set_back_stops_nothing() {
    let mut table = Table::joined();
    table.now -= 86_400_000;
    table.reload();
    assert!(matches!(table.asks_within(0)[..], [Ask::Sync(_)]));
}

#[test]
fn a_gap_in_the_log_is_asked_for_and_filled() {
    let (mut table, (record, _)) = (Table::joined(), play(json!({}), &[Say("AB")]));
    let start = Record { events: record.events[..2].into(), ..record.clone() };
    table.status(running(2));
    table.tell(Tell::Log(Log::since(&Have::default(), RUN, &start).remove(0)));
    table.tell(Tell::Log(Log::of(RUN, record.events[3].clone())));
    assert_eq!(table.guest.following().unwrap().record, start);

    let have = Have { round: 1, run: Some(RUN), events: 2 };
    assert_eq!(table.asks_within(1), [Ask::Sync(have)]);
    for _ in 0..2 {
        table.tell(Tell::Log(Log::since(&have, RUN, &record).remove(0)));
        assert_eq!(table.guest.following().unwrap().record, record);
    }
}

#[test]
fn a_reply_is_written_piece_by_piece_until_it_is_whole() {
    let (mut table, (record, _)) = (Table::joined(), play(json!({}), &[Say("AB")]));
    let call = record.events.iter().position(|it| it.path.has_step("call")).unwrap();
    let start = Record { events: record.events[..=call].into(), ..record.clone() };
    table.status(running(call + 1));
    table.tell(Tell::Log(Log::since(&Have::default(), RUN, &start).remove(0)));
    for (call, offset, more, shown) in [
        (call, 0, "één", "één"),
        (call, 5, " twee", "één twee"),
        (call, 99, "after a gap", "één twee"),
        (call, 1, "inside a letter", "één twee"),
        (call + 1, 0, "of another call", "één twee"),
        (call, 0, "anew", "anew"),
    ] {
        let (text, reasoning) = ((offset, more.into()), Default::default());
        table.tell(Tell::Piece(Piece { run: RUN, call, text, reasoning }));
        assert_eq!(table.guest.following().unwrap().streaming.text, shown);
    }
    table.tell(Tell::Log(Log::of(RUN, record.events[call + 1].clone())));
    assert_eq!(table.guest.following().unwrap().streaming.text, "");
}

#[test]
fn an_old_activity_is_not_shown_while_the_new_one_is_asked_for() {
    let mut table = Table::joined();
    table.status(Status { round: 2, ..inside() });
    assert!(table.guest.sheet().is_none() && table.guest.run(entry("x")).is_err());
    assert_eq!(table.asks_within(1), [Ask::Sync(Have { round: 1, ..Have::default() })]);
    table.activity(2);
    assert_eq!(table.guest.sheet().unwrap().0, 2);
}

#[test]
fn the_last_choice_is_sent_until_it_is_counted_or_the_vote_closes() {
    let mut table = Table::joined();
    table.status(voting(true, None));
    [0, 1, 2].into_iter().for_each(|choice| table.guest.vote(choice));
    assert_eq!(table.asks_within(2), vec![Ask::Vote { poll: 1, choice: 1 }; 2]);
    table.status(voting(true, Some(0)));
    assert_eq!(table.guest.choice(), Some(1));
    table.status(voting(false, Some(0)));
    table.guest.vote(1);
    assert_eq!((table.guest.choice(), table.asks_within(5)), (Some(0), Vec::new()));
}

#[test]
fn a_locked_door_is_tried_again_and_an_end_is_final() {
    for (standing, knocks) in [
        (Standing::Locked, true),
        (Standing::Full, true),
        (Standing::Unknown, true),
        (Standing::Removed, false),
        (Standing::Closed, false),
    ] {
        let mut table = Table::joined();
        let earlier = table.status(inside());
        table.status(Status { standing, ..Status::default() });
        table.reload();
        assert_eq!(table.guest.receive(&earlier, table.now), Err(Dropped::Replayed));
        let asks = table.asks_within(20);
        assert!(asks.iter().all(|ask| matches!(ask, Ask::Join { .. })));
        assert_eq!(!asks.is_empty(), knocks, "{standing:?}");
    }
}

#[test]
fn a_tab_that_has_not_joined_becomes_the_person_of_one_that_has() {
    let mut table = Table::joined();
    let (invitation, joined) = (table.invitation(), table.guest.saved().clone());
    let stranger = Saved::new(Secret::new([3; 32]));
    table.guest.merge(&invitation, stranger.clone(), [4; 15]);
    assert_eq!(*table.guest.saved(), joined);

    let topic = table.guest.topic();
    table.guest = Guest::new(&invitation, stranger, [4; 15]);
    table.guest.merge(&invitation, joined, [4; 15]);
    assert_eq!((table.guest.topic(), table.guest.name()), (topic, Some("Bo")));
    assert!(matches!(table.asks_within(0)[..], [Ask::Sync(_)]));
}

#[test]
fn a_run_that_one_tab_asked_for_is_not_lost_by_the_other() {
    let mut table = Table::joined();
    let (invitation, before) = (table.invitation(), table.guest.saved().clone());
    table.guest.run(entry("x")).unwrap();
    let asking = table.guest.saved().clone();
    table.guest = Guest::new(&invitation, before, [4; 15]);
    table.guest.merge(&invitation, asking.clone(), [4; 15]);
    assert_eq!(table.asks_within(0), [Ask::Run { turn: 1, round: 1, entry: entry("x") }]);

    table.status(running(0));
    table.guest.merge(&invitation, asking, [4; 15]);
    assert!(!table.guest.is_sending());
}
