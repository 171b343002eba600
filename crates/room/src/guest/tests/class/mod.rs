//! Guests, the host and the engine together, over a relay that does its worst.

mod engine;
mod room;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::host::{Command, Input, LIVE, Question};
use crate::redact;
use crate::wire::{Ask, GuestEnd, MAX_ASK_BYTES, Packet, Secret};
use reflexion_core::record::Record;
use room::{PHONES, Room, TURNS, entry, secret};

const KEY: &str = "sk-0123456789abcdef";
/// What only the hidden check knows.
const SECRET: &str = "marzipan";
/// Two attempts and the lesson between them.
const CALLS_A_TURN: usize = 3;

#[derive(Clone, Debug)]
enum Move {
    /// So many ticks pass, and nothing arrives.
    Wait(u8),
    /// So many ticks pass, and all arrives.
    Flow(u8),
    /// These four are of a packet that is on its way.
    Deliver(Index),
    Lose(Index),
    Repeat(Index),
    Corrupt(Index, Index),
    /// Of any packet so far. `Misroute` sends it to the topic of another.
    Replay(Index),
    Misroute(Index, Index),
    LoseAll,
    ReloadHost,
    ReloadPhone(usize),
    /// For so many seconds.
    Sleep(usize, u8),
    FillDisk(bool),
    Pause(bool),
}

fn any_move() -> impl Strategy<Value = Move> {
    let index = any::<Index>;
    prop_oneof![
        8 => (1..20u8).prop_map(Move::Wait),
        10 => (1..8u8).prop_map(Move::Flow),
        12 => index().prop_map(Move::Deliver),
        5 => index().prop_map(Move::Lose),
        3 => index().prop_map(Move::Repeat),
        3 => (index(), index()).prop_map(|(packet, byte)| Move::Corrupt(packet, byte)),
        4 => index().prop_map(Move::Replay),
        2 => (index(), index()).prop_map(|(packet, to)| Move::Misroute(packet, to)),
        2 => Just(Move::LoseAll),
        3 => Just(Move::ReloadHost),
        3 => (0..PHONES).prop_map(Move::ReloadPhone),
        1 => (0..PHONES, 1..30u8).prop_map(|(phone, seconds)| Move::Sleep(phone, seconds)),
        2 => prop::bool::weighted(0.25).prop_map(Move::FillDisk),
        2 => prop::bool::weighted(0.25).prop_map(Move::Pause),
    ]
}

fn make(room: &mut Room, step: Move) {
    let count = room.air.len();
    match step {
        Move::Wait(ticks) => (0..ticks).for_each(|_| room.tick()),
        Move::Flow(ticks) => (0..ticks).for_each(|_| {
            std::mem::take(&mut room.air).into_iter().for_each(|packet| room.deliver(packet));
            room.tick();
        }),
        Move::Deliver(_) | Move::Lose(_) | Move::Repeat(_) | Move::Corrupt(..) if count == 0 => {}
        Move::Deliver(at) => {
            let packet = room.air.remove(at.index(count));
            room.deliver(packet);
        }
        Move::Lose(at) => _ = room.air.remove(at.index(count)),
        Move::Repeat(at) => room.air.push(at.get(&room.air).clone()),
        Move::Corrupt(at, byte) => *byte.get_mut(&mut at.get_mut(&mut room.air).payload) ^= 0x10,
        Move::Replay(at) => room.deliver(at.get(&room.overheard).clone()),
        Move::Misroute(at, to) => {
            let topic = to.get(&room.overheard).topic.clone();
            room.deliver(Packet { topic, ..at.get(&room.overheard).clone() });
        }
        Move::LoseAll => room.air.clear(),
        Move::ReloadHost => room.reload_host(),
        Move::ReloadPhone(at) => room.reload_phone(at),
        Move::Sleep(at, seconds) => {
            room.phones[at].wakes_at = room.now.ms + 1_000 * u64::from(seconds)
        }
        Move::FillDisk(is_full) => room.is_disk_full = is_full,
        Move::Pause(true) => room.take(Input::Command(Command::Pause)),
        Move::Pause(false) => room.take(Input::Command(Command::GoOn)),
    }
}

/// The latest run of person `number`, as the host has saved it.
fn saved_run(room: &Room, number: u32) -> Record {
    let start = format!("{LIVE}turn:person-{number}:0");
    let rows = room.rows.iter().filter(|(key, _)| key.starts_with(&start));
    let mut rows = rows.map(|(_, row)| serde_json::from_str::<serde_json::Value>(row).unwrap());
    let mut document = rows.next().unwrap()["Header"].take();
    document["events"] = rows.map(|mut row| row["Event"].take()).collect();
    Record::read(&document.to_string()).unwrap()
}

