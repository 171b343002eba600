use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::json;

use super::ends::{MAX_STRANGERS, pass};
use super::*;
use crate::activity::Entry;
use reflexion_core::record::Record;
use reflexion_engine::trials::scripted::{Say, play};

const NOW: u64 = 1_800_000_000_000;

fn secret(number: u8) -> Secret {
    Secret::new([number; 32])
}

fn host() -> HostEnd {
    HostEnd::new(secret(1), [1; 15], 0, NOW)
}

fn guest(number: u8) -> GuestEnd {
    GuestEnd::new(secret(1).public(), &secret(number), [number; 15])
}

fn run(text: &str) -> Ask {
    Ask::Run { turn: 1, round: 1, entry: Entry::from([("prompt".into(), text.into())]) }
}

fn status(name: &str) -> Tell {
    Tell::Status(Box::new(Status { name: name.into(), ..Status::default() }))
}

fn asked(number: u8, counter: u64) -> Vec<u8> {
    guest(number).seal(counter, &run("Be brief.")).unwrap().payload
}

fn told(host: &mut HostEnd, number: u8) -> Vec<u8> {
    host.seal(&secret(number).public(), &status("Bo")).unwrap().payload
}

fn holds(bytes: &[u8], part: &[u8]) -> bool {
    bytes.windows(part.len()).any(|window| window == part)
}

#[test]
fn each_end_reads_the_other_and_the_relay_reads_neither() {
    let (mut host, guest, who) = (host(), guest(2), secret(2).public());
    let ask = guest.seal(1, &run("CANARY")).unwrap();
    let tell = host.seal(&who, &status("CANARY")).unwrap();
    assert_eq!((&ask.topic, &tell.topic), (&host.topic(), &guest.topic()));
    assert_eq!(host.open(&ask.payload), Ok((who, run("CANARY"))));
    assert_eq!(guest.open(0, &tell.payload).unwrap().1, status("CANARY"));
    for Packet { topic, payload } in [ask, tell] {
        assert!(!holds(&payload, b"CANARY") && !holds(&payload, &host.public().0));
        assert!(!topic.contains(&String::from(host.public())));
    }
}

#[test]
fn a_message_that_is_replayed_or_overtaken_is_dropped() {
    let mut host = host();
    assert!(host.open(&asked(2, 5)).is_ok());
    assert_eq!([5, 4].map(|n| host.open(&asked(2, n)).err()), [Some(Dropped::Replayed); 2]);
    assert!(host.open(&asked(3, 1)).is_ok(), "each guest counts alone");

    let (first, second) = (told(&mut host, 2), told(&mut host, 2));
    let (heard, _) = guest(2).open(0, &second).unwrap();
    assert_eq!(
        [first, second].map(|it| guest(2).open(heard, &it).err()),
        [Some(Dropped::Replayed); 2]
    );
}

#[test]
fn a_reloaded_host_counts_on_and_still_knows_a_replay() {
    let (mut before, who) = (host(), secret(2).public());
    before.open(&asked(2, 5)).unwrap();
    let (heard, _) = guest(2).open(0, &told(&mut before, 2)).unwrap();
    // With its clock set back, and with an epoch that was never saved.
    for (epoch, now) in [(before.epoch(), 0), (0, NOW + 1_000)] {
        let mut after = HostEnd::new(secret(1), [9; 15], epoch, now);
        after.keep(who, before.heard(&who));
        assert_eq!(after.open(&asked(2, 5)), Err(Dropped::Replayed));
        assert!(guest(2).open(heard, &told(&mut after, 2)).is_ok());
    }
}

#[test]
fn a_change_to_any_byte_drops_the_message_and_spoils_nothing() {
    let (mut host, guest) = (host(), guest(2));
    let (ask, tell) = (asked(2, 1), told(&mut host, 2));
    let changed = |bytes: &[u8], at: usize| {
        let mut bytes = bytes.to_vec();
        bytes[at] ^= 1 << (at % 8);
        bytes
    };
    for at in 0..ask.len() {
        assert!(host.open(&changed(&ask, at)).is_err() && host.open(&ask[..at]).is_err(), "{at}");
    }
    for at in 0..tell.len() {
        assert!(guest.open(0, &changed(&tell, at)).is_err(), "{at}");
        assert!(guest.open(0, &tell[..at]).is_err(), "{at}");
    }
    assert!(host.open(&ask).is_ok() && guest.open(0, &tell).is_ok());
}