/// Every turn was run and paid for once, and everyone agrees on what came of it.
fn assert_whole(room: &Room) {
    let mut paid = room.ledger.borrow().clone();
    assert!(room.host.spend().calls as usize >= paid.len(), "a request was not counted");
    // Nothing can bring back the reply to a request that was under way.
    for call in &room.cut_off {
        paid.remove(paid.iter().position(|other| other == call).unwrap());
    }
    assert_eq!(paid.len(), PHONES * TURNS as usize * CALLS_A_TURN, "{paid:#?}");
    assert_eq!((room.table.len(), room.host.person(PHONES as u32 + 1)), (PHONES, None));

    let people = Vec::from_iter((1..).map_while(|number| room.host.person(number)));
    for phone in &room.phones {
        for (text, solved) in &phone.tries {
            assert_eq!(paid.iter().filter(|(entry, _)| entry == text).count(), CALLS_A_TURN);
            assert_eq!(*solved, Some(text.contains("please")), "{text}");
        }
        let name = &phone.guest.status().unwrap().name;
        let person = people.iter().find(|person| person.name == *name).unwrap();
        assert_eq!((person.tries, person.solved), (TURNS, true));
        assert!(phone.tries.contains(&(person.wrote.clone(), Some(true))));
        assert!(person.spend.calls >= TURNS * CALLS_A_TURN as u32);
        let followed = &phone.guest.following().unwrap().record;
        assert_eq!(*followed, redact::record(&saved_run(room, person.number)));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, max_shrink_iters: 200, ..Default::default() })]

    #[test]
    fn no_run_or_vote_is_lost_or_counted_twice(moves in vec(any_move(), 20..160)) {
        let mut room = Room::open();
        room.take(Input::Command(Command::Ask(Question::Predict)));
        moves.into_iter().for_each(|step| make(&mut room, step));
        room.take(Input::Command(Command::GoOn));
        room.settle();
        assert_whole(&room);
        prop_assert_eq!(room.host.vote().unwrap().counts, [2, 1]);
    }
}

#[test]
fn a_reload_at_any_moment_repeats_only_the_requests_that_were_under_way() {
    let mut cut_off = 0;
    for ticks in 0..45 {
        let mut room = Room::open();
        make(&mut room, Move::Flow(ticks));
        room.reload_host();
        (0..PHONES).for_each(|phone| room.reload_phone(phone));
        room.settle();
        assert_whole(&room);
        cut_off += room.cut_off.len();
    }
    assert!(cut_off > 0, "no reload came during a call");
}

#[test]
fn a_bad_message_gets_no_answer_and_costs_no_call() {
    let mut room = Room::open();
    room.settle();
    let ask = Ask::Run { turn: TURNS + 1, round: 1, entry: entry("Once more.") };
    let seal = |end: GuestEnd, counter| end.seal(counter, &ask).unwrap().payload;
    let good = seal(room.end_of(0), room.now.ms + 1_000_000);
    let other_room = GuestEnd::new(Secret::new([7; 32]).public(), &secret(0), [7; 15]);
    let mut bad = vec![
        Vec::new(),
        serde_json::to_vec(&ask).unwrap(),
        good[..good.len() - 1].to_vec(),
        [&good[..], &[0; MAX_ASK_BYTES]].concat(),
        [&good[..48], &seal(room.end_of(1), room.now.ms + 1_000_000)[48..]].concat(),
        seal(other_room, room.now.ms + 1_000_000),
        seal(room.end_of(0), 1),
    ];
    bad.extend(room.overheard.iter().map(|packet| packet.payload.clone()));

    let (spend, paid) = (room.host.spend(), room.ledger.borrow().len());
    bad.iter().for_each(|payload| room.take(Input::Heard(payload.clone())));
    assert_eq!(room.air, []);
    // A reloaded host may answer an old question that changed nothing, but does nothing for it.
    room.reload_host();
    bad.iter().for_each(|payload| room.take(Input::Heard(payload.clone())));
    room.settle();
    assert_eq!((room.host.spend(), room.ledger.borrow().len()), (spend, paid));

    room.phones.clear();
    make(&mut room, Move::Wait(10));
    room.take(Input::Heard(good));
    make(&mut room, Move::Wait(100));
    assert_eq!(room.ledger.borrow().len(), paid + CALLS_A_TURN, "the sound one is run");
}