#[test]
fn nobody_can_pose_as_another() {
    let (mut host, wrongly) = (host(), Some(Dropped::WronglySealed));
    let (ask, tell) = (asked(2, 1), told(&mut host, 2));
    assert_eq!(guest(3).open(0, &tell).err(), wrongly, "another guest's mail");
    let mut other = HostEnd::new(secret(7), [7; 15], 0, NOW);
    assert_eq!(guest(2).open(0, &told(&mut other, 2)).err(), wrongly, "another host");
    assert_eq!(other.open(&ask).err(), wrongly, "another room");
    assert_eq!(guest(2).open(0, &ask[48..]).err(), wrongly, "reflected to the guest");
    assert_eq!(host.open(&[&ask[..48], &tell].concat()).err(), wrongly, "reflected to the host");
    let posing = [&ask[..48], &asked(3, 9)[48..]].concat();
    assert_eq!(host.open(&posing).err(), wrongly, "under another guest's key");
}

#[test]
fn a_request_cannot_be_replayed_under_another_spelling_of_its_key() {
    let (mut host, mut twin) = (host(), secret(2).public());
    // X25519 ignores this bit.
    twin.0[31] ^= 0x80;
    let replayed = [&twin.0[..], &pass(&host.public(), &twin), &asked(2, 1)[48..]].concat();
    assert_eq!(host.open(&replayed), Err(Dropped::WronglySealed));
}

#[test]
fn what_is_too_large_is_neither_sent_nor_read() {
    let (mut host, guest) = (host(), guest(2));
    let room = MAX_ASK_BYTES - guest.seal(1, &run("")).unwrap().payload.len();
    assert!(host.open(&guest.seal(1, &run(&"x".repeat(room))).unwrap().payload).is_ok());
    let over = run(&"x".repeat(room + 1));
    assert_eq!(guest.seal(2, &over), None);
    let forced = guest.seal_text(2, json!(over).to_string().as_bytes());
    assert_eq!(host.open(&forced.payload), Err(Dropped::Oversized));
    assert_eq!(host.seal(&secret(2).public(), &status(&"x".repeat(MAX_TELL_BYTES))), None);
    assert_eq!(guest.open(0, &vec![2; MAX_TELL_BYTES + 1]), Err(Dropped::Oversized));
}

#[test]
fn a_well_sealed_message_that_asks_nothing_is_malformed() {
    let (mut host, guest, deep) = (host(), guest(2), "[".repeat(20_000));
    let texts: [&[u8]; 7] = [
        b"",
        b"\xff\xfe",
        b"{}",
        br#"{"Raise":{"cap":9}}"#,
        br#"{"Run":{"turn":-1,"round":1,"entry":{}}}"#,
        br#"{"Run":{"turn":1,"round":1,"entry":{"roles":{"actor":{"model":"dear"}}}}}"#,
        deep.as_bytes(),
    ];
    for (text, counter) in texts.into_iter().zip(1..) {
        assert_eq!(host.open(&guest.seal_text(counter, text).payload), Err(Dropped::Malformed));
    }
    assert_eq!(host.open(&asked(2, u64::MAX)), Err(Dropped::Malformed));
    assert!(host.open(&asked(2, 100)).is_ok());
}

#[test]
fn a_crowd_of_strangers_is_forgotten_and_a_guest_is_not() {
    let (mut host, who) = (host(), secret(2).public());
    host.keep(who, 5);
    for number in 0..2 * MAX_STRANGERS {
        let key = PublicKey(std::array::from_fn(|at| number.to_le_bytes()[at % 2]));
        assert!(host.open(&[&key.0[..], &pass(&host.public(), &key)].concat()).is_err());
        assert!(host.peers() <= MAX_STRANGERS + 1);
    }
    assert_eq!(host.open(&asked(2, 5)), Err(Dropped::Replayed));
}

#[test]
fn a_secret_is_stored_but_never_printed() {
    assert_eq!(format!("{:?}", secret(2)), "Secret");
    assert_eq!(serde_json::from_value::<Secret>(json!(secret(2))).unwrap(), secret(2));
    assert!(serde_json::from_value::<PublicKey>(json!("c2hvcnQ")).is_err());
}

fn invitation(address: &str) -> Invitation {
    Invitation { relay: Relay::parse(address).unwrap(), host: secret(1).public() }
}

fn problem(fragment: &str) -> String {
    Invitation::read(fragment).unwrap_err().code
}

#[test]
fn an_invitation_that_is_cut_changed_or_newer_says_so() {
    for address in ["", "wss://broker.example:8084/mqtt"] {
        let (sent, fragment) = (invitation(address), invitation(address).fragment());
        assert!(Invitation::is_claimed_by(&fragment));
        assert_eq!(Invitation::read(&format!("{fragment}). See you!")), Ok(sent));
        for end in JOIN.len() - 1..fragment.len() - 1 {
            assert_eq!(problem(&fragment[..end]), "invitation.cut-off", "{end}");
        }
        for at in JOIN.len() + 6..fragment.len() - 1 {
            let mut changed = fragment.clone();
            changed.replace_range(at..=at, if &fragment[at..=at] == "A" { "g" } else { "A" });
            assert_eq!(problem(&changed), "invitation.damaged", "{at}");
        }
        assert_eq!(problem(&fragment.replace("/1.", "/2.")), "invitation.newer");
    }
}

#[test]
fn a_relay_is_a_websocket_address() {
    let long = format!("wss://{}", "a".repeat(200));
    for (typed, expected) in [
        (" ", Ok(None)),
        (" WSS://Broker.example/mqtt?a=b ", Ok(Some("wss://Broker.example/mqtt?a=b"))),
        ("ws://[::1]:9001", Ok(Some("ws://[::1]:9001"))),
        ("broker.example", Err("invitation.relay-scheme")),
        ("mqtt://broker.example", Err("invitation.relay-scheme")),
        ("javascript://x", Err("invitation.relay-scheme")),
        ("ws://", Err("invitation.relay-malformed")),
        ("ws://:9001", Err("invitation.relay-malformed")),
        ("ws://a b", Err("invitation.relay-malformed")),
        ("ws://a/#b", Err("invitation.relay-malformed")),
        (&long, Err("invitation.relay-too-long")),
    ] {
        let parsed = Relay::parse(typed);
        assert_eq!(
            parsed.as_ref().map(Relay::address).map_err(|it| &*it.code),
            expected,
            "{typed}"
        );
    }
}

#[test]
fn a_name_is_one_visible_line() {
    let (longest, too_long) = ("한".repeat(MAX_NAME), "a".repeat(MAX_NAME + 1));
    for (typed, expected) in [
        ("  Bo \n\t van  Dijk ", Ok("Bo van Dijk")),
        ("B\u{200b}o\u{202e}\0", Ok("Bo")),
        ("<b>{{x}}</b>", Ok("<b>{{x}}</b>")),
        ("👩\u{200d}🏫", Ok("👩\u{200d}🏫")),
        (&longest, Ok(longest.as_str())),
        (" \u{3164}\u{200d} ", Err("guest.no-name")),
        (&too_long, Err("guest.long-name")),
    ] {
        assert_eq!(tidy_name(typed).as_deref().map_err(|it| &*it.code), expected, "{typed}");
    }
}

#[test]
fn a_log_comes_in_batches_from_where_the_guest_left_off() {
    let long: &str = "x".repeat(12_000).leak();
    let (record, _) = play(json!({}), &[Say(long), Say("Say A and B."), Say("AB")]);
    let id = RunId { turn: 1 };
    let other = Have { round: 1, run: Some(RunId { turn: 2 }), events: 3 };
    let batches = Log::since(&other, id, &record);
    assert!(batches.len() > 1 && batches[1..].iter().all(|it| it.header.is_none()));
    let header = *batches[0].header.clone().unwrap();
    let events = batches.into_iter().flat_map(|batch| batch.events).collect();
    assert_eq!(Record { header, events }, record);

    for events in (0..=record.events.len()).chain([usize::MAX]) {
        let batches = Log::since(&Have { round: 1, run: Some(id), events }, id, &record);
        assert!(batches.iter().all(|it| it.header.is_none() && !it.events.is_empty()));
        let rest = Vec::from_iter(batches.into_iter().flat_map(|batch| batch.events));
        assert_eq!(rest, record.events.get(events..).unwrap_or_default());
    }
}

proptest! {
    #[test]
    fn any_invitation_is_read_back(key: [u8; 32], rest in "[a-z][a-z0-9.:/?=%-]{0,190}") {
        let sent = Invitation { host: PublicKey(key), ..invitation(&format!("wss://{rest}")) };
        prop_assert_eq!(Invitation::read(&sent.fragment()), Ok(sent));
    }

    #[test]
    fn no_other_text_is_an_invitation(text in r"(#/join/)?(1\.)?(A{1,4}|[\w-]|\PC){0,70}") {
        prop_assert!(Invitation::read(&text).is_err());
    }

    #[test]
    fn a_tidy_name_stays_as_it_is(typed in r"(\s|\p{Cf}|\p{Cc}|\PC){0,40}") {
        if let Ok(name) = tidy_name(&typed) {
            prop_assert_eq!(tidy_name(&name), Ok(name));
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(32))]

    #[test]
    fn noise_is_dropped(noise in vec(any::<u8>(), 0..200)) {
        let mut host = host();
        prop_assert!(host.open(&noise).is_err() && guest(2).open(0, &noise).is_err());
        prop_assert!(host.open(&[&asked(2, 1)[..49], &noise].concat()).is_err());
    }
}
